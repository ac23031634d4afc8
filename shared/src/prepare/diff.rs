//! Compares two texts, line by line.

use std::hash::Hash;
use std::ops::{Index, Range};
use std::time::Duration;

use similar::{Algorithm, DiffOp, DiffTag};
use web_time::Instant;

use crate::patch::Sides;
use crate::widget::ChangedLines;

const CONTEXT_LINES: usize = 3;
/// Past this the diff is still right, only less minimal.
const TIMEOUT: Duration = Duration::from_millis(300);

/// What two texts are, which says how much of them is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Texts {
    /// Parts of a file, so their lines have no numbers.
    Excerpts,
    /// Whole files, of which only the changes and their context are wanted.
    Files,
    /// Whole files, all of which the person may unfold.
    FilesInFull,
}

/// A text's lines, each with its line end. A text of short lines has millions, so each costs only four bytes.
struct IndexedLines<'text> {
    text: &'text str,
    /// Where each line starts, and where the last one ends.
    bounds: Vec<u32>,
}

impl<'text> IndexedLines<'text> {
    fn new(text: &'text str) -> Self {
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len() as u32;
            Some(*end)
        });
        Self { text, bounds: [0].into_iter().chain(ends).collect() }
    }

    fn all(&self) -> Range<usize> {
        0..self.bounds.len() - 1
    }
}

impl Index<usize> for IndexedLines<'_> {
    type Output = str;

    fn index(&self, line: usize) -> &str {
        &self.text[self.bounds[line] as usize..self.bounds[line + 1] as usize]
    }
}

/// The stretches of lines that show how `old` becomes `new`.
pub fn lines(old: &str, new: &str, texts: Texts) -> Vec<ChangedLines> {
    let ended_lines = [old, new].into_iter().flat_map(|text| text.split_inclusive('\n'));
    let is_crlf = is_all_crlf(ended_lines.filter_map(|line| line.strip_suffix('\n')));
    let (old, new) = (IndexedLines::new(old), IndexedLines::new(new));
    let deadline = Some(Instant::now() + TIMEOUT);
    let operations = similar::capture_diff_deadline(Algorithm::Myers, &old, old.all(), &new, new.all(), deadline);
    let groups =
        if texts == Texts::Files { similar::group_diff_ops(operations, CONTEXT_LINES) } else { vec![operations] };
    let stretch = |group: &Vec<DiffOp>| {
        let first = group.first()?;
        let starts = Sides { old: first.old_range().start + 1, new: first.new_range().start + 1 };
        let mut text = String::new();
        for (tag, old_lines, new_lines) in group.iter().map(DiffOp::as_tag_tuple) {
            let is_same = tag == DiffTag::Equal;
            for line in old_lines.filter(|_| !is_same) {
                push_line(&mut text, '-', &old[line], is_crlf);
            }
            for line in new_lines {
                push_line(&mut text, if is_same { ' ' } else { '+' }, &new[line], is_crlf);
            }
        }
        Some(ChangedLines {
            caption: String::new(),
            starts: (texts != Texts::Excerpts).then_some(starts),
            text: text.into(),
        })
    };
    groups.iter().filter_map(stretch).collect()
}

/// How one list of lines becomes another.
pub(super) fn operations<Line: Hash + Ord>(old: &[Line], new: &[Line]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + TIMEOUT))
}

pub(super) fn push_line(text: &mut String, sign: char, line: &str, is_crlf: bool) {
    let line = line.strip_suffix('\n').unwrap_or(line);
    text.push(sign);
    text.push_str(line.strip_suffix('\r').filter(|_| is_crlf).unwrap_or(line));
    text.push('\n');
}

/// Where every line ends in CRLF that is the file's way. Only a mixture is worth seeing.
pub(super) fn is_all_crlf<'text>(lines: impl Iterator<Item = &'text str>) -> bool {
    let mut lines = lines.peekable();
    lines.peek().is_some() && lines.all(|line| line.ends_with('\r'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_has_its_context_and_its_numbers() {
        let old = (1..=20).map(|line| format!("v{line}\r\n")).collect::<String>();
        let text = " v7\n v8\n v9\n-v10\n+ten\n v11\n v12\n v13\n".into();
        assert_eq!(
            lines(&old, &old.replace("v10", "ten"), Texts::Files),
            [ChangedLines { caption: String::new(), starts: Some(Sides { old: 7, new: 7 }), text }]
        );
    }
}
