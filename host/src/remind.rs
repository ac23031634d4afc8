//! Runs the user's own command when a dialog has waited long, so that any service can push them a message.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::journal::Record;
use crate::log::note;
use crate::{platform, time, wire};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Reminder {
    /// A shell line. The dialog's text never becomes part of it: that goes to its stdin.
    pub command: String,
    pub folder: PathBuf,
    pub port: u16,
}

impl Reminder {
    pub fn run(&self, record: &Record) {
        let mut details = record.summary();
        details["message"] = json!(record.request.message);
        details["source"] = record.source();
        details["waitedSeconds"] = json!(time::now().saturating_sub(record.created_at) / time::SECOND);
        details["url"] = json!(wire::dialog_url(self.port, &record.id));

        let mut command = platform::shell(&self.command);
        platform::detach(&mut command);
        record.desk.session.apply(&mut command);
        if self.folder.is_dir() {
            command.current_dir(&self.folder);
        }
        std::thread::spawn(move || {
            let mut run = || -> std::io::Result<()> {
                // A file and not a pipe, so that a command that does not read cannot hold us up.
                let mut input = tempfile::tempfile()?;
                writeln!(input, "{details}")?;
                input.rewind()?;
                let mut child = command.stdin(input).stdout(Stdio::null()).spawn()?;
                let status = crate::platform::wait_or_kill(&mut child, PATIENCE)?;
                if status.success() { Ok(()) } else { Err(std::io::Error::other(status.to_string())) }
            };
            if let Err(error) = run() {
                note(format_args!("remind_command failed: {error}"));
            }
        });
    }
}
