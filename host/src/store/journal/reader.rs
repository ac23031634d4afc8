//! Reads the journal, and never changes it.

use std::fs;
use std::path::PathBuf;

use shared::id::DialogId;
use shared::item::Listing;

use super::folders::{Folder, Folders, id_in};
use super::record::Record;
use super::v1::{self, ReadError};
use crate::base::home::Home;
use crate::base::log::note;
use crate::base::replies::{DialogSummary, WindowSummary};
use crate::base::time::Millis;

#[derive(Clone, Debug)]
pub struct Journal {
    pub(super) folders: Folders,
    /// How long records are kept.
    pub(super) keep: Millis,
}

impl Journal {
    pub fn new(home: &Home, keep: Millis) -> Self {
        Self { folders: Folders::new(home), keep }
    }

    pub fn console_file(&self, id: &DialogId) -> PathBuf {
        self.folders.file(Folder::Consoles, id)
    }

    /// What has not ended, oldest first.
    pub fn open(&self) -> Vec<Record> {
        self.open_ids().iter().filter_map(|id| self.read_or_report(Folder::Open, id)).collect()
    }

    pub(super) fn open_ids(&self) -> Vec<DialogId> {
        let mut ids = self.folders.ids(Folder::Open);
        // A crash can come between writing the end and removing the open record.
        ids.retain(|id| !self.folders.file(Folder::Done, id).exists());
        ids
    }

    pub fn dialog_summaries(&self) -> Vec<DialogSummary> {
        self.open().iter().filter(|record| record.listing() == Listing::Dialogs).map(Record::summary).collect()
    }

    pub fn window_summaries(&self) -> Vec<WindowSummary> {
        self.open().iter().filter_map(Record::window_summary).collect()
    }

    /// A dialog that has ended.
    pub fn done(&self, id: &DialogId) -> Option<Record> {
        self.read_or_report(Folder::Done, id)
    }

    /// The latest that has ended with the key of `record`.
    pub fn done_with_key_of(&self, record: &Record) -> Option<Record> {
        let find = |key: String| self.done(&id_in(&self.folders.key_file(&key))?);
        find(record.scoped_key()?).or_else(|| find(record.key_of_any_project()?))
    }

    /// None if there is no such file.
    pub(super) fn read(&self, folder: Folder, id: &DialogId) -> Result<Option<Record>, ReadError> {
        let Ok(bytes) = fs::read(self.folders.file(folder, id)) else { return Ok(None) };
        let record = v1::read_record(bytes)?;
        if record.id != *id || record.is_open() != (folder == Folder::Open) {
            return Err(ReadError::Damaged("it is not the record that its name says".to_owned()));
        }
        Ok(Some(record))
    }

    fn read_or_report(&self, folder: Folder, id: &DialogId) -> Option<Record> {
        let report = |error: &ReadError| note(format_args!("{} {error}", self.folders.file(folder, id).display()));
        self.read(folder, id).inspect_err(report).ok().flatten()
    }
}
