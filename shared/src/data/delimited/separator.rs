//! Which character separates a file's cells.

use super::sample::{count_of_width, sample, usual_width};
use crate::data::kind::is_value;

/// Of two that fit equally well, the later is taken. A comma is also found inside numbers and text, so it is first.
const CANDIDATES: [u8; 4] = *b",|;\t";
const SAMPLE_BYTES: usize = 1 << 20;

/// The separator in a first line such as `sep=;`, which is Excel's own way of naming it.
pub(super) fn declared(text: &str) -> Option<&str> {
    let first_line = text.lines().next()?;
    first_line.trim_matches('"').strip_prefix("sep=").filter(|separator| separator.len() == 1)
}

pub(super) fn parse(name: &str) -> Result<u8, String> {
    match name.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(*byte),
        _ => Err("the separator must be one ASCII character, or \"tab\"".to_owned()),
    }
}

/// How well a separator splits the sample. Greater is better, and an earlier field counts for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    splits_most_rows: bool,
    rows_split: usize,
    leaves_no_stray_quote: bool,
    rows_of_usual_width: usize,
}

/// The separator that splits the rows most evenly.
pub(super) fn guess(text: &str, skipped_lines: usize) -> u8 {
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let fits = CANDIDATES.map(|separator| (separator, fit(text, separator, skipped_lines)));
    let best = match fits.into_iter().max_by(|(_, one), (_, other)| one.cmp(other)) {
        Some((separator, fit)) if fit.splits_most_rows => separator,
        _ => b',',
    };
    // Any other separator keeps such a column whole.
    if best == b',' && is_one_column_of_numbers(text, skipped_lines) { b'\t' } else { best }
}

fn fit(text: &str, separator: u8, skipped_lines: usize) -> Fit {
    let rows = sample(text, separator, skipped_lines);
    let rows_split = rows.iter().filter(|row| row.cells.len() > 1).count();
    Fit {
        splits_most_rows: rows_split * 2 > rows.len(),
        rows_split,
        leaves_no_stray_quote: !rows.iter().flat_map(|row| &row.cells).any(|cell| cell.ends_with('"')),
        rows_of_usual_width: count_of_width(&rows, usual_width(&rows)),
    }
}

/// Whether any commas are decimal commas, under a header that has none.
fn is_one_column_of_numbers(text: &str, skipped_lines: usize) -> bool {
    let rows = sample(text, b',', skipped_lines);
    let Some((header, rest)) = rows.split_first() else { return false };
    header.cells.len() == 1 && rest.iter().all(|row| row.cells.len() <= 2 && is_value(&row.cells.join(",")))
}
