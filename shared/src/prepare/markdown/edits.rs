//! How a document has changed since the round before: line by line, and within lines that are alike, word by word.

use std::collections::VecDeque;
use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::line_numbers::LineNumbers;
use super::mend::mend;
use crate::chunks;
use crate::prepare::{changed_words, diff};

/// A paragraph is often one line.
const PAIRED_BYTES: usize = 2_000;
const MOST_PAIRED_LINES: usize = 200;
/// What has gone is not being approved, so a long stretch of it is cut.
const REMOVED_BYTES: usize = 16 * 1024;

pub(super) struct Edits {
    earlier: Vec<String>,
    /// Their lines count from 0.
    operations: Vec<DiffOp>,
}

/// The edits of one piece, at the bytes of its text.
#[derive(Default)]
pub(super) struct Marks {
    /// Those that are new or have changed, by number and in order.
    pub(super) lines: Vec<usize>,
    pub(super) added: Vec<Range<usize>>,
    /// Each is taken out as it is shown.
    pub(super) removed: VecDeque<Removed>,
}

pub(super) struct Removed {
    pub(super) at: usize,
    pub(super) text: String,
    pub(super) is_lines: bool,
}

/// A step that only has another number has not changed.
fn without_number(line: &str) -> &str {
    let after_digits = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    (if after_digits.starts_with(". ") { after_digits } else { line }).trim_end()
}

impl Edits {
    pub(super) fn between(earlier: &str, now: &str) -> Self {
        let [old, new] = [earlier, now].map(|text| text.lines().map(without_number).collect::<Vec<_>>());
        Self { operations: diff::operations(&old, &new), earlier: earlier.lines().map(str::to_owned).collect() }
    }

    pub(super) fn are_none(&self) -> bool {
        self.changes().next().is_none()
    }

    fn changes(&self) -> impl Iterator<Item = &DiffOp> {
        self.operations.iter().filter(|operation| operation.tag() != DiffTag::Equal)
    }

    /// Whether any of the lines with these numbers is new, or stands where others have gone.
    pub(super) fn touch(&self, numbers: Range<usize>) -> bool {
        let first = self.operations.partition_point(|operation| operation.new_range().end + 1 < numbers.start);
        let mut near = self.operations[first..].iter().take_while(|near| near.new_range().start + 1 < numbers.end);
        near.any(|near| {
            near.tag() != DiffTag::Equal && near.new_range().end.max(near.new_range().start + 1) >= numbers.start
        })
    }

    /// The number that an earlier line has now, or that of what has taken its place.
    pub(super) fn line_now(&self, earlier: usize, now: &[&str]) -> usize {
        let index = earlier.saturating_sub(1);
        let Some(operation) = self.operations.iter().find(|operation| operation.old_range().contains(&index)) else {
            return now.len();
        };
        let (old, new) = (operation.old_range(), operation.new_range());
        if operation.tag() == DiffTag::Equal {
            return new.start + index - old.start + 1;
        }
        let alike = changed_words::most_alike(&self.earlier[index], &now[new.clone()], PAIRED_BYTES);
        (new.start + alike.unwrap_or(0) + 1).min(now.len())
    }

    /// The last piece also has what was removed from the document's end.
    pub(super) fn marks(&self, text: &str, lines: &LineNumbers, is_last: bool) -> Marks {
        let mut marks = Marks::default();
        let own = lines.numbers(text);
        for change in self.changes() {
            let new = change.new_range().start + 1..change.new_range().end + 1;
            let starts_here = own.contains(&new.start) || (is_last && new.start >= own.end);
            let numbers = new.start.max(own.start)..new.end.min(own.end);
            if numbers.is_empty() && !starts_here {
                continue;
            }
            let added: Vec<Range<usize>> = numbers.clone().map(|number| lines.bytes_of(number, text)).collect();
            let removed = if starts_here { &self.earlier[change.old_range()] } else { &[] };
            marks.lines.extend(numbers);
            marks.add_change(removed, &added, lines.bytes_of(new.start.max(own.start), text).start, text);
        }
        marks
    }
}

impl Marks {
    /// The change starts at the byte `start`.
    fn add_change(&mut self, removed: &[String], added: &[Range<usize>], start: usize, text: &str) {
        let start_of =
            |index: usize| added.get(index).map_or(added.last().map_or(start, |last| last.end + 1), |line| line.start);
        let mended: Vec<String> = removed.iter().take(MOST_PAIRED_LINES).map(|line| mend(line, false)).collect();
        let old: Vec<&str> = mended.iter().map(String::as_str).collect();
        let new: Vec<&str> = added.iter().map(|line| &text[line.clone()]).collect();
        let (mut next_old, mut next_new) = (0, 0);
        for (old_index, new_index) in changed_words::pairs(&old, &new, PAIRED_BYTES) {
            self.add_lines(&removed[next_old..old_index], &added[next_new..new_index], start_of(next_new));
            let (old, new, whole) = (without_number(old[old_index]), without_number(new[new_index]), new[new_index]);
            let line = added[new_index].start + whole.trim_end().len() - new.len();
            for (gone, come) in changed_words::phrases(old, new) {
                let text = old[gone].replace(['*', '`'], "");
                self.removed.push_back(Removed { at: line + come.start, text, is_lines: false });
                self.added.push(line + come.start..line + come.end);
            }
            (next_old, next_new) = (old_index + 1, new_index + 1);
        }
        self.add_lines(&removed[next_old..], &added[next_new..], start_of(next_new));
        self.removed.retain(|removed| !removed.text.trim().is_empty());
    }

    fn add_lines(&mut self, removed: &[String], added: &[Range<usize>], at: usize) {
        let all = removed.join("\n");
        let shown = chunks::first(&all, REMOVED_BYTES);
        let text = if shown.len() < all.len() { format!("{shown}…") } else { all };
        self.removed.push_back(Removed { at, text, is_lines: true });
        self.added.extend_from_slice(added);
    }

    pub(super) fn is_added(&self, bytes: &Range<usize>) -> bool {
        let first = self.added.partition_point(|added| added.end <= bytes.start);
        self.added[first..].iter().take_while(|added| added.start < bytes.end).any(|added| !added.is_empty())
    }

    /// `bytes`, cut wherever an addition starts or ends.
    pub(super) fn cut(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let first = self.added.partition_point(|added| added.end <= bytes.start);
        let near = self.added[first..].iter().take_while(|added| added.start < bytes.end);
        let inner = near.flat_map(|added| [added.start, added.end]).filter(|at| bytes.start < *at && *at < bytes.end);
        let mut edges: Vec<usize> = [bytes.start].into_iter().chain(inner).chain([bytes.end]).collect();
        edges.dedup();
        edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}
