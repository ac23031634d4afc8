//! The files of `secret` fields. Each is private, and its name begins with the moment at which it expires.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::base::home::Home;
use crate::base::time::{self, Millis, SECOND};
use crate::base::{platform, tokens};

/// The hidden command that waits beside the files, since the host exits long before they expire.
pub const SWEEP_COMMAND: &str = "sweep";
/// A sleep does not count the time that the machine is suspended, and a file may be deleted early.
const LONGEST_SLEEP: Millis = 10 * SECOND;

pub struct SecretFiles {
    folder: PathBuf,
}

impl SecretFiles {
    pub fn new(home: &Home) -> Self {
        Self::at(home.state.join("secrets"))
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Writes a file that is deleted after `life`.
    pub fn store(&self, text: &str, life: Millis) -> io::Result<PathBuf> {
        platform::create_private_folder(&self.folder)?;
        let path = self.folder.join(format!("{}-{}", time::now() + life, tokens::new()));
        // Straight to its own name, so that a crash leaves no copy that would never expire.
        let mut file = platform::private_file().write(true).create_new(true).open(&path)?;
        let stored = self.start_sweeper().and_then(|()| file.write_all(text.as_bytes())).and_then(|()| file.sync_all());
        if let Err(error) = stored {
            let _ = fs::remove_file(&path);
            return Err(error);
        }
        Ok(path)
    }

    fn start_sweeper(&self) -> io::Result<()> {
        let mut command = Command::new(platform::own_program()?);
        command.arg(SWEEP_COMMAND).arg(&self.folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        platform::spawn_apart(&mut command).map(platform::reap)
    }

    /// After a restart of the machine, nothing is waiting for the files that are left.
    pub fn resume(&self) {
        if self.remove_expired().is_some() {
            let _ = self.start_sweeper();
        }
    }

    /// Stays until no file is left, unless another process does so already.
    pub fn sweep(&self) {
        // Once more after the lock is let go, for a file whose own sweeper found it taken.
        while self.remove_expired().is_some() {
            let lock = platform::private_file().write(true).create(true).open(self.folder.with_extension("lock"));
            if lock.as_ref().is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock))) {
                return;
            }
            while let Some(next) = self.remove_expired() {
                std::thread::sleep(Duration::from_millis(next.saturating_sub(time::now()).min(LONGEST_SLEEP)));
            }
        }
    }

    /// Gives when the next file expires.
    fn remove_expired(&self) -> Option<Millis> {
        let mut next: Option<Millis> = None;
        for entry in fs::read_dir(&self.folder).ok()?.flatten() {
            match entry.file_name().to_str().and_then(expiry_of) {
                Some(at) if at > time::now() => next = Some(next.map_or(at, |next| next.min(at))),
                Some(_) => _ = fs::remove_file(entry.path()),
                None => {}
            }
        }
        next
    }
}

/// None for a name that is not one of ours.
fn expiry_of(name: &str) -> Option<Millis> {
    let (at, random) = name.split_once('-')?;
    at.parse().ok().filter(|_| random.len() == 32)
}
