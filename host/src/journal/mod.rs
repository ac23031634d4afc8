//! Requests, drafts and answers on disk: a versioned JSON file for each, written atomically.
//!
//! `open/` and `done/` hold records, `drafts/` what is typed so far, `shelved/` the drafts of dialogs that
//! closed unanswered, `consoles/` the logs of live windows, `keys/` the latest dialog of each key, and `damaged/`
//! what could not be read.
//! Only the host writes records. Commands read them with no host, and set damaged ones aside too.

mod history;
mod record;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shared::answer::DialogId;
use shared::field::Entries;

pub use record::{End, Outcome, Record, Trust};

use crate::blobs::Blobs;
use crate::home::{Home, write_private};
use crate::log::note;
use crate::time::{self, DAY, Millis};
use crate::{platform, secret};

/// An answer that no caller has collected is kept this long, however short the history is.
const UNCOLLECTED: Millis = 30 * DAY;

#[derive(Clone, Debug)]
pub struct Journal {
    root: PathBuf,
    /// How long records are kept.
    keep: Millis,
}

#[derive(Serialize, Deserialize)]
struct Draft<T> {
    version: u32,
    entries: T,
}

impl Journal {
    pub fn new(home: &Home, keep: Millis) -> Self {
        Self { root: home.state.join("journal"), keep }
    }

    fn file(&self, folder: &str, id: &DialogId) -> PathBuf {
        self.root.join(folder).join(format!("{id}.json"))
    }

    pub fn console_file(&self, id: &DialogId) -> PathBuf {
        self.root.join("consoles").join(format!("{id}.jsonl"))
    }

    fn key_file(&self, scoped_key: &str) -> PathBuf {
        self.root.join("keys").join(secret::digest(scoped_key))
    }

    pub fn save(&self, record: &Record) -> io::Result<()> {
        let bytes = serde_json::to_vec(record)?;
        if record.end.is_none() {
            return write_private(&self.file("open", &record.id), &bytes);
        }
        // The key's link goes first: a crash must not leave an answer that its key no longer finds.
        if let Some(link) = record.scoped_key().map(|key| self.key_file(&key))
            && (!link.exists() || !self.file("done", &record.id).exists())
        {
            write_private(&link, record.id.as_str().as_bytes())?;
        }
        write_private(&self.file("done", &record.id), &bytes)?;
        self.remove_open(&record.id);
        Ok(())
    }

    /// For a dialog whose end reached its caller but not the disk: it must not come back, or be replayed.
    pub fn forget(&self, record: &Record) {
        self.remove_open(&record.id);
        if let Some(key) = record.scoped_key() {
            let _ = fs::remove_file(self.key_file(&key));
        }
    }

    fn remove_open(&self, id: &DialogId) {
        // One that stays behind is removed at the next start, since its end is on record.
        let _ = fs::remove_file(self.file("open", id));
        let _ = fs::remove_file(self.file("drafts", id));
    }

    pub fn save_draft(&self, id: &DialogId, entries: &Entries) -> io::Result<()> {
        write_draft(&self.file("drafts", id), entries)
    }

    pub fn draft(&self, id: &DialogId) -> Entries {
        self.read::<Draft<Entries>>(&self.file("drafts", id)).map(|draft| draft.entries).unwrap_or_default()
    }

    /// Keeps what was typed into a dialog that closed unanswered, for the next time that the same is asked.
    pub fn shelve(&self, record: &Record, entries: &Entries) {
        if !entries.is_empty() && record.end.as_ref().is_some_and(|end| end.pressed.is_none()) {
            let _ = write_draft(&self.shelf(record), entries);
        }
    }

    /// Such a draft for this dialog, and its file.
    pub fn shelved(&self, record: &Record) -> Option<(PathBuf, Entries)> {
        let shelf = self.files("shelved").next().map(|_| self.shelf(record))?;
        self.read::<Draft<Entries>>(&shelf).map(|draft| (shelf, draft.entries))
    }

    /// Makes that file the dialog's own draft.
    pub fn unshelve(&self, shelf: &Path, id: &DialogId) {
        let _ = fs::rename(shelf, self.file("drafts", id));
    }

    /// By what the person sees, since a caller that asks again may well give another timeout or key.
    fn shelf(&self, record: &Record) -> PathBuf {
        self.root
            .join("shelved")
            .join(secret::digest(&serde_json::json!([record.asker(), record.screen()]).to_string()))
    }

    /// The dialogs that have not ended, oldest first.
    pub fn open(&self) -> Vec<Record> {
        let unfinished = self.ids("open").into_iter().filter(|id| !self.file("done", id).exists());
        unfinished.filter_map(|id| self.record("open", &id)).collect()
    }

    /// A dialog that has ended.
    pub fn done(&self, id: &DialogId) -> Option<Record> {
        self.record("done", id)
    }

