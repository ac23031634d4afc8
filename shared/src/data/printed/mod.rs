//! Tables that were printed to be looked at, as CSV. No program states these layouts, so they are told by their look.

mod aligned;
mod bordered;
mod log;

use unicode_width::UnicodeWidthChar;

use super::size::check_rows;
pub(super) use log::is_log;

/// The lines by which a layout is judged, and the most bytes of them.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;

pub(super) struct Printed {
    pub(super) csv: String,
    /// A rule under the first row has shown that it names the columns.
    pub(super) has_header: bool,
}

/// None if the text is no such table.
pub(super) fn to_csv(text: &str, notes: &mut Vec<String>) -> Result<Option<Printed>, String> {
    let sample = sample(text);
    let read = if bordered::is_it(&sample) {
        bordered::read
    } else if aligned::is_it(&sample) {
        aligned::read
    } else {
        return Ok(None);
    };
    // A bordered table may have a rule under each row.
    check_rows((memchr::memchr_iter(b'\n', text.as_bytes()).count() / 2).saturating_sub(SAMPLE_LINES))?;
    let lines: Vec<&str> = text.lines().collect();
    let mut rows = Rows(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()));
    let Some(has_header) = read(&lines, &mut rows, notes) else { return Ok(None) };
    let csv = String::from_utf8(rows.0.into_inner().unwrap_or_default()).unwrap_or_default();
    Ok(Some(Printed { csv, has_header }))
}

fn sample(text: &str) -> Vec<&str> {
    text[..text.floor_char_boundary(SAMPLE_BYTES)].lines().take(SAMPLE_LINES).collect()
}

struct Rows(csv::Writer<Vec<u8>>);

impl Rows {
    fn add(&mut self, cells: &[impl AsRef<str>]) {
        // Writing to memory does not fail.
        let _ = self.0.write_record(cells.iter().map(|cell| cell.as_ref().trim()));
    }
}

/// Each character's byte, and its place on a terminal.
fn places(line: &str) -> impl Iterator<Item = (usize, char, usize)> {
    line.char_indices().scan(0, |next, (byte, letter)| {
        let place = *next;
        *next += letter.width().unwrap_or(1);
        Some((byte, letter, place))
    })
}

/// The pieces of a line that is cut at these places on a terminal.
fn cut<'line>(line: &'line str, cuts: &[usize]) -> Vec<&'line str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (byte, _, place) in places(line) {
        if cuts.get(pieces.len()).is_some_and(|cut| place >= *cut) {
            pieces.push(&line[start..byte]);
            start = byte;
        }
    }
    pieces.push(&line[start..]);
    pieces.resize(cuts.len() + 1, "");
    pieces
}

/// Such as `(2 rows)`, which a database prints below its table.
fn is_row_count(line: &str) -> bool {
    let mut words = line.trim().trim_start_matches('(').split(' ');
    words.next().is_some_and(|count| count.parse::<u64>().is_ok())
        && words.next().is_some_and(|word| ["row)", "rows)"].contains(&word) || line.contains(" in set"))
}
