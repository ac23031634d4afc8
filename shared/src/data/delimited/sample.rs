//! A file's records with their line numbers, and the first of them as a sample.

use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::limits;

/// The rows by which a file's layout is judged.
pub(super) const SAMPLE_ROWS: usize = 60;

pub(super) struct Row {
    /// From 1.
    pub(super) line: usize,
    /// Trimmed, and without the empty ones at the end. There is at least one.
    pub(super) cells: Vec<String>,
    pub(super) follows_blank_line: bool,
    /// Its cells, the empty ones too.
    pub(super) fields: usize,
    /// The byte at which it starts.
    pub(super) start: usize,
}

/// Reads no further into a row than its limit, since each cell costs more memory than its text.
pub(super) struct Records<'text>(Reader<Take<&'text [u8]>>);

impl<'text> Records<'text> {
    pub(super) fn new(text: &'text str, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        Self(builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes().take(0)))
    }

    /// Returns whether there was another. `lines_above` are those of the file before this text.
    pub(super) fn read(&mut self, record: &mut StringRecord, lines_above: usize) -> Result<bool, String> {
        let line = self.0.position().line() + lines_above as u64;
        self.0.get_mut().set_limit(limits::ROW_BYTES);
        let read = self.0.read_record(record);
        if self.0.get_ref().limit() == 0 {
            let most = limits::ROW_BYTES >> 20;
            return Err(format!(
                "the row at line {line} is over {most} MiB; check its quotes and the file's line ends"
            ));
        }
        read.map_err(|error| error.to_string())
    }
}

/// How many cells a record has, without the empty ones at its end.
pub(super) fn width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.trim_end().is_empty()).count()
}

/// The byte at which a record starts. The reader's own position is that of any empty lines before it.
pub(super) fn start_of(record: &StringRecord, text: &str) -> usize {
    let position = record.position().map_or(0, |position| position.byte() as usize);
    text.len() - text[position..].trim_start_matches(['\r', '\n']).len()
}

/// Finds the lines of records that come in order, and reads the text only once for all of them.
#[derive(Default)]
pub(super) struct LineCounter {
    counted_bytes: usize,
    line_feeds: usize,
    carriage_returns: usize,
}

impl LineCounter {
    pub(super) fn line_of(&mut self, record: &StringRecord, text: &str) -> usize {
        let start = start_of(record, text);
        let passed = &text[self.counted_bytes..start];
        self.counted_bytes = start;
        self.line_feeds += passed.matches('\n').count();
        self.carriage_returns += passed.matches('\r').count();
        self.line_feeds.max(self.carriage_returns) + 1
    }
}

/// The first rows that are not empty, after `skipped_lines`.
pub(super) fn sample(text: &str, separator: u8, skipped_lines: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut lines = LineCounter::default();
    let mut next_line = 1;
    let (mut records, mut record) = (Records::new(text, separator), StringRecord::new());
    while records.read(&mut record, 0) == Ok(true) {
        // One cell more than a table may have is enough to refuse it.
        let width = width(&record).min(limits::DATA_COLUMNS + 1);
        if width == 0 {
            continue;
        }
        let line = lines.line_of(&record, text);
        if line > skipped_lines {
            let cells = record.iter().take(width).map(|cell| cell.trim().to_owned()).collect();
            rows.push(Row {
                line,
                cells,
                follows_blank_line: line > next_line,
                fields: record.len(),
                start: start_of(&record, text),
            });
        }
        next_line = line + 1 + record.as_slice().matches('\n').count();
        if rows.len() == SAMPLE_ROWS {
            break;
        }
    }
    rows
}

pub(super) fn count_of_width(rows: &[Row], width: usize) -> usize {
    rows.iter().filter(|row| row.cells.len() == width).count()
}

/// The width that most rows have. Of two that are as common, it is the greater.
pub(super) fn usual_width(rows: &[Row]) -> usize {
    let widths = rows.iter().map(|row| row.cells.len());
    widths.max_by_key(|width| (count_of_width(rows, *width), *width)).unwrap_or(0)
}
