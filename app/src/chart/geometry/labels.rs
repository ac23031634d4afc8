//! Fits a label into the room that it has.

use shared::reveal::one_line;

/// No label has room for more characters, so no more are measured.
const MOST_CHARACTERS: usize = 120;

/// The width of a text.
type Measure<'a> = &'a dyn Fn(&str) -> f64;

/// A label is made again at most so often, with as much as fits around where it differs.
const ROUNDS: usize = 4;
const CONTEXTS: [usize; 6] = [16, 11, 7, 5, 3, 1];

pub fn tidy(label: &str) -> String {
    one_line(label.trim(), MOST_CHARACTERS)
}

/// Each text as `fit` makes it. Those that would then read the same give up what they share, or else are left empty.
pub fn fit_all(texts: &[String], fit: &dyn Fn(&str) -> String) -> Vec<String> {
    let mut shown: Vec<String> = texts.iter().map(|text| fit(&tidy(text))).collect();
    let is_uncut = |text: &String| fit(text).matches('…').count() == text.matches('…').count();
    for rounds_left in (0..ROUNDS).rev() {
        let mut order: Vec<usize> = (0..texts.len()).filter(|index| !shown[*index].is_empty()).collect();
        order.sort_unstable_by_key(|index| &shown[*index]);
        let alike = order.chunk_by(|one, other| shown[*one] == shown[*other]);
        let alike: Vec<&[usize]> =
            alike.filter(|group| group.iter().any(|index| texts[*index] != texts[group[0]])).collect();
        for group in alike {
            let whole: Vec<&str> = group.iter().map(|index| texts[*index].as_str()).collect();
            let roomiest =
                CONTEXTS.iter().map(|context| differences(&whole, *context)).find(|texts| texts.iter().all(is_uncut));
            for (index, difference) in group.iter().zip(roomiest.unwrap_or_else(|| differences(&whole, 0))) {
                shown[*index] = if rounds_left > 0 { fit(&difference) } else { String::new() };
            }
        }
    }
    shown
}

/// For a legend or a tooltip, in which each has room for so many characters. One that cannot be told apart stays whole.
pub fn short_names(names: &[String], room: usize) -> Vec<String> {
    let measure = |text: &str| text.chars().map(|letter| if letter < '\u{2e80}' { 1.0 } else { 2.0 }).sum();
    let short = fit_all(names, &|name| shorten(name, room as f64, &measure));
    short.into_iter().zip(names).map(|(short, name)| if short.is_empty() { name.clone() } else { short }).collect()
}

/// Each text without the start and the end that all have, but for so many characters of those.
fn differences(texts: &[&str], context: usize) -> Vec<String> {
    let letters: Vec<Vec<char>> = texts.iter().map(|text| text.chars().collect()).collect();
    let (first, shortest) = (&letters[0], letters.iter().map(Vec::len).min().unwrap_or(0));
    let start = (0..shortest).take_while(|at| letters.iter().all(|text| text[*at] == first[*at])).count();
    let ends_alike = |back: &usize| letters.iter().all(|text| text[text.len() - back] == first[first.len() - back]);
    let end = (1..=shortest - start).take_while(ends_alike).count();
    let [start, end] = [start, end].map(|shared| shared.saturating_sub(context));
    let ellipsis = |count: usize| if count > 0 { "…" } else { "" };
    let difference = |text: &Vec<char>| {
        tidy(&format!("{}{}{}", ellipsis(start), String::from_iter(&text[start..text.len() - end]), ellipsis(end)))
    };
    letters.iter().map(difference).collect()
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
pub fn wrap(text: &str, room: f64, measure: Measure<'_>) -> String {
    if measure(text) <= room {
        return text.to_owned();
    }
    let start = start_that_fits(text, "", room, measure);
    let after_last_word = start.rfind([' ', '/', '-', '_']).map(|index| index + 1);
    // A break in the first third would waste most of the line.
    let break_at = after_last_word.filter(|index| index * 3 > start.len()).unwrap_or(start.len());
    let (first, rest) = text.split_at(break_at);
    format!("{}\n{}", first.trim_end(), shorten(rest.trim_start(), room, measure))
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
