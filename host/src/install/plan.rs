//! Changes to files, gathered first and then carried out.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::failure::Failure;

enum Step {
    /// `like` is the file whose permissions a new one takes: a backup is as private as its original.
    Write {
        bytes: Vec<u8>,
        like: PathBuf,
        created: bool,
    },
    Remove,
    RemoveFolderIfEmpty,
}

#[derive(Default)]
pub struct Plan {
    steps: Vec<(PathBuf, Step)>,
    /// What the person must know or do next.
    pub notes: Vec<String>,
}

/// A file's bytes, or None if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| {
            Failure::local("A file cannot be read", format!("{}: {error}; nothing was changed", path.display()))
        }),
    }
}

pub fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("agent-interact.bak")
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.listing().is_empty()
    }

    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        self.write_like(path, bytes, path)
    }

    pub fn back_up(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        self.write_like(&backup_of(path), bytes, path)
    }

    fn write_like(&mut self, path: &Path, bytes: &[u8], like: &Path) -> Result<(), Failure> {
        let present = read(path)?;
        if present.as_deref() != Some(bytes) {
            if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
                let advice =
                    format!("{} is read-only; make it writable, and try again; nothing was changed", path.display());
                return Err(Failure::local("A file cannot be changed", advice));
            }
            self.steps.push((
                path.to_owned(),
                Step::Write { bytes: bytes.to_owned(), like: like.to_owned(), created: present.is_none() },
            ));
        }
        Ok(())
    }

    pub fn remove(&mut self, path: &Path) {
        self.steps.extend(path.exists().then(|| (path.to_owned(), Step::Remove)));
    }

    pub fn remove_folder_if_empty(&mut self, path: &Path) {
        self.steps.push((path.to_owned(), Step::RemoveFolderIfEmpty));
    }

    pub fn listing(&self) -> Vec<Value> {
        let line = |(path, step): &(PathBuf, Step)| {
            let change = match step {
                Step::Write { created: true, .. } => "create",
                Step::Write { created: false, .. } => "edit",
                Step::Remove => "remove",
                Step::RemoveFolderIfEmpty => return None,
            };
            Some(json!({"change": change, "path": path.to_string_lossy()}))
        };
        self.steps.iter().filter_map(line).collect()
    }

    pub fn carry_out(&self) -> Result<(), Failure> {
        for (path, step) in &self.steps {
            let done = match step {
                Step::Write { bytes, like, .. } => replace(path, bytes, like),
                Step::Remove => fs::remove_file(path),
                Step::RemoveFolderIfEmpty => fs::remove_dir(path).or(Ok(())),
            };
            done.map_err(|error| {
                Failure::local(
                    "A file cannot be changed",
                    format!("{}: {error}; mend that, and run the command again", path.display()),
                )
            })?;
        }
        Ok(())
    }
}

/// All at once, and through a link: settings often live in a repository of dot-files.
fn replace(path: &Path, bytes: &[u8], like: &Path) -> io::Result<()> {
    let linked = || fs::read_link(path).map(|target| path.with_file_name("").join(target));
    let path = path.canonicalize().or_else(|_| linked()).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    // Not tempfile's own private mode: a new file gets the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Ok(model) = like.metadata() {
        file.as_file().set_permissions(model.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(Into::into)
}
