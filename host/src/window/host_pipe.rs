//! The JSON lines that come from the host on stdin, and go to it on stdout.

use std::io::{BufRead, Write};

use shared::protocol::window::ToWindow;

/// The host's orders, until it closes stdin. A line that is not an order is skipped.
pub fn orders() -> impl Iterator<Item = ToWindow> {
    let lines = std::io::stdin().lock().lines().map_while(Result::ok);
    lines.filter_map(|line| serde_json::from_str(&line).ok())
}

pub fn report(report: &impl serde::Serialize) {
    let Ok(json) = serde_json::to_string(report) else { return };
    // The first line break ends any line that a library left unfinished.
    let _ = std::io::stdout().write_all(format!("\n{json}\n").as_bytes());
}
