//! The real file system, as the policy sees it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::base::platform;

/// A hook answers in milliseconds, so a larger tree counts as one that may hold anything.
const MAX_ENTRIES: usize = 20_000;
/// Room for the longest path.
const LINE_BYTES: u64 = 8192;

pub struct Disk;

impl policy::Files for Disk {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        std::fs::read_link(path).ok().or_else(|| platform::true_name(path))
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn first_line(&self, path: &Path) -> Option<String> {
        // Opening a named pipe would block.
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        BufReader::new(file.take(LINE_BYTES)).lines().next()?.ok()
    }

    fn below(&self, folder: &Path, skips_ignored: bool) -> Option<Vec<PathBuf>> {
        let walk = WalkBuilder::new(folder)
            .standard_filters(skips_ignored)
            .hidden(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build();
        let found: Vec<PathBuf> = walk.flatten().skip(1).take(MAX_ENTRIES + 1).map(|entry| entry.into_path()).collect();
        (found.len() <= MAX_ENTRIES).then_some(found)
    }
}
