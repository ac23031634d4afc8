//! The lines of a diff, with the changed words marked.

use std::time::Duration;

use similar::{Algorithm, DiffOp, DiffTag, TextDiff};

use crate::patch::{Hunk, Sides};
use crate::widget::{DiffLine, LineKind};

const CONTEXT_LINES: usize = 3;
/// Past this the diff is still right, only less minimal.
const TIMEOUT: Duration = Duration::from_millis(300);
/// In a longer line, marks would cost much time and say little.
const MARKED_BYTES: usize = 500;
/// How many added lines are tried for each removed one, and how like it one must be.
const LOOKAHEAD: usize = 6;
const ALIKE_PERCENT: usize = 40;

/// A line's text, each piece with whether it is among the words that changed.
type Pieces = Vec<(String, bool)>;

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

/// The lines that show how `old` becomes `new`.
pub fn lines(old: &str, new: &str, texts: Texts) -> Vec<DiffLine> {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    let diff = TextDiff::configure().timeout(TIMEOUT).diff_slices(&old, &new);
    let groups = if texts == Texts::Files { diff.grouped_ops(CONTEXT_LINES) } else { vec![diff.ops().to_vec()] };
    let is_crlf = is_all_crlf(old.iter().chain(&new).filter_map(|line| line.strip_suffix('\n')));
    let mut builder = LineBuilder { lines: Vec::new(), next_numbers: None, is_crlf };
    for group in groups {
        if !builder.lines.is_empty() {
            builder.lines.push(gap(""));
        }
        for (tag, old_range, new_range) in group.iter().map(DiffOp::as_tag_tuple) {
            if texts != Texts::Excerpts {
                builder.next_numbers = Some(Sides { old: old_range.start + 1, new: new_range.start + 1 });
            }
            if tag == DiffTag::Equal {
                for line in &new[new_range] {
                    builder.push(LineKind::Same, unmarked(line));
                }
            } else {
                builder.push_change(&old[old_range], &new[new_range]);
            }
        }
    }
    builder.lines
}

/// The line that stands for unchanged lines which are left out.
pub fn gap(caption: &str) -> DiffLine {
    DiffLine { kind: LineKind::Gap, number: None, old: None, pieces: unmarked(caption) }
}

pub(super) fn of_hunk(hunk: &Hunk<'_>, is_crlf: bool) -> Vec<DiffLine> {
    let mut builder = LineBuilder { lines: Vec::new(), next_numbers: hunk.starts, is_crlf };
    for run in hunk.lines.chunk_by(|line, next| are_one_change(line, next)) {
        let first = run[0];
        match first.chars().next() {
            Some('-' | '+') => builder.push_change(&with_sign(run, '-'), &with_sign(run, '+')),
            Some('\\') => builder.push(LineKind::Remark, Vec::new()),
            _ => builder.push(LineKind::Same, unmarked(first.get(1..).unwrap_or_default())),
        }
    }
    builder.lines
}

/// A change is some removed lines, and then some added ones.
fn are_one_change(line: &str, next: &str) -> bool {
    (line.starts_with('-') && next.starts_with(['-', '+'])) || (line.starts_with('+') && next.starts_with('+'))
}

/// The lines that have this sign, without it.
fn with_sign<'text>(lines: &[&'text str], sign: char) -> Vec<&'text str> {
    lines.iter().filter_map(|line| line.strip_prefix(sign)).collect()
}

/// Where every line ends in CRLF that is the file's way. Only a mixture is worth seeing.
pub(super) fn is_all_crlf<'text>(lines: impl Iterator<Item = &'text str>) -> bool {
    let mut lines = lines.peekable();
    lines.peek().is_some() && lines.all(|line| line.ends_with('\r'))
}

/// Builds lines in order, and numbers them.
struct LineBuilder {
    lines: Vec<DiffLine>,
    /// None if the lines have no numbers.
    next_numbers: Option<Sides>,
    is_crlf: bool,
}

impl LineBuilder {
    fn push(&mut self, kind: LineKind, mut pieces: Pieces) {
        pieces.retain(|(text, _)| !text.is_empty());
        strip_ending(&mut pieces, '\n');
        if self.is_crlf {
            strip_ending(&mut pieces, '\r');
        }
        let mut line = DiffLine { kind, number: None, old: None, pieces };
        if let Some(next) = &mut self.next_numbers {
            match kind {
                LineKind::Same => {
                    line.number = Some(next.new);
                    line.old = Some(next.old);
                    next.new += 1;
                    next.old += 1;
                }
                LineKind::Added => {
                    line.number = Some(next.new);
                    next.new += 1;
                }
                LineKind::Removed => {
                    line.number = Some(next.old);
                    next.old += 1;
                }
                LineKind::Gap | LineKind::Remark => {}
            }
        }
        self.lines.push(line);
    }

