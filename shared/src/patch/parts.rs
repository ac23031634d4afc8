//! The parts of a patch.

use serde::{Deserialize, Serialize};

use super::lines::Lines;

/// A line number or a count of lines, for each side of a change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sides {
    pub old: usize,
    pub new: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Edit,
    Create,
    Delete,
    Rename,
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// The patch holds the bytes, in its header.
    WithContent,
    /// It only says that the files differ, so it cannot be applied.
    Mentioned,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File<'text> {
    /// Its lines before the first hunk.
    pub(super) header: Lines<'text>,
    pub old_path: String,
    pub new_path: String,
    pub change: Change,
    pub binary: Option<Binary>,
    /// Such as `100644 → 100755`, or the mode of a new file that is no plain one.
    pub mode: Option<String>,
    pub hunks: Vec<Hunk<'text>>,
    /// The patch only mentions it, as `git diff --submodule` does.
    pub is_submodule: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk<'text> {
    /// Its `@@` line.
    pub heading: &'text str,
    /// The first line of each side. None if the heading gives no numbers.
    pub starts: Option<Sides>,
    /// Each with its sign.
    pub lines: Lines<'text>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch<'text> {
    pub(super) between_files: Vec<Lines<'text>>,
    pub files: Vec<File<'text>>,
    /// The first place where the patch is not whole or not consistent. It can be shown, and not applied.
    pub flaw: Option<String>,
}

impl File<'_> {
    pub fn path(&self) -> &str {
        if self.change == Change::Delete { &self.old_path } else { &self.new_path }
    }

    pub fn header(&self) -> impl Iterator<Item = &str> {
        self.header.iter()
    }

    /// The names that git has for its new version and its old one.
    pub fn objects(&self) -> Vec<&str> {
        let names = self.header().find_map(|line| line.strip_prefix("index ")?.split(' ').next()?.split_once(".."));
        names.map_or_else(Vec::new, |(old, new)| vec![new, old])
    }

    /// How many parts of it can be unticked: its hunks, or the change as a whole if it has none.
    pub(crate) fn units(&self) -> usize {
        self.hunks.len().max(1)
    }
}

impl Patch<'_> {
    /// The lines that are part of no change, such as a commit's message.
    pub fn asides(&self) -> impl Iterator<Item = &str> {
        self.between_files.iter().flat_map(|lines| lines.iter()).filter(|line| !line.starts_with("diff -"))
    }

    /// Whether it was made with `-U0`, which git applies only with `--unidiff-zero`.
    pub(crate) fn lacks_context(&self) -> bool {
        self.files.iter().flat_map(|file| &file.hunks).any(Hunk::lacks_context)
    }
}

impl Hunk<'_> {
    pub fn counts(&self) -> Sides {
        let lines_without = |sign: char| self.lines.iter().filter(|line| !line.starts_with([sign, '\\'])).count();
        Sides { old: lines_without('+'), new: lines_without('-') }
    }

    /// As `starts`, which for a side with no lines has the line before.
    pub fn first_numbers(&self) -> Option<Sides> {
        let (starts, counts) = (self.starts?, self.counts());
        Some(Sides { old: starts.old + usize::from(counts.old == 0), new: starts.new + usize::from(counts.new == 0) })
    }

    /// A hunk at the top of a file may be all of it, and then has no context to give.
    fn lacks_context(&self) -> bool {
        self.starts.is_some_and(|starts| starts.old > 1)
            && self.lines.iter().all(|line| line.starts_with(['+', '-', '\\']))
    }
}
