//! Keeps what was typed into a dialog that closed unanswered, for the next time that the same is asked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use shared::draft::Draft;

use super::folders::Folder;
use super::record::{Record, digest_of};
use super::v1;
use super::writer::JournalWriter;
use crate::base::home::write_private;
use crate::base::log::note;
use crate::base::time::{self, Millis, SECOND};
use crate::base::tokens;

/// A draft is shelved within this long of its dialog's end.
const SHELVING: Millis = 5 * SECOND;

impl JournalWriter {
    pub fn shelve(&self, record: &Record) {
        // The next page reports its own errors.
        let unsent = Draft { console_errors: Vec::new(), ..record.unsent.clone() };
        if unsent.is_empty() || record.permission().is_some() {
            return;
        }
        if let (Some(file), Ok(bytes)) = (self.shelf_file(record), v1::write_draft(&unsent)) {
            let _ = write_private(&file, &bytes);
        }
    }

    /// The draft that was shelved when the same was last asked.
    pub fn shelved(&self, record: &Record) -> Option<Draft> {
        // The name costs a digest of the whole request, and the shelf is nearly always empty.
        self.folders().files(Folder::Shelved).next()?;
        v1::read_draft(&fs::read(self.shelf_file(record)?).ok()?).ok()
    }

    /// Makes that draft this dialog's own.
    pub fn unshelve(&self, record: &Record) {
        if let Some(file) = self.shelf_file(record) {
            let _ = fs::rename(file, self.folders().file(Folder::Drafts, &record.id));
        }
    }

    /// Named by who asks and what, since a caller that asks again may well give another timeout or key.
    fn shelf_file(&self, record: &Record) -> Option<PathBuf> {
        let request = digest_of(record.item.request()?, &["timeout", "key"]);
        let source = record.source();
        let name = tokens::digest(&serde_json::json!([source.agent, source.project, request]).to_string());
        Some(self.folders().path(Folder::Shelved).join(format!("{name}.json")))
    }

    /// Release 0.1 named a shelved draft by a digest of its screen, with no extension. No other release has that
    /// screen, so such a draft goes to each request that it fits, and that ended unanswered as it was written.
    pub fn migrate_shelf(&self) {
        let old_files: Vec<PathBuf> =
            self.folders().files(Folder::Shelved).filter(|path| path.extension().is_none()).collect();
        if old_files.is_empty() {
            return;
        }
        let ids = self.folders().ids(Folder::Done);
        let records = ids.iter().filter_map(|id| self.reader().read(Folder::Done, id).ok().flatten());
        let unanswered: Vec<Record> = records.filter(|record| record.press().is_none()).collect();
        for old in old_files {
            if let Err(error) = self.migrate_draft(&old, &unanswered) {
                note(format_args!("{} is left as it is: {error}", old.display()));
            }
        }
    }

    fn migrate_draft(&self, old: &Path, unanswered: &[Record]) -> io::Result<()> {
        let mut draft = v1::read_draft(&fs::read(old)?).map_err(|error| io::Error::other(error.to_string()))?;
        let written_at = time::of(old.metadata()?.modified()?);
        let ended_then =
            |record: &&Record| record.end.as_ref().is_some_and(|end| end.at.abs_diff(written_at) <= SHELVING);
        let fitting = unanswered.iter().filter(|record| fits(&draft, record));
        let mut names: BTreeSet<PathBuf> =
            fitting.clone().filter(ended_then).filter_map(|record| self.shelf_file(record)).collect();
        if names.is_empty() {
            // The folder may have been copied without its files' times.
            names = fitting.filter_map(|record| self.shelf_file(record)).collect();
            if names.len() != 1 {
                return Err(io::Error::other("the dialog that it was typed into is not known"));
            }
        }
        if names.len() > 1 {
            // Words in the wrong dialog are there to be seen and deleted. A pick could be sent unseen.
            draft.picked = None;
        }
        for name in names.iter().filter(|name| !name.exists()) {
            write_private(name, &v1::write_draft(&draft)?)?;
        }
        fs::remove_file(old)
    }
}

/// Whether all of `draft` could have been entered into this dialog.
fn fits(draft: &Draft, record: &Record) -> bool {
    let screen = record.screen();
    draft.fields.keys().all(|id| screen.field(id).is_some())
        && (draft.picked.is_none() && draft.other.is_empty() || screen.choices().is_some())
        && (draft.comments.is_empty() && draft.unticked.is_empty() || screen.reviews)
        && (draft.pointing.is_none() || !screen.data_nodes().is_empty())
        && screen.takes_note
}
