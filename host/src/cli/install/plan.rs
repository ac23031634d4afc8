//! Changes to files, gathered first and then carried out.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::error::Error;
use crate::base::home::behind_links;

#[derive(Default)]
pub(super) struct Plan {
    steps: Vec<Step>,
    notes: Vec<String>,
}

struct Step {
    path: PathBuf,
    action: Action,
}

enum Action {
    Write { bytes: Vec<u8>, permissions_of: PathBuf, is_new: bool },
    CopyProgram { original: PathBuf, is_new: bool },
    Remove,
    RemoveFolderIfEmpty,
}

/// A step, as the person is told of it.
#[derive(Serialize)]
#[serde(tag = "change", content = "path", rename_all = "lowercase")]
pub(super) enum Change {
    Create(String),
    Edit(String),
    Remove(String),
}

/// A file's bytes, or None if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(Error::internal("A file cannot be read", format!("{}: {error}; nothing was changed", path.display())))
        }
    }
}

pub(super) fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("agent-interact.bak")
}

impl Plan {
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.write_with_permissions_of(path, bytes, path)
    }

    /// The backup is as private as its original.
    pub fn back_up(&mut self, original: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.write_with_permissions_of(&backup_of(original), bytes, original)
    }

    fn write_with_permissions_of(&mut self, path: &Path, bytes: &[u8], model: &Path) -> Result<(), Error> {
        let present = read(path)?;
        if present.as_deref() == Some(bytes) {
            return Ok(());
        }
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            let advice =
                format!("{} is read-only; make it writable, and try again; nothing was changed", path.display());
            return Err(Error::internal("A file cannot be changed", advice));
        }
        let is_new = present.is_none();
        self.add(path, Action::Write { bytes: bytes.to_owned(), permissions_of: model.to_owned(), is_new });
        Ok(())
    }

    pub fn copy_program(&mut self, original: &Path, path: &Path) -> Result<(), Error> {
        let present = read(path)?;
        if present != read(original)? {
            self.add(path, Action::CopyProgram { original: original.to_owned(), is_new: present.is_none() });
        }
        Ok(())
    }

    pub fn remove(&mut self, path: &Path) {
        if path.exists() {
            self.add(path, Action::Remove);
        }
    }

    pub fn remove_folder_if_empty(&mut self, path: &Path) {
        self.add(path, Action::RemoveFolderIfEmpty);
    }

    fn add(&mut self, path: &Path, action: Action) {
        self.steps.push(Step { path: path.to_owned(), action });
    }

    /// Adds something that the person must know or do next.
    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes
    }

    pub fn changes(&self) -> Vec<Change> {
        self.steps.iter().filter_map(Step::change).collect()
    }

    pub fn carry_out(&self) -> Result<(), Error> {
        for step in &self.steps {
            if let Err(error) = step.carry_out() {
                let advice = format!("{}: {error}; mend that, and run the command again", step.path.display());
                return Err(Error::internal("A file cannot be changed", advice));
            }
        }
        Ok(())
    }
}

impl Step {
    fn change(&self) -> Option<Change> {
        let path = self.path.to_string_lossy().into_owned();
        match self.action {
            Action::Write { is_new: true, .. } | Action::CopyProgram { is_new: true, .. } => Some(Change::Create(path)),
            Action::Write { is_new: false, .. } | Action::CopyProgram { is_new: false, .. } => Some(Change::Edit(path)),
            Action::Remove => Some(Change::Remove(path)),
            Action::RemoveFolderIfEmpty => None,
        }
    }

    fn carry_out(&self) -> io::Result<()> {
        match &self.action {
            Action::Write { bytes, permissions_of, .. } => replace(&behind_links(&self.path), bytes, permissions_of),
            Action::CopyProgram { original, is_new } => {
                let old = self.path.with_added_extension("old");
                // Windows lets a running program be renamed, and not replaced.
                if cfg!(windows) && !is_new {
                    fs::rename(&self.path, &old)?;
                    let _ = fs::remove_file(&old);
                }
                replace(&self.path, &fs::read(original)?, original)
            }
            Action::Remove => fs::remove_file(&self.path),
            Action::RemoveFolderIfEmpty => {
                // This fails for a folder that holds something, which is how that one stays.
                let _ = fs::remove_dir(&self.path);
                Ok(())
            }
        }
    }
}

/// Replaces a file all at once.
fn replace(path: &Path, bytes: &[u8], permissions_of: &Path) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    // Not with tempfile's private mode: a new file gets the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Ok(model) = permissions_of.metadata() {
        file.as_file().set_permissions(model.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
