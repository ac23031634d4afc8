//! Sends one notification to the system's service, and exits with whether it was taken.

use std::process::ExitCode;

use notify_rust::{Notification, Timeout};
use shared::protocol::window::Notice;

use crate::platform;

pub fn main() -> ExitCode {
    match send() {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

fn send() -> anyhow::Result<()> {
    let notice: Notice = serde_json::from_reader(std::io::stdin().lock())?;
    let timeout =
        notice.lasts_ms.map_or(Timeout::Never, |lasts| Timeout::Milliseconds(lasts.min(i32::MAX as u64) as u32));
    let mut notification = Notification::new();
    notification.appname("agent-interact").summary(&notice.title).body(&notice.message).timeout(timeout);
    platform::adapt_notification(&mut notification, &notice)?;
    notification.show()?;
    Ok(())
}
