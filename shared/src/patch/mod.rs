//! Unified diffs, as git and `diff -u` write them. What is read stays borrowed, so that it can be written back exactly.

mod accept;
mod read;
#[cfg(test)]
mod tests;

pub use accept::{UNTICKED, accepted, unit};
pub use read::{looks_like_patch, read};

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
    /// Its lines before the first hunk, each without its line feed.
    header: Vec<&'text str>,
    pub old_path: String,
    pub new_path: String,
    pub change: Change,
    pub binary: Option<Binary>,
    /// Such as `100644 → 100755`, or the mode of a new file that is no plain one.
    pub mode: Option<String>,
    pub hunks: Vec<Hunk<'text>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk<'text> {
    /// Its `@@` line.
    pub heading: &'text str,
    /// The first line of each side. None if the heading gives no numbers.
    pub starts: Option<(usize, usize)>,
    /// Each with its sign, and without its line feed.
    pub lines: Vec<&'text str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch<'text> {
    /// The lines that are part of no change, such as a commit's message.
    pub asides: Vec<&'text str>,
    pub files: Vec<File<'text>>,
    /// The first place where the patch is not whole or not consistent. It can be shown, and not applied.
    pub flaw: Option<String>,
}

impl File<'_> {
    pub fn path(&self) -> &str {
        if self.change == Change::Delete { &self.old_path } else { &self.new_path }
    }
}

impl Patch<'_> {
    /// Whether it was made with `-U0`, which git applies only with `--unidiff-zero`.
    pub fn lacks_context(&self) -> bool {
        let mut hunks = self.files.iter().flat_map(|file| &file.hunks);
        hunks.any(|hunk| {
            hunk.starts.is_some_and(|(old, _)| old > 1)
                && hunk.lines.iter().all(|line| line.starts_with(['+', '-', '\\']))
        })
    }
}

impl Hunk<'_> {
    /// How many lines it has on the old side, and on the new.
    pub fn counts(&self) -> (usize, usize) {
        let count = |other: char| self.lines.iter().filter(|line| !line.starts_with([other, '\\'])).count();
        (count('+'), count('-'))
    }
}
