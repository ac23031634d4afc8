//! Sends one notification to the system's service, and exits with whether it was taken.

use std::process::ExitCode;

use notify_rust::{Notification, Timeout};
use shared::protocol::window::SystemNotification;

use crate::platform;

pub fn run() -> ExitCode {
    match send() {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

fn send() -> anyhow::Result<()> {
    let content: SystemNotification = serde_json::from_reader(std::io::stdin().lock())?;
    let timeout = match content.lasts_ms {
        // D-Bus carries the timeout as a signed 32-bit number.
        Some(milliseconds) => Timeout::Milliseconds(milliseconds.min(i32::MAX as u64) as u32),
        None => Timeout::Never,
    };
    let mut notification = Notification::new();
    notification.appname("agent-interact").summary(&content.title).body(&content.message).timeout(timeout);
    platform::adapt_notification(&mut notification, &content)?;
    notification.show()?;
    Ok(())
}
