//! Reads a shell command into the simple commands that it runs and the files that it redirects.
//!
//! Only syntax that is known here counts as understood. The grammar is not bash itself, so wherever the two
//! are known to differ, the script is marked as unclear, and then no pattern allows it.

mod parse;
pub mod programs;
pub mod risks;
mod word;

use std::ops::Range;

pub use word::{Word, spellings};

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
    pub parts: Vec<Part>,
    /// What the parts run in turn, through `sudo`, `xargs`, `sh -c` and the like. Restrictions see these too.
    pub reached: Vec<Vec<Word>>,
    pub redirects: Vec<Redirect>,
    pub clarity: Clarity,
    /// One of the programs is handed a command that is not in view, as in `eval "$S"`.
    pub runs_unknown: bool,
    /// The call names a folder of its own to start in.
    pub starts_elsewhere: bool,
}

#[derive(Clone, Debug)]
pub struct Part {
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
    pub fn read(text: &str) -> Self {
        parse::script(text, 0, &std::cell::Cell::new(parse::EFFORT))
    }

    /// Every command that a deny or ask rule is held against.
    pub fn commands(&self) -> impl Iterator<Item = &[Word]> {
        self.parts.iter().map(|part| part.words.as_slice()).chain(self.reached.iter().map(Vec::as_slice))
    }

    /// Whether a relative path means what it would at the start.
    pub fn stays_put(&self) -> bool {
        !self.starts_elsewhere && !self.commands().any(|words| matches!(programs::name(words), "cd" | "pushd" | "popd"))
    }
}
