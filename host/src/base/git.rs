//! Runs git to read from a repository.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

/// It runs no hook or monitor that the repository names, and takes no lock.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    super::platform::detach(&mut git);
    git.current_dir(folder).args([
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ]);
    git
}

/// What it prints. The error is its own message, or that it has printed more than `most_bytes`.
pub fn output(git: &mut Command, most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut errors = tempfile::tempfile()?;
    let mut child = git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;
    let mut printed = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(most_bytes as u64 + 1).read_to_end(&mut printed)?;
    }
    let status = child.wait()?;
    if printed.len() > most_bytes {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    if status.success() {
        return Ok(printed);
    }
    errors.rewind()?;
    Err(io::Error::other(io::read_to_string(errors)?.lines().last().unwrap_or("git failed").to_owned()))
}
