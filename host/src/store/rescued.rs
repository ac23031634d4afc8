//! What was typed into windows after their host had died. Such a window stays until the person pauses.

use std::fs::{self, File};
use std::path::PathBuf;

use shared::protocol::window::{RESCUE_FOLDER, Rescued};

use crate::base::home::Home;

pub struct Orphans {
    folder: PathBuf,
    /// Of the window programs of earlier hosts that are still running.
    locks: Vec<(PathBuf, File)>,
}

impl Orphans {
    /// This must come before the host starts a window program of its own.
    pub fn find(home: &Home) -> Self {
        let mut orphans = Self { folder: home.state.join(RESCUE_FOLDER), locks: Vec::new() };
        for path in orphans.files("lock") {
            match File::open(&path) {
                Ok(file) if file.try_lock().is_err() => orphans.locks.push((path, file)),
                Ok(_) | Err(_) => _ = fs::remove_file(path),
            }
        }
        orphans
    }

    pub fn are_running(&self) -> bool {
        !self.locks.is_empty()
    }

    /// Waits for them to exit, and takes their drafts. One of a later format is left alone.
    pub fn take_drafts(self) -> Vec<Rescued> {
        for (path, file) in &self.locks {
            let _ = file.lock().and_then(|()| fs::remove_file(path));
        }
        let take = |path: PathBuf| {
            let rescued: Rescued = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            (rescued.version == Rescued::VERSION && fs::remove_file(path).is_ok()).then_some(rescued)
        };
        self.files("json").into_iter().filter_map(take).collect()
    }

    fn files(&self, extension: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
    }
}
