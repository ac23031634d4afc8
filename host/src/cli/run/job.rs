//! What `run` is asked to do.

use std::ffi::OsString;
use std::process::Command;

use clap::Args;

use crate::base::platform;
use crate::base::time::{self, Millis};
use crate::client::upload::STDIN;

/// The exit code when `run` itself fails, and not the command.
pub(super) const EXIT_RUN_FAILED: u8 = 125;

#[derive(Args)]
pub struct Job {
    /// By default, the command line
    #[arg(long)]
    pub title: Option<String>,
    /// Plain text below the title
    #[arg(long, short, value_name = "TEXT")]
    pub message: Option<String>,
    /// Warn when there has been no output for this long; 0 never does
    #[arg(long, value_name = "SECS", value_parser = time::parse_seconds, default_value = "30")]
    pub stall: Millis,
    /// The command and its arguments, after --; or - to pass stdin through
    #[arg(required = true)]
    command: Vec<OsString>,
}

impl Job {
    /// None if stdin is to be passed through.
    pub(super) fn to_command(&self) -> Option<Command> {
        if self.command == [STDIN] {
            return None;
        }
        let (program, arguments) = self.command.split_first()?;
        let mut command = platform::command(program);
        command.args(arguments);
        Some(command)
    }

    pub(super) fn command_line(&self) -> String {
        self.command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }
}
