//! A file that a request for consent shows, and how to tell that it has changed since.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shared::limits;

use super::time::{self, Millis};
use super::tokens;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownFile {
    pub path: PathBuf,
    /// None if there was no such file.
    pub was: Option<FileState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    pub size: u64,
    pub modified: Millis,
    /// None if it is too large to read, or cannot be. Its size and time then stand for it.
    pub digest: Option<String>,
}

impl ShownFile {
    /// None for what is no plain file with a name of its own, such as a pipe.
    pub fn note(path: &Path) -> Option<Self> {
        let path = std::path::absolute(path).ok()?;
        let is_special = path.metadata().is_ok_and(|file| !file.is_file()) || path.starts_with("/dev");
        let was =
            size_and_time(&path).map(|(size, modified)| FileState { size, modified, digest: digest(&path, size) });
        (!is_special && path.to_str().is_some()).then_some(Self { path, was })
    }

    /// A file that has gone has no new text, and one that was saved again as it was has not changed.
    pub fn has_changed(&self) -> bool {
        let Some((size, modified)) = size_and_time(&self.path) else { return false };
        self.was.as_ref().is_none_or(|was| {
            let is_same_text = || was.digest.is_some() && was.digest == digest(&self.path, size);
            size != was.size || (modified != was.modified && !is_same_text())
        })
    }
}

fn size_and_time(path: &Path) -> Option<(u64, Millis)> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    Some((file.len(), time::of(file.modified().ok()?)))
}

fn digest(path: &Path, size: u64) -> Option<String> {
    if size > limits::DIFF_BYTES as u64 {
        return None;
    }
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(size).read_to_end(&mut bytes).ok()?;
    Some(tokens::digest(&bytes))
}
