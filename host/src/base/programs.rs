//! Where our other programs are.

use std::path::PathBuf;

use super::platform;

pub fn window() -> Result<PathBuf, String> {
    beside_this_one("agent-interact-window")
}

pub fn diagram() -> Result<PathBuf, String> {
    beside_this_one("agent-interact-diagram")
}

/// The error says why it cannot be used.
fn beside_this_one(name: &str) -> Result<PathBuf, String> {
    let program = platform::own_program().map_err(|error| error.to_string())?;
    let program = program.canonicalize().unwrap_or(program);
    let path = program.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    if path.is_file() { Ok(path) } else { Err(format!("{} is not installed", path.display())) }
}
