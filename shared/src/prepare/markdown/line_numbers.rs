//! The numbers of a piece's lines in its document.

use std::ops::Range;

pub(super) struct LineNumbers {
    first: usize,
    /// The byte at which each line starts.
    starts: Vec<usize>,
}

impl LineNumbers {
    /// So many lines are `repeated` from an earlier piece, and have no number. The next has the number `first`.
    pub(super) fn new(text: &str, repeated: usize, first: usize) -> Self {
        let after_line_feeds = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { first, starts: [0].into_iter().chain(after_line_feeds).skip(repeated).collect() }
    }

    pub(super) fn at(&self, byte: usize) -> Option<usize> {
        Some(self.first + self.starts.partition_point(|start| *start <= byte).checked_sub(1)?)
    }

    pub(super) fn numbers(&self, text: &str) -> Range<usize> {
        self.first..self.first + self.starts.partition_point(|start| *start < text.len())
    }

    /// Without its line feed. Past the last line, it is the end of `text`.
    pub(super) fn bytes_of(&self, number: usize, text: &str) -> Range<usize> {
        let index = number - self.first;
        let start = self.starts.get(index).copied().unwrap_or(text.len());
        start..self.starts.get(index + 1).map_or(text.len(), |next| next - 1)
    }
}
