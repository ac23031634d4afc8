//! The commands and the host. This program links no GUI library: windows are `agent-interact-window`'s job.

mod broker;
mod cli;
mod client;
mod desk;
mod failure;
mod home;
mod hook;
mod http;
mod hub;
mod journal;
mod live;
mod log;
mod pairing;
mod permit;
mod platform;
mod present;
mod remind;
mod rules;
mod secret;
mod serve;
mod settings;
mod time;
mod wire;

fn main() -> std::process::ExitCode {
    cli::main()
}
