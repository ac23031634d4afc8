//! The files that a call may open, by where they are. It is worked out once, for all the rules about paths.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::call::{ToolAction, ToolCall};
use crate::places::{Places, Target};
use crate::shell::files::{Access, Certainty, FileUse, Files};
use crate::shell::folders::Folders;
use crate::shell::script::Script;
use crate::shell::search::Search;
use crate::shell::word::Word;

/// With more names than this, the rest count as not known.
const MAX_NAMES: usize = 2_000;

pub struct Touched {
    pub access: Access,
    pub certainty: Certainty,
    /// What it may be. For a glob, the start that is known.
    pub targets: Vec<Target>,
    pub unknown: Option<Unknown>,
    pub search: Option<Search>,
    below: OnceCell<Option<Vec<PathBuf>>>,
}

/// Why `targets` may not be all.
pub enum Unknown {
    /// It is what this glob finds.
    Glob(String),
    /// A variable or its folder is not known. This much of its end is.
    Anything { end: String },
}

impl Touched {
    pub fn by(call: &ToolCall<'_>, places: &Places<'_>) -> Vec<Self> {
        let named = |path: &Option<String>, access, search| {
            let word = path.as_deref().map_or_else(Word::unknown, Word::plain);
            Self::new(FileUse { word, access, certainty: Certainty::Certain, search }, &Folders::default(), places)
        };
        match (&call.action, call.script()) {
            (_, Some(script)) => Self::by_script(script, places),
            (ToolAction::Write(paths), _) => paths.iter().map(|path| named(path, Access::Write, None)).collect(),
            (ToolAction::Read(path), _) => {
                vec![named(path, Access::Read, (call.tool == "Grep").then(|| Search::of_tool(call.input())))]
            }
            (_, None) => Vec::new(),
        }
    }

    pub fn by_script(script: &Script, places: &Places<'_>) -> Vec<Self> {
        let mut all: Vec<Files> = script.commands().map(Files::of).collect();
        all.extend(script.code().map(|(code, folders)| Files::in_code(code, folders)));
        all.extend(script.patches().map(|(patch, folders)| Files::in_patch(patch, folders)));
        let mut touched = Vec::new();
        for redirect in &script.redirects {
            let access = if redirect.writes { Access::Write } else { Access::Read };
            let file = FileUse { word: redirect.file.clone(), access, certainty: Certainty::Certain, search: None };
            touched.push(Self::new(file, &redirect.folders, places));
        }
        for Files { uses, folders } in all {
            for file in uses {
                if touched.len() == MAX_NAMES {
                    let rest = FileUse {
                        word: Word::unknown(),
                        access: Access::ReadAndWrite,
                        certainty: Certainty::Likely,
                        search: None,
                    };
                    touched.push(Self::new(rest, &folders, places));
                    return touched;
                }
                touched.push(Self::new(file, &folders, places));
            }
        }
        touched
    }

    pub fn new(FileUse { word, access, certainty, search }: FileUse, folders: &Folders, places: &Places<'_>) -> Self {
        let text = word.unquoted();
        let anything = || Some(Unknown::Anything { end: known_end(&text) });
        let (known, mut unknown) = match word.likely_path() {
            Some(path) => (path, None),
            None if word.is_glob() => (glob_start(&word).to_owned(), Some(Unknown::Glob(text.clone()))),
            None => (word.value.clone(), anything()),
        };
        let paths = if known.is_empty() { Vec::new() } else { folders.locate(&known) };
        let targets: Vec<Target> = paths.iter().filter_map(|path| places.target(path)).collect();
        if !folders.locates(&known) || targets.len() < paths.len() {
            unknown = anything();
        }
        Self { access, certainty, targets, unknown, search, below: OnceCell::new() }
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.targets.iter().flat_map(Target::names)
    }

    /// The files and folders that its search would find now. None if they are too many to look at.
    pub fn below(&self, places: &Places<'_>) -> Option<&[PathBuf]> {
        let skips_ignored = self.search.as_ref().is_some_and(|search| search.skips_ignored);
        let list = || {
            self.targets
                .iter()
                .map(|folder| places.files.below(&folder.real, skips_ignored))
                .collect::<Option<Vec<_>>>()
        };
        self.below.get_or_init(|| Some(list()?.concat())).as_deref()
    }
}

/// The folder in which a glob starts to look.
fn glob_start(glob: &Word) -> &str {
    glob.value.rfind('/').map_or(".", |slash| &glob.value[..=slash])
}

/// What follows the last variable. A wildcard stands for the rest of the name that it is in.
fn known_end(text: &str) -> String {
    let Some(expansion) = text.rfind(['$', '`', '…', '{']) else { return text.to_owned() };
    let after = &text[expansion..];
    let end = after
        .rfind(['}', ')', '`'])
        .map(|close| &after[close + 1..])
        .or_else(|| after.find(['/', '.']).map(|at| &after[at..]));
    format!("*{}", end.unwrap_or_default())
}
