//! The commands and the host. This program links no GUI library: windows are `agent-interact-window`'s job.

mod agent;
mod blobs;
mod broker;
mod cli;
mod client;
mod desk;
mod doctor;
mod failure;
mod home;
mod hook;
mod http;
mod hub;
mod install;
mod journal;
mod live;
mod log;
mod mcp;
mod pairing;
mod permit;
mod platform;
mod present;
mod remind;
mod rules;
mod run;
mod secret;
mod serve;
mod settings;
mod time;
mod vault;
mod wire;

fn main() -> std::process::ExitCode {
    cli::main()
}
