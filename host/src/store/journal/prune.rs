//! Removes what is past its time, and what a crash left behind. A file of a later format is never removed.

use std::cell::LazyCell;
use std::fs;
use std::path::Path;

use super::folders::{Folder, id_in, id_of};
use super::record::Record;
use super::writer::JournalWriter;
use crate::base::time::{self, DAY, Millis};
use crate::store::blobs::Blobs;

/// An answer that no caller has collected is kept this long, however short the history is.
const UNCOLLECTED: Millis = 30 * DAY;

impl JournalWriter {
    /// A record stays for as long as its own caller's history, of which `shortest` is the least that is known.
    pub fn prune(&self, blobs: &Blobs, now: Millis, shortest: Millis, history_of: impl Fn(&Record) -> Millis) {
        let keep = self.reader().keep;
        let longest = keep.max(UNCOLLECTED);
        let age = |path: &Path| {
            fs::metadata(path).and_then(|file| file.modified()).map_or(0, |at| now.saturating_sub(time::of(at)))
        };
        let has_record =
            |folder: Folder, path: &Path| id_of(path).is_some_and(|id| self.folders().file(folder, &id).exists());

        for folder in [Folder::Open, Folder::Drafts, Folder::Done, Folder::Keys] {
            self.remove_where(folder, |path| is_half_written(path) && age(path) > DAY);
        }
        for folder in [Folder::Open, Folder::Drafts] {
            self.remove_where(folder, |path| has_record(Folder::Done, path));
        }
        self.remove_where(Folder::Done, |path| {
            let read = || self.read_or_set_aside(Folder::Done, &id_of(path)?).ok()?;
            let is_due = |record: Record| {
                age(path) > history_of(&record) && (record.end_was_delivered() || age(path) > UNCOLLECTED)
            };
            age(path) > shortest && read().is_some_and(is_due)
        });
        self.remove_where(Folder::Shelved, |path| age(path) > DAY);
        self.remove_where(Folder::Consoles, |path| {
            id_of(path).is_some()
                && age(path) > DAY
                && !has_record(Folder::Open, path)
                && !has_record(Folder::Done, path)
        });
        self.remove_where(Folder::Damaged, |path| age(path) > longest);
        self.remove_where(Folder::Drafts, |path| age(path) > longest && !has_record(Folder::Open, path));
        self.remove_where(Folder::Keys, |path| {
            age(path) > longest && id_in(path).is_none_or(|id| !self.folders().file(Folder::Done, &id).exists())
        });

        let needed = LazyCell::new(|| self.text_that_needs_blobs());
        blobs.prune(keep, now, |id| needed.contains(id));
    }

    fn remove_where(&self, folder: Folder, is_due: impl Fn(&Path) -> bool) {
        for path in self.folders().files(folder).filter(|path| is_due(path)) {
            let _ = fs::remove_file(path);
        }
    }

    /// The text of the open dialogs, their drafts, and the answers that are not known to have been collected.
    fn text_that_needs_blobs(&self) -> String {
        let folders = self.folders();
        let mut uncollected = folders.ids(Folder::Done);
        uncollected.retain(
            |id| !matches!(self.reader().read(Folder::Done, id), Ok(Some(record)) if record.end_was_delivered()),
        );
        let answers = uncollected.iter().map(|id| folders.file(Folder::Done, id));
        let files = folders.files(Folder::Open).chain(folders.files(Folder::Drafts)).chain(answers);
        files.filter_map(|path| fs::read_to_string(path).ok()).collect()
    }
}

fn is_half_written(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".tmp"))
}
