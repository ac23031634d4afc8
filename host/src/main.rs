//! The commands and the host. This program links no GUI library: windows are `agent-interact-window`'s job.

mod agents;
mod base;
mod cli;
mod client;
mod permissions;
mod preview;
mod server;
mod store;

fn main() -> std::process::ExitCode {
    cli::main()
}
