//! Where state and settings are kept, and how private files are written there.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::platform;
use super::tokens;

pub const VARIABLE: &str = "AGENT_INTERACT_HOME";

#[derive(Clone, Debug)]
pub struct Home {
    pub state: PathBuf,
    pub config: PathBuf,
}

/// How to reach the host. It stays after the host has gone, to remember the port.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub version: u32,
    pub port: u16,
    pub pid: u32,
    /// Every reply of this run of the host carries it, which tells the host from a stranger on its old port.
    pub instance: String,
}

impl Home {
    pub fn find() -> Result<Self, Error> {
        let lost =
            |cause: &dyn std::fmt::Display| Error::internal("No home folder", format!("{cause}; set {VARIABLE}"));
        if let Some(folder) = std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
            let folder = std::path::absolute(folder).map_err(|error| lost(&error))?;
            return Ok(Self { state: folder.clone(), config: folder });
        }
        let base = etcetera::choose_base_strategy().map_err(|error| lost(&error))?;
        // Not under XDG_STATE_HOME: agents strip such variables, and all callers must meet at one host.
        let state = if cfg!(windows) { base.cache_dir() } else { base.home_dir().join(".local/state") };
        Ok(Self { state: state.join("agent-interact"), config: base.config_dir().join("agent-interact") })
    }

    pub fn settings_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn token_file(&self) -> PathBuf {
        self.state.join("token")
    }

    pub fn log_file(&self) -> PathBuf {
        self.state.join("host.log")
    }

    /// Whether the state folder can be written. It changes nothing, so the nearest folder that exists is tried.
    pub fn try_writing(&self) -> io::Result<()> {
        tempfile::tempfile_in(self.state.ancestors().find(|folder| folder.exists()).unwrap_or(&self.state)).map(drop)
    }

    fn lock_file(&self) -> PathBuf {
        self.state.join("host.lock")
    }

    /// Takes the lock that a host holds for life. None if another has it.
    pub fn lock(&self) -> io::Result<Option<File>> {
        platform::create_private_folder(&self.state)?;
        let file = platform::private_file().write(true).create(true).open(self.lock_file())?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn host_is_alive(&self) -> bool {
        File::open(self.lock_file()).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Whether commands can no longer find the host that published `address`, because its files were deleted.
    pub fn has_lost(&self, address: &Address) -> bool {
        let is_missing = |path: PathBuf| matches!(path.try_exists(), Ok(false));
        is_missing(self.lock_file())
            || is_missing(self.address_file())
            || self.address().is_some_and(|published| published.instance != address.instance)
    }

    fn address_file(&self) -> PathBuf {
        self.state.join("host.json")
    }

    pub fn address(&self) -> Option<Address> {
        serde_json::from_slice(&fs::read(self.address_file()).ok()?).ok()
    }

    pub fn publish(&self, address: &Address) -> io::Result<()> {
        let text = format!("{:<200}\n", serde_json::to_string(address)?);
        // In place and padded, which works on a full disk too. A reader that sees it torn tries again.
        platform::private_file().write(true).create(true).open(self.address_file())?.write_all(text.as_bytes())
    }

    pub fn token(&self) -> Option<String> {
        let token = fs::read_to_string(self.token_file()).ok()?.trim().to_owned();
        (token.len() >= 16 && token.bytes().all(|byte| byte.is_ascii_graphic())).then_some(token)
    }

    /// The token lasts until its file is deleted, so that a script can keep it.
    pub fn ensure_token(&self) -> io::Result<String> {
        if let Some(token) = self.token() {
            return Ok(token);
        }
        let token = tokens::new();
        write_private(&self.token_file(), token.as_bytes())?;
        Ok(token)
    }
}

/// The file that a path leads to, even if that does not exist yet. Settings are often links into a repository of
/// dot-files, and replacing such a link would cut the file off from it.
pub fn behind_links(path: &Path) -> PathBuf {
    if let Ok(file) = path.canonicalize() {
        return file;
    }
    match fs::read_link(path) {
        Ok(target) => path.with_file_name("").join(target),
        Err(_) => path.to_owned(),
    }
}

/// Replaces a file all at once, for the user's eyes only. It is on disk when this returns.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_private_with(path, |file| file.write_all(bytes))
}

pub fn write_private_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    platform::create_private_folder(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    let mut buffered = BufWriter::new(file.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    platform::sync_folder(folder)
}
