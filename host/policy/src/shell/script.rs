//! A shell script as the rules see it.

use std::ops::Range;

use super::command::name;
use super::folders::Folders;
use super::programs::{applies_patches, takes_code};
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
    pub(crate) indirect_commands: Vec<Command>,
    pub(crate) redirects: Vec<Redirect>,
    pub(crate) clarity: Clarity,
    /// One of the programs is handed a command that is not in view, as in `eval "$S"`.
    pub(crate) runs_unknown: bool,
    /// The `cd` that it comes to, where the call names a folder of its own to start in.
    pub(crate) start: Option<Part>,
    /// The text of each here-document and here-string.
    pub(crate) documents: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub words: Vec<Word>,
    pub folders: Folders,
    pub is_piped_into: bool,
    /// If not, these words may as well be only arguments of another.
    pub is_certain: bool,
}

/// One simple command, as it was written.
#[derive(Clone, Debug)]
pub struct Part {
    /// Where it stands in the script's text.
    pub range: Range<usize>,
    /// Each `NAME=value` before the program.
    pub assignments: Vec<Word>,
    pub command: Command,
    /// The parts whose output it gets, through a pipe or a substitution.
    pub fed_by: Range<usize>,
}

/// An option that names a file to write counts as one too.
#[derive(Clone, Debug)]
pub struct Redirect {
    /// As written, with its operator.
    pub text: String,
    pub writes: bool,
    pub file: Word,
    pub folders: Folders,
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
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.parts.iter().map(|part| &part.command).chain(&self.indirect_commands)
    }

    /// What its interpreters may be given to run, and where. It is only searched for names.
    pub(crate) fn code(&self) -> impl Iterator<Item = (&str, &Folders)> {
        self.commands().filter(|command| takes_code(name(&command.words))).flat_map(|command| {
            let texts = command.words.iter().map(|word| &word.value).filter(|text| text.contains([' ', '(']));
            texts.chain(&self.documents).map(|code| (code.as_str(), &command.folders))
        })
    }

    /// The texts that it may apply as patches, and where.
    pub(crate) fn patches(&self) -> impl Iterator<Item = (&str, &Folders)> {
        let appliers = self.commands().filter(|command| applies_patches(&command.words));
        appliers.flat_map(|command| {
            let texts = command.words.iter().map(|word| &word.value).chain(&self.documents);
            texts.map(|patch| (patch.as_str(), &command.folders))
        })
    }

    /// Whether it may run something that is not among its [commands](Self::commands).
    pub(crate) fn may_hide_commands(&self) -> bool {
        self.runs_unknown || self.clarity >= Clarity::Opaque
    }

    /// The redirects that write a file.
    pub(crate) fn writes(&self) -> impl Iterator<Item = &Redirect> {
        self.redirects.iter().filter(|redirect| redirect.writes)
    }
}

impl Command {
    pub fn new(words: Vec<Word>, folders: Folders) -> Self {
        Self { words, folders, is_piped_into: false, is_certain: true }
    }
}

impl Part {
    /// Its assignments, then its words.
    pub fn with_assignments(&self) -> Vec<Word> {
        [self.assignments.as_slice(), self.command.words.as_slice()].concat()
    }
}
