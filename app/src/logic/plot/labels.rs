//! Fits a label into the room that it has.

use shared::reveal::one_line;

/// No label has room for more, so no more is measured.
const LONGEST: usize = 120;

pub fn tidy(label: &str) -> String {
    one_line(label.trim(), LONGEST)
}

/// The longest start of `text` that fits when `suffix` follows it.
fn start_that_fits<'text>(text: &'text str, suffix: &str, room: f64, measure: &dyn Fn(&str) -> f64) -> &'text str {
    let ends: Vec<usize> = text.char_indices().map(|(at, letter)| at + letter.len_utf8()).collect();
    let fitting = ends.partition_point(|end| measure(&format!("{}{suffix}", &text[..*end])) <= room);
    &text[..fitting.checked_sub(1).map_or(0, |last| ends[last])]
}

/// `text`, or its two ends around an ellipsis, or nothing. Labels often differ only at their ends.
pub fn shorten(text: &str, room: f64, measure: &dyn Fn(&str) -> f64) -> String {
    if measure(text) <= room {
        return text.to_owned();
    }
    let end = text.char_indices().rev().map(|(at, _)| &text[at..]).take_while(|end| measure(end) <= room * 0.5).last();
    let end = format!("…{}", end.unwrap_or_default().trim_start());
    match start_that_fits(text, &end, room, measure).trim_end() {
        "" => String::new(),
        start => format!("{start}{end}"),
    }
}

/// `text` on one line or two. It breaks after a space or a slash where there is one, as CJK text has not.
pub fn wrap(text: &str, room: f64, measure: &dyn Fn(&str) -> f64) -> Vec<String> {
    if measure(text) <= room {
        return vec![text.to_owned()];
    }
    let start = start_that_fits(text, "", room, measure);
    let after_word = start.rfind([' ', '/', '-', '_']).map(|at| at + 1).filter(|at| at * 3 > start.len());
    let (first, rest) = text.split_at(after_word.unwrap_or(start.len()));
    vec![first.trim_end().to_owned(), shorten(rest.trim_start(), room, measure)]
}
