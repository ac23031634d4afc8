//! Processes and private files, where systems differ. The window program has its own such module.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::time::Duration;

#[cfg(unix)]
pub use unix::*;
use wait_timeout::ChildExt;
#[cfg(windows)]
pub use windows::*;

/// Where this program is installed, also once an upgrade has replaced the file that is running.
pub fn own_program() -> io::Result<PathBuf> {
    let own = std::env::current_exe()?;
    // So Linux names a file that has been replaced.
    let replaced = own.to_str().and_then(|own| own.strip_suffix(" (deleted)")).map(PathBuf::from);
    Ok(replaced.unwrap_or(own))
}

pub fn wait_or_kill(child: &mut Child, patience: Duration) -> io::Result<ExitStatus> {
    match child.wait_timeout(patience) {
        Ok(Some(status)) => Ok(status),
        Ok(None) | Err(_) => child.kill().and_then(|()| child.wait()),
    }
}
