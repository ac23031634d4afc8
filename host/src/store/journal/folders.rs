//! Where each of the journal's files is.

use std::fs;
use std::path::{Path, PathBuf};

use shared::id::DialogId;

use crate::base::home::Home;
use crate::base::time::{self, Millis};
use crate::base::tokens;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Folder {
    /// The records of dialogs that have not ended.
    Open,
    Done,
    /// What is typed so far.
    Drafts,
    /// The drafts of dialogs that closed unanswered.
    Shelved,
    /// The messages of live windows.
    Consoles,
    /// The id of the latest dialog of each key, and of the last answered review of each file and title.
    Keys,
    /// Files that are not JSON, or not the record that their name says.
    Damaged,
}

impl Folder {
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Done => "done",
            Self::Drafts => "drafts",
            Self::Shelved => "shelved",
            Self::Consoles => "consoles",
            Self::Keys => "keys",
            Self::Damaged => "damaged",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Folders {
    root: PathBuf,
}

impl Folders {
    pub fn new(home: &Home) -> Self {
        Self { root: home.state.join("journal") }
    }

    pub fn path(&self, folder: Folder) -> PathBuf {
        self.root.join(folder.name())
    }

    pub fn file(&self, folder: Folder, id: &DialogId) -> PathBuf {
        let extension = if folder == Folder::Consoles { "jsonl" } else { "json" };
        self.path(folder).join(format!("{id}.{extension}"))
    }

    pub fn key_file(&self, scoped_key: &str) -> PathBuf {
        self.path(Folder::Keys).join(tokens::digest(scoped_key))
    }

    /// Where a damaged file from `folder` is put.
    pub fn damaged_file(&self, folder: Folder, id: &DialogId) -> PathBuf {
        self.path(Folder::Damaged).join(format!("{}-{id}.json", folder.name()))
    }

    pub fn files(&self, folder: Folder) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.path(folder)).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    /// Oldest first.
    pub fn ids(&self, folder: Folder) -> Vec<DialogId> {
        let mut ids: Vec<DialogId> = self.files(folder).filter_map(|path| id_of(&path)).collect();
        ids.sort();
        ids
    }

    pub fn last_written_first(&self, folder: Folder) -> Vec<(Millis, DialogId)> {
        let written_at =
            |path: &Path| path.metadata().and_then(|file| file.modified()).map_or(Millis::MAX / 2, time::of);
        let mut files: Vec<_> =
            self.files(folder).filter_map(|path| Some((written_at(&path), id_of(&path)?))).collect();
        files.sort_by(|a, b| b.cmp(a));
        files
    }
}

/// The dialog that a file is named after.
pub fn id_of(path: &Path) -> Option<DialogId> {
    let name = path.file_name()?.to_str()?;
    DialogId::parse(name.strip_suffix(".json").or(name.strip_suffix(".jsonl"))?)
}

/// The dialog that a key's file names.
pub fn id_in(key_file: &Path) -> Option<DialogId> {
    DialogId::parse(&fs::read_to_string(key_file).ok()?)
}
