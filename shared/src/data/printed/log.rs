//! Tells a log from a table. Its lines hold commas and spaces too, and would be cut into columns that mean nothing.

use crate::data::kind::is_value;

const LEVELS: [&str; 9] = ["TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL"];
/// A line with so many words, and nothing else that parts them, is a sentence.
const SENTENCE_WORDS: usize = 4;

/// With `is_one_column`, nothing has been found that parts its lines alike, and less will do.
pub(in crate::data) fn is_log(text: &str, is_one_column: bool) -> bool {
    let lines = super::lines::sample(text);
    // A stack trace is indented below its entry.
    let mut entries: Vec<&str> =
        lines.iter().copied().filter(|line| line.starts_with(|first: char| !first.is_whitespace())).collect();
    if is_one_column || entries.is_empty() {
        entries = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    }
    let Some(first) = entries.first() else { return false };
    let mostly = |holds: &dyn Fn(&str) -> bool| entries.iter().filter(|line| holds(line)).count() * 2 > entries.len();
    if !is_one_column {
        return is_entry(first) && mostly(&is_entry);
    }
    let words = |line: &str| line.split_whitespace().count();
    let starts_alike = entries.get(1).is_some_and(|next| next.split(' ').next() == first.split(' ').next());
    let is_no_heading = words(first) >= SENTENCE_WORDS || (words(first) > 1 && starts_alike);
    is_no_heading && mostly(&|line| words(line) > 2 && !is_value(line)) && !first.ends_with(['?', '？'])
}

/// It has a time or a level near its start, and then words, before anything that could part cells.
fn is_entry(line: &str) -> bool {
    let parts_cells = |(byte, letter): &(usize, char)| match letter {
        '\t' | ';' | '|' => true,
        // As in `12:00:05,123 INFO`.
        ',' => !line
            .get(byte + 1..byte + 5)
            .is_some_and(|after| after.starts_with(char::is_numeric) && after.ends_with([' ', ']'])),
        _ => false,
    };
    let start = &line[..line.char_indices().find(parts_cells).map_or(line.len(), |(byte, _)| byte)];
    let is_clock = |word: &str| {
        word.as_bytes().windows(7).any(|part| matches!(part, [b'0'..=b'9', b':', b'0'..=b'9', _, b':', b'0'..=b'9', _]))
    };
    let is_level = |word: &str| word.split(['[', ']', ':', '=']).any(|part| LEVELS.contains(&part));
    let words: Vec<&str> = start.split_whitespace().collect();
    let Some(mark) = words.iter().take(5).position(|word| is_clock(word) || is_level(word)) else { return false };
    !is_value(start)
        && words[mark + 1..].iter().any(|word| word.chars().filter(|letter| letter.is_alphabetic()).count() > 1)
}
