//! Which words differ between a removed line and the added one that is most like it.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// In a longer line, marks would cost much time and say little.
const MARKED_BYTES: usize = 500;
/// How many added lines are tried for each removed one, and how like it one must be.
const LOOKAHEAD: usize = 6;
const ALIKE_PERCENT: usize = 40;

/// The bytes of a line that have changed, in order.
pub(super) type Marks = Vec<Range<usize>>;

/// The marks of each removed line, and then of each added one. Lines are paired in their order.
pub(super) fn marks(removed: &[&str], added: &[&str]) -> Vec<Marks> {
    let mut marks = vec![Marks::new(); removed.len() + added.len()];
    let mut first_unpaired = 0;
    for (index, line) in removed.iter().enumerate() {
        let Some(offset) = most_alike(line, &added[first_unpaired..]) else { continue };
        let paired = first_unpaired + offset;
        let (old, new) = (words(line), words(added[paired]));
        for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            if operation.tag() != DiffTag::Equal {
                marks[index].extend(bytes_of(&old, operation.old_range()));
                marks[removed.len() + paired].extend(bytes_of(&new, operation.new_range()));
            }
        }
        first_unpaired = paired + 1;
    }
    marks
}

/// None if they are no words at all.
fn bytes_of(words: &[&str], some: Range<usize>) -> Option<Range<usize>> {
    let start_of = |index: usize| words[..index].iter().map(|word| word.len()).sum();
    (!some.is_empty()).then(|| start_of(some.start)..start_of(some.end))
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
