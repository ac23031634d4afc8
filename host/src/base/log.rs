//! Hints and logs, on stderr. A spawned host's stderr is its log file.

use std::fmt::Display;
use std::io::Write;

/// Unlike `eprintln!`, this does not panic when the reader has gone or the disk is full.
pub fn note(text: impl Display) {
    let _ = std::io::stderr().write_all(format!("agent-interact: {text}\n").as_bytes());
}
