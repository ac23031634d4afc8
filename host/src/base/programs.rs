//! Our three programs, which lie side by side.

use std::path::{Path, PathBuf};

use super::platform;

pub const COMMAND: &str = "agent-interact";
const WINDOW: &str = "agent-interact-window";
const DIAGRAM: &str = "agent-interact-diagram";
pub const ALL: [&str; 3] = [COMMAND, WINDOW, DIAGRAM];

pub fn window() -> Result<PathBuf, String> {
    beside_this_one(WINDOW)
}

pub fn diagram() -> Result<PathBuf, String> {
    beside_this_one(DIAGRAM)
}

pub fn file_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

/// The error says why it cannot be used.
fn beside_this_one(name: &str) -> Result<PathBuf, String> {
    let program = platform::own_program().map_err(|error| error.to_string())?;
    let program = program.canonicalize().unwrap_or(program);
    let path = file_in(program.parent().unwrap_or(&program), name);
    if path.is_file() { Ok(path) } else { Err(format!("{} is not installed", path.display())) }
}
