//! Hands a notification to the system's service.
//!
//! The window program does the talking: it runs in the caller's session, and a service that hangs only
//! costs a process that can be killed.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use shared::dialog::Dialog;
use shared::protocol::window::{NOTIFY_ARGUMENT, Notice};
use shared::reveal::one_line;

use super::program;
use crate::journal::Record;

const PATIENCE: Duration = Duration::from_secs(3);
/// Services show a few lines at most, and the notice must fit a pipe. The inbox has the whole text.
const MESSAGE_CHARACTERS: usize = 2_000;

/// Whether the service took it.
pub fn send(record: &Record) -> bool {
    let (Dialog::Notification(notification), Ok(path)) = (&record.request.dialog, program::path()) else {
        return false;
    };
    let message = record.request.message.as_deref().unwrap_or_default();
    let mut letters = message.chars().filter(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
    let mut message: String = letters.by_ref().take(MESSAGE_CHARACTERS).collect();
    message.extend(letters.next().map(|_| '…'));
    let title = one_line(&record.title(), 200);
    let notice = Notice { title, message, level: notification.level, lasts_ms: notification.auto_close_ms() };

    let mut command = Command::new(path);
    record.desk.session.apply(&mut command);
    let Ok(mut child) = command.arg(NOTIFY_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::null()).spawn() else {
        return false;
    };
    if let (Some(mut input), Ok(json)) = (child.stdin.take(), serde_json::to_vec(&notice)) {
        let _ = input.write_all(&json);
    }
    crate::platform::wait_or_kill(&mut child, PATIENCE).is_ok_and(|status| status.success())
}
