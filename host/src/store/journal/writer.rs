//! Writes the journal. Only the host does, which holds the state folder's lock.

use std::{fs, io};

use shared::answer::Answer;
use shared::draft::Draft;
use shared::id::DialogId;

use super::folders::{Folder, Folders};
use super::reader::Journal;
use super::record::Record;
use super::v1::{self, ReadError};
use crate::base::error::{Error, ErrorKind};
use crate::base::home::{write_private, write_private_with};
use crate::base::log::note;
use crate::base::platform;

#[derive(Clone, Debug)]
pub struct JournalWriter {
    journal: Journal,
}

impl JournalWriter {
    pub fn new(journal: Journal) -> Self {
        Self { journal }
    }

    pub fn reader(&self) -> &Journal {
        &self.journal
    }

    pub(super) fn folders(&self) -> &Folders {
        &self.journal.folders
    }

    /// What was open when the last host ended, with its drafts.
    pub fn restore(&self) -> Vec<(Record, Draft)> {
        let restore = |id: &DialogId| Some((self.read_or_set_aside(Folder::Open, id).ok()??, self.draft(id)));
        self.journal.open_ids().iter().filter_map(restore).collect()
    }

    fn draft(&self, id: &DialogId) -> Draft {
        let Ok(bytes) = fs::read(self.folders().file(Folder::Drafts, id)) else { return Draft::default() };
        v1::read_draft(&bytes).inspect_err(|error| self.report(Folder::Drafts, id, error)).unwrap_or_default()
    }

    pub fn save(&self, record: &Record) -> io::Result<()> {
        let write = |file: &mut dyn io::Write| v1::write_record(record, file);
        if record.is_open() {
            return write_private_with(&self.folders().file(Folder::Open, &record.id), write);
        }
        let done = self.folders().file(Folder::Done, &record.id);
        // The key's link goes first: a crash must not leave an answer that its key no longer finds.
        if let Some(link) = record.scoped_key().map(|key| self.folders().key_file(&key))
            && (!link.exists() || !done.exists())
        {
            write_private(&link, record.id.as_str().as_bytes())?;
        }
        for key in
            record.round_keys().iter().filter(|_| record.answer().is_some_and(Answer::is_answered) && !done.exists())
        {
            write_private(&self.folders().key_file(key), record.id.as_str().as_bytes())?;
        }
        write_private_with(&done, write)?;
        self.remove_open(&record.id);
        Ok(())
    }

    /// For a dialog whose end reached its caller but not the disk: it must not come back, or be replayed.
    pub fn forget(&self, record: &Record) {
        self.remove_open(&record.id);
        if let Some(key) = record.scoped_key() {
            let _ = fs::remove_file(self.folders().key_file(&key));
        }
    }

    fn remove_open(&self, id: &DialogId) {
        // A file that stays behind is pruned later, since its dialog's end is on record.
        let _ = fs::remove_file(self.folders().file(Folder::Open, id));
        let _ = fs::remove_file(self.folders().file(Folder::Drafts, id));
    }

    pub fn save_draft(&self, id: &DialogId, draft: &Draft) -> io::Result<()> {
        write_private(&self.folders().file(Folder::Drafts, id), &v1::write_draft(draft)?)
    }

    /// Why a caller cannot have the dialog with this id.
    pub fn why_unknown(&self, id: &DialogId) -> Error {
        for folder in [Folder::Done, Folder::Open] {
            if let Err(ReadError::Later(_)) = self.read_or_set_aside(folder, id) {
                let advice = format!("use that version for {}", self.folders().file(folder, id).display());
                return Error::new(ErrorKind::Conflict, "The dialog's record is from a later agent-interact", advice);
            }
            let aside = self.folders().damaged_file(folder, id);
            if aside.exists() {
                let advice = format!("it was set aside as {}; ask again", aside.display());
                return Error::new(ErrorKind::NotFound, "The dialog's record is damaged", advice);
            }
        }
        Error::unknown_dialog(id.as_str())
    }

    pub(super) fn read_or_set_aside(&self, folder: Folder, id: &DialogId) -> Result<Option<Record>, ReadError> {
        self.journal.read(folder, id).inspect_err(|error| self.report(folder, id, error))
    }

    /// Logs why a file cannot be read. One that is damaged is also moved out of the way.
    fn report(&self, folder: Folder, id: &DialogId, error: &ReadError) {
        let path = self.folders().file(folder, id);
        note(format_args!("{} {error}", path.display()));
        if let ReadError::Damaged(_) = error {
            let aside = self.folders().damaged_file(folder, id);
            let made = platform::create_private_folder(&self.folders().path(Folder::Damaged));
            if made.and_then(|()| fs::rename(&path, &aside)).is_ok() {
                note(format_args!("it was set aside as {}", aside.display()));
            }
        }
    }
}
