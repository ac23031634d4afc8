//! The files of `secret` fields. Each is private, and its name begins with the moment at which it expires.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use shared::field::{Entries, Field};
use shared::reply::SECRETS;
use shared::screen::{Manner, Screen, Sends};

use crate::home::Home;
use crate::time::{self, Millis, SECOND};
use crate::{platform, secret};

/// The hidden command that waits beside the files, since the host exits long before they expire.
pub const SWEEP_COMMAND: &str = "sweep";
/// A sleep does not count the time that the machine is suspended, and a file may be deleted early.
const LONGEST_SLEEP: Millis = 10 * SECOND;

pub struct Vault(pub PathBuf);

impl Vault {
    pub fn new(home: &Home) -> Self {
        Self(home.state.join("secrets"))
    }

    /// Takes what was typed out of a press, and puts a file in the place of each secret that the button sends.
    pub fn seal(&self, screen: &Screen, button: &str, entries: &mut Entries, life: Millis) -> io::Result<Vec<PathBuf>> {
        let typed = entries.shift_remove(SECRETS).unwrap_or_default();
        // Whoever refuses may give their reasons, but does not hand over a secret.
        let pressed =
            screen.buttons.iter().find(|own| own.id == button && (own.primary || screen.manner != Manner::Consent));
        let sends = pressed.is_some_and(|own| own.sends != Sends::Nothing);
        let mut files = Vec::new();
        for field in screen.fields().into_iter().filter(|field| matches!(field, Field::Secret(_))) {
            entries.shift_remove(field.id());
            if let Some(text) = typed.get(field.id()).and_then(Value::as_str).filter(|text| sends && !text.is_empty()) {
                let path = self.store(text, life)?;
                entries.insert(field.id().to_owned(), json!({"file": path.to_string_lossy()}));
                files.push(path);
            }
        }
        Ok(files)
    }

    fn store(&self, text: &str, life: Millis) -> io::Result<PathBuf> {
        platform::create_private_folder(&self.0)?;
        let path = self.0.join(format!("{}-{}", time::now() + life, secret::new()));
        // Straight to its own name, so that a crash leaves no copy that would never expire.
        let mut file = platform::private_file().write(true).create_new(true).open(&path)?;
        let stored = self.watch().and_then(|()| file.write_all(text.as_bytes())).and_then(|()| file.sync_all());
        stored.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path)
    }

    fn watch(&self) -> io::Result<()> {
        let mut command = Command::new(platform::own_program()?);
        command.arg(SWEEP_COMMAND).arg(&self.0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        platform::detach(&mut command);
        command.spawn().map(|mut child| drop(std::thread::spawn(move || child.wait())))
    }

    /// After a restart of the machine, nothing is waiting for the files that are left.
    pub fn resume(&self) {
        if self.remove_expired().is_some() {
            let _ = self.watch();
        }
    }

    /// Stays until no file is left, unless another process does so already.
    pub fn sweep(&self) {
        // Once more after the lock is let go, for a file whose own sweeper found it taken.
        while self.remove_expired().is_some() {
            let lock = platform::private_file().write(true).create(true).open(self.0.with_extension("lock"));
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
        let expiry = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let (at, random) = name.to_str()?.split_once('-')?;
            let at: Millis = at.parse().ok().filter(|_| random.len() == 32)?;
            if at > time::now() { Some(at) } else { fs::remove_file(entry.path()).ok().and(None) }
        };
        fs::read_dir(&self.0).ok()?.flatten().filter_map(expiry).min()
    }
}
