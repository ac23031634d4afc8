//! The commands and the host. This program links no GUI library: windows are `agent-interact-window`'s job.

mod broker;
mod cli;
mod client;
mod desk;
mod failure;
mod home;
mod http;
mod hub;
mod journal;
mod log;
mod pairing;
mod platform;
mod present;
mod remind;
mod secret;
mod serve;
mod settings;
mod time;
mod wire;

fn main() -> std::process::ExitCode {
    cli::main()
}
