//! From printed lines to rows.

use unicode_width::UnicodeWidthChar;

/// The lines by which a layout is judged, and the most bytes of them.
pub(super) const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;

pub(super) fn sample(text: &str) -> Vec<&str> {
    text[..text.floor_char_boundary(SAMPLE_BYTES)].lines().take(SAMPLE_LINES).collect()
}

pub(super) struct Rows(csv::Writer<Vec<u8>>);

impl Rows {
    pub(super) fn new() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()))
    }

    pub(super) fn into_csv(self) -> String {
        String::from_utf8(self.0.into_inner().unwrap_or_default()).unwrap_or_default()
    }

    pub(super) fn add(&mut self, cells: &[impl AsRef<str>]) {
        // Writing to memory does not fail.
        let _ = self.0.write_record(cells.iter().map(|cell| cell.as_ref().trim()));
    }
}

/// Each character's byte, and its place on a terminal.
pub(super) fn places(line: &str) -> impl Iterator<Item = (usize, char, usize)> {
    line.char_indices().scan(0, |next, (byte, letter)| {
        let place = *next;
        *next += letter.width().unwrap_or(1);
        Some((byte, letter, place))
    })
}

/// The pieces of a line that is cut at these places on a terminal.
pub(super) fn cut<'line>(line: &'line str, cuts: &[usize]) -> Vec<&'line str> {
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
pub(super) fn is_row_count(line: &str) -> bool {
    let mut words = line.trim().trim_start_matches('(').split(' ');
    words.next().is_some_and(|count| count.parse::<u64>().is_ok())
        && words.next().is_some_and(|word| ["row)", "rows)"].contains(&word) || line.contains(" in set"))
}
