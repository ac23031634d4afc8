//! Fits a label into the room that it has.

use shared::reveal::one_line;

/// No label has room for more characters, so no more are measured.
const MOST_CHARACTERS: usize = 120;

/// The width of a text.
type Measure<'a> = &'a dyn Fn(&str) -> f64;

pub fn tidy(label: &str) -> String {
    one_line(label.trim(), MOST_CHARACTERS)
}

/// `text`, or its two ends around an ellipsis, or nothing. Labels often differ only at their ends.
pub fn shorten(text: &str, room: f64, measure: Measure<'_>) -> String {
    if measure(text) <= room {
        return text.to_owned();
    }
    let end = format!("…{}", end_that_fits(text, room * 0.5, measure).trim_start());
    match start_that_fits(text, &end, room, measure).trim_end() {
        "" => String::new(),
        start => format!("{start}{end}"),
    }
}

/// `text` on one line or two. It breaks after a space or a slash where there is one, as CJK text has not.
pub fn wrap(text: &str, room: f64, measure: Measure<'_>) -> Vec<String> {
    if measure(text) <= room {
        return vec![text.to_owned()];
    }
    let start = start_that_fits(text, "", room, measure);
    let after_last_word = start.rfind([' ', '/', '-', '_']).map(|index| index + 1);
    // A break in the first third would waste most of the line.
    let break_at = after_last_word.filter(|index| index * 3 > start.len()).unwrap_or(start.len());
    let (first, rest) = text.split_at(break_at);
    vec![first.trim_end().to_owned(), shorten(rest.trim_start(), room, measure)]
}

/// The longest start of `text` that fits when `suffix` follows it.
fn start_that_fits<'text>(text: &'text str, suffix: &str, room: f64, measure: Measure<'_>) -> &'text str {
    let starts: Vec<&str> = text.char_indices().map(|(index, letter)| &text[..index + letter.len_utf8()]).collect();
    let fitting = starts.partition_point(|start| measure(&format!("{start}{suffix}")) <= room);
    starts[..fitting].last().copied().unwrap_or_default()
}

fn end_that_fits<'text>(text: &'text str, room: f64, measure: Measure<'_>) -> &'text str {
    let ends = text.char_indices().rev().map(|(index, _)| &text[index..]);
    ends.take_while(|end| measure(end) <= room).last().unwrap_or_default()
}
