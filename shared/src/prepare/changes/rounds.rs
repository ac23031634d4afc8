//! How a patch's file has changed since the round before.
//!
//! Both rounds are applied to as much of the original file as they show between them, and the results are compared.

use std::collections::BTreeMap;

use similar::{DiffOp, DiffTag};

use super::line::LineKind;
use crate::patch::{File, Sides};
use crate::prepare::diff;
use crate::widget::ChangedLines;

const CONTEXT_LINES: usize = 3;

/// A file's known lines in one round.
#[derive(Default)]
struct Version<'text> {
    lines: Vec<Line<'text>>,
    numbers: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Line<'text> {
    Text(&'text str),
    /// Lines that neither patch shows, which end before this line of the original.
    Unknown(usize),
}

pub(super) struct Comparison<'text> {
    earlier: Version<'text>,
    now: Version<'text>,
    operations: Vec<DiffOp>,
}

/// Each of a file's lines with its kind, and its numbers.
pub(super) fn numbered<'text>(file: &File<'text>) -> impl Iterator<Item = (LineKind, Sides, &'text str)> {
    file.hunks.iter().flat_map(|hunk| {
        hunk.lines.iter().scan(hunk.first_numbers().unwrap_or_default(), |next, line| {
            let (kind, numbers) = (LineKind::of(line), *next);
            *next = kind.advance(numbers);
            Some((kind, numbers, line.get(1..).unwrap_or_default()))
        })
    })
}

/// Wherever in the file they do it.
pub(super) fn do_the_same(earlier: &File<'_>, now: &File<'_>) -> bool {
    let changes = |file| numbered(file).filter(|(kind, ..)| kind.is_change()).map(|(kind, _, text)| (kind, text));
    let is_same_content = !now.hunks.is_empty() || earlier.header().eq(now.header());
    (earlier.change, &earlier.mode) == (now.change, &now.mode) && is_same_content && changes(earlier).eq(changes(now))
}

impl<'text> Comparison<'text> {
    /// None if they start from different originals, as after a commit.
    pub(super) fn of(earlier: &File<'text>, now: &File<'text>) -> Option<Self> {
        let mut original = BTreeMap::new();
        for (kind, numbers, text) in numbered(earlier).chain(numbered(now)) {
            let is_original = matches!(kind, LineKind::Same | LineKind::Removed);
            if is_original && original.insert(numbers.old, text).is_some_and(|other| other != text) {
                return None;
            }
        }
        let [before, after] = [earlier, now].map(|file| Version::of(file, &original));
        let operations = diff::operations(&before.lines, &after.lines);
        (earlier.change == now.change).then_some(Self { earlier: before, now: after, operations })
    }

    /// The number that a line of the earlier round has now, or that of what has taken its place.
    pub(super) fn line_now(&self, earlier: usize) -> Option<usize> {
        let index = self.earlier.numbers.partition_point(|number| *number <= earlier).checked_sub(1)?;
        let operation = self.operations.iter().find(|operation| operation.old_range().contains(&index))?;
        let (within, new) = (index - operation.old_range().start, operation.new_range());
        let now = (new.start + within.min(new.len().saturating_sub(1))).min(self.now.numbers.len().checked_sub(1)?);
        Some(self.now.numbers[now] + earlier - self.earlier.numbers[index])
    }

    /// Their old numbers mean nothing.
    pub(super) fn stretches(&self) -> Vec<ChangedLines> {
        let mut stretches = Vec::new();
        for group in similar::group_diff_ops(self.operations.clone(), CONTEXT_LINES) {
            let mut rows = Vec::new();
            for (tag, old, new) in group.iter().map(DiffOp::as_tag_tuple) {
                let is_same = tag == DiffTag::Equal;
                rows.extend(old.filter(|_| !is_same).map(|index| ('-', self.earlier.lines[index], new.start)));
                rows.extend(new.map(|index| (if is_same { ' ' } else { '+' }, self.now.lines[index], index)));
            }
            let known = rows.split(|(_, line, _)| matches!(line, Line::Unknown(_)));
            for rows in known.filter(|rows| rows.iter().any(|(sign, ..)| *sign != ' ')) {
                let mut text = String::new();
                for (sign, line, _) in rows {
                    if let Line::Text(line) = line {
                        diff::push_line(&mut text, *sign, line, true);
                    }
                }
                let number = self.now.numbers.get(rows[0].2).or(self.now.numbers.last()).copied().unwrap_or(1);
                let starts = Some(Sides { old: number, new: number });
                stretches.push(ChangedLines { caption: String::new(), starts, text: text.into() });
            }
        }
        stretches
    }
}

impl<'text> Version<'text> {
    fn of(file: &File<'text>, original: &BTreeMap<usize, &'text str>) -> Self {
        let mut version = Self::default();
        let mut next = Sides { old: 1, new: 1 };
        for (kind, numbers, text) in numbered(file).filter(|(kind, ..)| *kind != LineKind::Remark) {
            version.add_untouched(original, next, Some(numbers.old));
            if kind != LineKind::Removed {
                version.push(Line::Text(text), numbers.new);
            }
            next = kind.advance(numbers);
        }
        version.add_untouched(original, next, None);
        version
    }

    /// The original's lines from those with the numbers `from`, up to its line `end`.
    fn add_untouched(&mut self, original: &BTreeMap<usize, &'text str>, from: Sides, end: Option<usize>) {
        let number_of = |old: usize| old - from.old + from.new;
        let mut next = from.old;
        for (&old, text) in original.range(from.old..end.unwrap_or(usize::MAX).max(from.old)) {
            if old > next {
                self.push(Line::Unknown(old), number_of(next));
            }
            self.push(Line::Text(text), number_of(old));
            next = old + 1;
        }
        if let Some(end) = end.filter(|end| *end > next) {
            self.push(Line::Unknown(end), number_of(next));
        }
    }

    fn push(&mut self, line: Line<'text>, number: usize) {
        self.lines.push(line);
        self.numbers.push(number);
    }
}
