//! Where the window program is.

use std::path::PathBuf;

use super::platform;

/// It is installed beside this program. The error says why it cannot be used.
pub fn path() -> Result<PathBuf, String> {
    let program = platform::own_program().map_err(|error| error.to_string())?;
    let program = program.canonicalize().unwrap_or(program);
    let path = program.with_file_name(format!("agent-interact-window{}", std::env::consts::EXE_SUFFIX));
    if path.is_file() { Ok(path) } else { Err(format!("{} is not installed", path.display())) }
}
