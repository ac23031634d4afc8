//! Which words differ between a removed line and the added one that is most like it.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// A noncharacter. In mended Markdown, a formula is one word with this at each end.
pub(super) const FORMULA_EDGE: char = '\u{fdd1}';

/// In a longer line, marks would cost much time and say little.
const MARKED_BYTES: usize = 500;
/// How many added lines are tried for each removed one, and how like it one must be.
const LOOKAHEAD: usize = 6;
const ALIKE_PERCENT: usize = 40;

/// The bytes of a line that have changed, in order.
pub(super) type Marks = Vec<Range<usize>>;

/// The marks of each removed line, and then of each added one.
pub(super) fn marks(removed: &[&str], added: &[&str]) -> Vec<Marks> {
    let mut marks = vec![Marks::new(); removed.len() + added.len()];
    for (old, new) in pairs(removed, added, MARKED_BYTES) {
        for (gone, come) in changes(removed[old], added[new]) {
            marks[old].extend(Some(gone).filter(|bytes| !bytes.is_empty()));
            marks[removed.len() + new].extend(Some(come).filter(|bytes| !bytes.is_empty()));
        }
    }
    marks
}

/// The indexes of the lines that are alike, and have at most so many bytes. They are paired in their order.
pub(super) fn pairs(removed: &[&str], added: &[&str], most_bytes: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut first_unpaired = 0;
    for (index, line) in removed.iter().enumerate() {
        if let Some(offset) = most_alike(line, &added[first_unpaired..], most_bytes) {
            pairs.push((index, first_unpaired + offset));
            first_unpaired += offset + 1;
        }
    }
    pairs
}

/// The bytes of `old` that have gone, each with those of `new` that have come in their place.
fn changes(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (old, new) = (words(old), words(new));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changed = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    changed.map(|operation| (bytes_of(&old, operation.old_range()), bytes_of(&new, operation.new_range()))).collect()
}

/// As `changes`, for prose: those with only blanks between them are one.
pub(super) fn phrases(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let mut phrases: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for (gone, come) in changes(old, new) {
        match phrases.last_mut() {
            Some((all_gone, all_come))
                if new.get(all_come.end..come.start).is_some_and(|between| between.trim().is_empty()) =>
            {
                all_gone.end = gone.end.max(all_gone.end);
                all_come.end = come.end;
            }
            _ => phrases.push((gone, come)),
        }
    }
    phrases
}

fn bytes_of(words: &[&str], some: Range<usize>) -> Range<usize> {
    let start_of = |index: usize| words[..index].iter().map(|word| word.len()).sum();
    start_of(some.start)..start_of(some.end)
}

/// The index of the candidate that is most like `line`, if one of the first few is like enough. The earlier wins a tie.
pub(super) fn most_alike(line: &str, candidates: &[&str], most_bytes: usize) -> Option<usize> {
    if line.len() > most_bytes {
        return None;
    }
    let line_words = words(line);
    let mut best = None;
    let mut needed = ALIKE_PERCENT;
    for (index, candidate) in candidates.iter().enumerate().take(LOOKAHEAD).filter(|(_, text)| text.len() <= most_bytes)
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
    let is_in_word =
        |letter: char| matches!(letter, '_' | FORMULA_EDGE) || (letter.is_alphanumeric() && letter < '\u{2e80}');
    let mut words = Vec::new();
    let mut rest = line;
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