    pub fn done_with_key(&self, scoped_key: &str) -> Option<Record> {
        self.done(&DialogId::parse(&fs::read_to_string(self.key_file(scoped_key)).ok()?)?)
    }

    /// Where the record of this dialog was put, if it could not be read.
    pub fn damaged(&self, id: &DialogId) -> Option<PathBuf> {
        ["done", "open"]
            .iter()
            .map(|folder| self.root.join(format!("damaged/{folder}-{id}.json")))
            .find(|path| path.exists())
    }

    fn record(&self, folder: &str, id: &DialogId) -> Option<Record> {
        let path = self.file(folder, id);
        let record = self.read::<Record>(&path)?;
        if record.id != *id || record.end.is_some() != (folder == "done") {
            self.set_aside(&path, "it is not the record that its name says");
            return None;
        }
        Some(record)
    }

    fn files(&self, folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn ids(&self, folder: &str) -> Vec<DialogId> {
        let mut ids: Vec<DialogId> = self.files(folder).filter_map(|path| id_of(&path)).collect();
        ids.sort();
        ids
    }

    fn read<T: DeserializeOwned>(&self, path: &Path) -> Option<T> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let bytes = fs::read(path).ok()?;
        if serde_json::from_slice::<Versioned>(&bytes).is_ok_and(|file| file.version > record::FORMAT) {
            note(format_args!("{} is from a later agent-interact, and is left for it", path.display()));
            return None;
        }
        serde_json::from_slice(&bytes).map_err(|error| self.set_aside(path, &error.to_string())).ok()
    }

    fn set_aside(&self, path: &Path, cause: &str) {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = self.root.join("damaged");
        let aside = folder.join(format!("{}-{}", name(path.parent().unwrap_or(path)), name(path)));
        if platform::create_private_folder(&folder).and_then(|()| fs::rename(path, &aside)).is_ok() {
            note(format_args!("a damaged record was set aside as {}: {cause}", aside.display()));
        }
    }

    /// Spares the blobs of open dialogs, and of answers that no caller has collected.
    pub fn prune_blobs(&self, blobs: &Blobs, now: Millis) {
        let needed = std::cell::LazyCell::new(|| {
            let uncollected = self
                .ids("done")
                .into_iter()
                .filter(|id| self.done(id).is_some_and(|record| !record.end_was_delivered()));
            let files =
                self.files("open").chain(self.files("drafts")).chain(uncollected.map(|id| self.file("done", &id)));
            files.filter_map(|path| fs::read_to_string(path).ok()).collect::<String>()
        });
        blobs.prune(self.keep, now, |id| needed.contains(id));
    }

    /// Removes records past their time, and what a crash left behind.
    pub fn prune(&self, now: Millis) {
        let age = |path: &Path| {
            fs::metadata(path).and_then(|file| file.modified()).map_or(0, |at| now.saturating_sub(time::of(at)))
        };
        let remove = |path: PathBuf| drop(fs::remove_file(path));
        let ended = |path: &Path| id_of(path).is_some_and(|id| self.file("done", &id).exists());
        for folder in ["open", "drafts", "done", "keys"] {
            let half_written =
                |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".tmp"));
            self.files(folder).filter(|path| half_written(path) && age(path) > DAY).for_each(remove);
        }
        self.files("open").chain(self.files("drafts")).filter(|path| ended(path)).for_each(remove);
        for path in self.files("done").filter(|path| age(path) > self.keep) {
            let Some(record) = id_of(&path).and_then(|id| self.done(&id)) else { continue };
            if record.end_was_delivered() || age(&path) > UNCOLLECTED {
                remove(path);
            }
        }
        self.files("shelved").filter(|path| age(path) > DAY).for_each(remove);
        let window_is_gone = |path: &PathBuf| {
            id_of(&path.with_extension("json"))
                .is_some_and(|id| ["open", "done"].iter().all(|folder| !self.file(folder, &id).exists()))
        };
        self.files("consoles").filter(|path| age(path) > DAY).filter(window_is_gone).for_each(remove);
        let longest = self.keep.max(UNCOLLECTED);
        let orphan = |path: &PathBuf| id_of(path).is_none_or(|id| !self.file("open", &id).exists());
        let dangling = |path: &PathBuf| {
            let id = fs::read_to_string(path).ok().and_then(|id| DialogId::parse(&id));
            id.is_none_or(|id| !self.file("done", &id).exists())
        };
        let leftovers = self.files("damaged").chain(self.files("drafts").filter(orphan));
        leftovers.filter(|path| age(path) > longest).for_each(remove);
        self.files("keys").filter(|path| age(path) > longest).filter(dangling).for_each(remove);
    }
}

fn write_draft(path: &Path, entries: &Entries) -> io::Result<()> {
    write_private(path, &serde_json::to_vec(&Draft { version: record::FORMAT, entries })?)
}

fn id_of(path: &Path) -> Option<DialogId> {
    DialogId::parse(path.file_name()?.to_str()?.strip_suffix(".json")?)
}
