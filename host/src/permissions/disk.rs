//! The real file system, as the policy sees it.

use std::path::{Path, PathBuf};

pub struct Disk;

impl policy::Files for Disk {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        std::fs::read_link(path).ok()
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }
}
