//! Quotes that are part of a cell's text, as in `"Weird" Al`. The reader would drop them, or run on past the cell.

use std::borrow::Cow;
use std::ops::Range;

pub(super) struct Requoted<'text> {
    pub(super) text: Cow<'text, str>,
    /// No cell has a line break, so any line starts a row.
    pub(super) has_a_row_a_line: bool,
}

/// A cell that starts with a quote.
struct Opened {
    /// With the spaces before it.
    start: usize,
    cell: Range<usize>,
    is_closed: bool,
}

/// The text with each such cell put in quotes of its own. Lines keep their numbers.
pub(super) fn requote(text: &str, separator: u8) -> Result<Requoted<'_>, String> {
    let are_all_text = separator == b'\t' && !is_written_with_quotes(text);
    let (mut requoted, mut copied, mut has_a_row_a_line) = (String::new(), 0, true);
    let mut at = 0;
    while let Some(Opened { start, mut cell, is_closed }) = next_opened(text, at, separator) {
        let has_line_break = text[cell.clone()].contains(['\n', '\r']);
        if is_closed && !are_all_text {
            has_a_row_a_line &= !has_line_break;
            if start < cell.start {
                requoted += &text[copied..start];
                copied = cell.start;
            }
        } else if separator != b'\t' && (has_line_break || !text[cell.start + 1..cell.end].contains('"')) {
            return Err(format!(
                "a quote that opens on line {} is never closed",
                text[..start].matches('\n').count() + 1
            ));
        } else {
            if separator == b'\t' {
                cell.end = end_of_cell(text, cell.start, separator);
            }
            requoted += &format!("{}\"{}\"", &text[copied..start], text[cell.clone()].replace('"', "\"\""));
            copied = cell.end;
        }
        at = cell.end;
    }
    Ok(Requoted { text: if copied == 0 { text.into() } else { (requoted + &text[copied..]).into() }, has_a_row_a_line })
}

/// Most programs write tab-separated cells as they are. One that uses quotes puts them around all text, or only around
/// what needs them, and closes each.
fn is_written_with_quotes(text: &str) -> bool {
    let (mut at, mut count, mut is_needed) = (0, 0, text.starts_with('"'));
    while let Some(Opened { cell, is_closed, .. }) = next_opened(text, at, b'\t') {
        if !is_closed {
            return false;
        }
        is_needed |= cell.len() == 2 || text[cell.start + 1..cell.end - 1].contains(['\t', '\n', '\r', '"', ',', ';']);
        (at, count) = (cell.end, count + 1);
    }
    is_needed || (count > 0 && count >= text.trim().lines().count())
}

fn end_of_cell(text: &str, from: usize, separator: u8) -> usize {
    memchr::memchr3(separator, b'\n', b'\r', &text.as_bytes()[from..]).map_or(text.len(), |length| from + length)
}

fn next_opened(text: &str, from: usize, separator: u8) -> Option<Opened> {
    let bytes = text.as_bytes();
    let is_padding = |byte: &&u8| **byte == b' ' && separator != b' ';
    let cell_start = |open: usize| {
        let start = open - bytes[..open].iter().rev().take_while(is_padding).count();
        (start == 0 || [separator, b'\n', b'\r'].contains(&bytes[start - 1])).then_some((start, open))
    };
    let (start, open) = memchr::memchr_iter(b'"', &bytes[from..]).find_map(|length| cell_start(from + length))?;
    let mut end = open + 1;
    loop {
        let Some(length) = memchr::memchr(b'"', &bytes[end..]) else {
            return Some(Opened { start, cell: open..text.len(), is_closed: false });
        };
        end += length + 1;
        if bytes.get(end) != Some(&b'"') {
            break;
        }
        end += 1;
    }
    let cell_end = end_of_cell(text, end, separator);
    let is_closed = text[end..cell_end].trim_matches([' ', '\0']).is_empty();
    Some(Opened { start, cell: open..if is_closed { end } else { cell_end }, is_closed })
}