    /// Each removed line is compared with the added one that is most like it, keeping their order.
    fn push_change(&mut self, old: &[&str], new: &[&str]) {
        let mut added: Vec<Pieces> = new.iter().map(|line| unmarked(line)).collect();
        let mut first_unpaired = 0;
        for line in old {
            let mut removed = unmarked(line);
            if let Some(offset) = most_alike(line, &new[first_unpaired..]) {
                let paired = first_unpaired + offset;
                let marked = mark_changed_words(line, new[paired]);
                removed = marked.old;
                added[paired] = marked.new;
                first_unpaired = paired + 1;
            }
            self.push(LineKind::Removed, removed);
        }
        for pieces in added {
            self.push(LineKind::Added, pieces);
        }
    }
}

fn unmarked(line: &str) -> Pieces {
    vec![(line.to_owned(), false)]
}

fn strip_ending(pieces: &mut Pieces, ending: char) {
    if let Some((text, _)) = pieces.last_mut()
        && text.ends_with(ending)
    {
        text.pop();
        if text.is_empty() {
            pieces.pop();
        }
    }
}

/// The index of the candidate that is most like `line`, if one of the first few is like enough. The earlier wins a tie.
fn most_alike(line: &str, candidates: &[&str]) -> Option<usize> {
    if line.len() > MARKED_BYTES {
        return None;
    }
    let line_words = words(line);
    let mut best = None;
    let mut needed = ALIKE_PERCENT;
    for (index, candidate) in
        candidates.iter().enumerate().take(LOOKAHEAD).filter(|(_, text)| text.len() <= MARKED_BYTES)
    {
        let percent = likeness(&line_words, &words(candidate));
        if percent >= needed {
            best = Some(index);
            needed = percent + 1;
        }
    }
    best
}

/// Runs of letters and digits, runs of blanks, and every other character by itself, Chinese ones included.
fn words(line: &str) -> Vec<&str> {
    let is_blank = |letter: char| matches!(letter, ' ' | '\t');
    let is_in_word = |letter: char| letter == '_' || (letter.is_alphanumeric() && letter < '\u{2e80}');
    let mut words = Vec::new();
    let mut rest = line.strip_suffix('\n').unwrap_or(line);
    while let Some(first) = rest.chars().next() {
        let after = if is_blank(first) {
            rest.trim_start_matches(is_blank)
        } else if is_in_word(first) {
            rest.trim_start_matches(is_in_word)
        } else {
            &rest[first.len_utf8()..]
        };
        words.push(&rest[..rest.len() - after.len()]);
        rest = after;
    }
    words
}

/// The share of two lines, in percent, that is words which both have.
fn likeness(one: &[&str], other: &[&str]) -> usize {
    let shared = bytes_also_in(one, other) + bytes_also_in(other, one);
    let all: usize = one.iter().chain(other).map(|word| word.trim().len()).sum();
    100 * shared / all.max(1)
}

fn bytes_also_in(words: &[&str], others: &[&str]) -> usize {
    words.iter().filter(|word| others.contains(word)).map(|word| word.trim().len()).sum()
}

#[derive(Default)]
struct MarkedPair {
    old: Pieces,
    new: Pieces,
}

fn mark_changed_words(old: &str, new: &str) -> MarkedPair {
    let old = words(old);
    let new = words(new);
    let mut pair = MarkedPair::default();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let is_changed = operation.tag() != DiffTag::Equal;
        pair.old.push((old[operation.old_range()].concat(), is_changed));
        pair.new.push((new[operation.new_range()].concat(), is_changed));
    }
    pair
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_has_its_context_its_numbers_and_its_changed_word() {
        let old = (1..=20).map(|line| format!("let v{line} = old;\r\n")).collect::<String>();
        let lines = lines(&old, &old.replace("v10 = old", "v10 = new"), Texts::Files);
        assert_eq!(lines.iter().map(|line| line.number.unwrap()).collect::<Vec<_>>(), [7, 8, 9, 10, 10, 11, 12, 13]);
        assert_eq!(
            (lines[4].kind, &lines[4].pieces),
            (
                LineKind::Added,
                &vec![("let v10 = ".to_owned(), false), ("new".to_owned(), true), (";".to_owned(), false)]
            )
        );
    }
}
