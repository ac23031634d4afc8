//! Runs the user's own command when a dialog has waited long, so that any service can push them a message.

use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Serialize;

use crate::base::log::note;
use crate::base::replies::DialogSummary;
use crate::base::{platform, time};
use crate::store::journal::Record;

const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Reminder {
    /// A shell line. The dialog's text never becomes part of it: that goes to its stdin.
    pub command: String,
    pub folder: PathBuf,
    pub link: String,
}

/// What the command gets on its stdin.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    #[serde(flatten)]
    summary: DialogSummary,
    message: Option<String>,
    waited_seconds: u64,
    url: String,
}

impl Reminder {
    pub fn run(&self, record: &Record) {
        let details = Details {
            summary: record.summary(),
            message: record.item.request().and_then(|request| request.message.clone()),
            waited_seconds: time::now().saturating_sub(record.created_at) / time::SECOND,
            url: self.link.clone(),
        };
        let mut command = platform::shell(&self.command);
        platform::detach(&mut command);
        record.caller_env.session.apply(&mut command);
        if self.folder.is_dir() {
            command.current_dir(&self.folder);
        }
        std::thread::spawn(move || {
            if let Err(error) = run_with(command, &details) {
                note(format_args!("remind_command failed: {error}"));
            }
        });
    }
}

fn run_with(mut command: Command, details: &Details) -> io::Result<()> {
    // A file and not a pipe, so that a command that does not read cannot hold us up.
    let mut input = tempfile::tempfile()?;
    writeln!(input, "{}", serde_json::to_string(details)?)?;
    input.rewind()?;
    let mut child = command.stdin(input).stdout(Stdio::null()).spawn()?;
    let status = platform::wait_or_kill(&mut child, TIMEOUT)?;
    if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
}
