//! Hands a notification to the system's service.
//!
//! The window program does the talking: it runs in the caller's session, and a service that hangs only
//! costs a process that can be killed.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use shared::protocol::window::{NOTIFY_ARGUMENT, SystemNotification};
use shared::reveal::one_line;

use crate::base::{platform, programs};
use crate::store::journal::Record;

const TIMEOUT: Duration = Duration::from_secs(3);
/// Services show a few lines at most, and the notification must fit a pipe. The inbox has the whole text.
const MESSAGE_CHARACTERS: usize = 2_000;

/// Returns whether the service took it.
pub fn send(record: &Record) -> bool {
    let (Some(notification), Ok(program)) = (describe(record), programs::window()) else { return false };
    let mut command = Command::new(program);
    record.caller_env.session.apply(&mut command);
    let Ok(mut child) = command.arg(NOTIFY_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::null()).spawn() else {
        return false;
    };
    if let (Some(mut input), Ok(json)) = (child.stdin.take(), serde_json::to_vec(&notification)) {
        let _ = input.write_all(&json);
    }
    platform::wait_or_kill(&mut child, TIMEOUT).is_ok_and(|status| status.success())
}

fn describe(record: &Record) -> Option<SystemNotification> {
    let request = record.item.request()?;
    let notification = request.notification()?;
    let whole = request.message.as_deref().unwrap_or_default();
    let mut letters = whole.chars().filter(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
    let mut message: String = letters.by_ref().take(MESSAGE_CHARACTERS).collect();
    if letters.next().is_some() {
        message.push('…');
    }
    let title = one_line(&record.title(), 200);
    if let Some(whose) = record.whose().filter(|whose| !title.contains(whose)) {
        message = [message, whose].join("\n").trim_start_matches('\n').to_owned();
    }
    Some(SystemNotification { title, message, level: notification.level, lasts_ms: notification.auto_close_ms() })
}
