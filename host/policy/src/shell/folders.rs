//! The folders that a command may run in, after each `cd` that came before it.

use super::command::{among, name};
use super::word::Word;

/// Each `cd` that may fail doubles them.
const MAX_FOLDERS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Folders {
    /// As paths from the call's own folder.
    known: Vec<String>,
    /// It may be somewhere else too.
    pub is_open: bool,
}

impl Default for Folders {
    fn default() -> Self {
        Self { known: vec![".".to_owned()], is_open: false }
    }
}

fn is_anchored(path: &str) -> bool {
    path.starts_with(['/', '~']) || std::path::Path::new(path).is_absolute()
}

pub fn changes_folder(words: &[Word]) -> bool {
    among("cd pushd popd chdir", name(words))
}

impl Folders {
    pub fn known(&self) -> &[String] {
        &self.known
    }

    /// What `path` may mean here, as far as that is known.
    pub fn locate(&self, path: &str) -> Vec<String> {
        if is_anchored(path) {
            return vec![path.to_owned()];
        }
        self.known.iter().map(|folder| format!("{folder}/{path}")).collect()
    }

    /// Whether `locate` gives all that it may mean.
    pub fn locates(&self, path: &str) -> bool {
        is_anchored(path) || !self.is_open
    }

    /// After a move to the folder that this word names.
    pub fn entering(&self, folder: &Word) -> Self {
        match folder.likely_path() {
            Some(path) => Self { known: self.locate(&path), is_open: !self.locates(&path) || folder.path().is_none() },
            None => self.opened(),
        }
    }

    /// After a command that `changes_folder` has succeeded.
    pub fn after(&self, words: &[Word]) -> Self {
        match (name(words), &words[1..]) {
            ("cd", []) => self.entering(&Word::plain("~")),
            ("cd" | "pushd", [folder]) if !folder.value.starts_with(['-', '+']) => self.entering(folder),
            (_, [.., folder]) => self.entering(folder).opened(),
            (_, []) => self.opened(),
        }
    }

    pub fn opened(&self) -> Self {
        Self { is_open: true, ..self.clone() }
    }

    pub fn include(&mut self, other: &Self) {
        self.is_open |= other.is_open;
        for folder in &other.known {
            if self.known.len() == MAX_FOLDERS {
                self.is_open = true;
            } else if !self.known.contains(folder) {
                self.known.push(folder.clone());
            }
        }
    }
}
