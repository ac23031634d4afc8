//! A shell script as the rules see it.

use std::ops::Range;

use super::word::Word;

/// How much of a script is understood, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clarity {
    #[default]
    Plain,
    /// Every command is in view, but something such as an assignment or a loop may change what they do.
    Stateful,
    /// It may run a command that is not in view.
    Opaque,
    /// It does not parse, or is too long to be trusted.
    Unreadable,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// Each simple command as written, those in substitutions too. An allow needs them all.
    pub(crate) parts: Vec<Part>,
    /// What the parts run in turn, through `sudo`, `xargs`, `sh -c` and the like. Restrictions see these too.
    pub(crate) indirect_commands: Vec<Vec<Word>>,
    pub(crate) redirects: Vec<Redirect>,
    pub(crate) clarity: Clarity,
    /// One of the programs is handed a command that is not in view, as in `eval "$S"`.
    pub(crate) runs_unknown: bool,
    /// The call names a folder of its own to start in, or one of the commands moves to another.
    pub(crate) may_change_folder: bool,
}

/// One simple command.
#[derive(Clone, Debug)]
pub struct Part {
    /// Where it stands in the script's text.
    pub range: Range<usize>,
    /// Each `NAME=value` before the program.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    /// The parts whose output it gets, through a pipe or a substitution.
    pub fed_by: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Redirect {
    /// As written, with its operator.
    pub text: String,
    pub writes: bool,
    /// None if it is known only as the script runs.
    pub path: Option<String>,
}

impl Script {
    pub(crate) fn unreadable() -> Self {
        Self { clarity: Clarity::Unreadable, ..Self::default() }
    }

    /// Lowers its clarity to this, unless it is already worse.
    pub(crate) fn mark(&mut self, clarity: Clarity) {
        self.clarity = self.clarity.max(clarity);
    }

    /// Every command that a deny or ask rule is held against.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &[Word]> {
        let direct = self.parts.iter().map(|part| part.words.as_slice());
        direct.chain(self.indirect_commands.iter().map(Vec::as_slice))
    }

    /// Whether it may run something that is not among its [commands](Self::commands).
    pub(crate) fn may_hide_commands(&self) -> bool {
        self.runs_unknown || self.clarity >= Clarity::Opaque
    }

    /// The redirects that write a file.
    pub(crate) fn writes(&self) -> impl Iterator<Item = &Redirect> {
        self.redirects.iter().filter(|redirect| redirect.writes)
    }

    /// Whether `path` means the same file all through the script as it does in the call's folder.
    pub(crate) fn locates(&self, path: &str) -> bool {
        path.starts_with(['/', '~']) || !self.may_change_folder
    }

    /// A redirect's file, unless it is relative to a folder that the script may have left.
    pub(crate) fn certain_path<'redirect>(&self, redirect: &'redirect Redirect) -> Option<&'redirect str> {
        redirect.path.as_deref().filter(|path| self.locates(path))
    }
}

impl Part {
    /// Its assignments, then its words.
    pub fn with_assignments(&self) -> Vec<Word> {
        [self.assignments.as_slice(), self.words.as_slice()].concat()
    }
}
