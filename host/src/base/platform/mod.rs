//! Processes, connections and private files, where systems differ. The window program has its own such module.

mod peer;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::time::Duration;

pub use peer::Peer;
#[cfg(unix)]
pub use unix::*;
use wait_timeout::ChildExt;
#[cfg(windows)]
pub use windows::*;

/// Where this program is installed, also once an upgrade has replaced the file that is running.
pub fn own_program() -> io::Result<PathBuf> {
    let program = std::env::current_exe()?;
    // So Linux names a file that has been replaced.
    let replaced = program.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map(PathBuf::from);
    Ok(replaced.unwrap_or(program))
}

pub fn wait_or_kill(child: &mut Child, timeout: Duration) -> io::Result<ExitStatus> {
    match child.wait_timeout(timeout) {
        Ok(Some(status)) => Ok(status),
        Ok(None) | Err(_) => child.kill().and_then(|()| child.wait()),
    }
}

/// Unless somebody waits for a process, it stays in the process table after it has ended.
pub fn reap(mut child: Child) {
    std::thread::spawn(move || child.wait());
}
