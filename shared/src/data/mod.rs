//! Data files: read as people save them, kept in the host, and given to the page a little at a time.
//!
//! A cell is kept as it was written. What is skipped or assumed on the way is told in a note, and what has two
//! meanings is an error that names the option which settles it.

mod choice;
mod date;
mod delimited;
mod figure;
mod json;
mod kind;
mod number;
mod query;
mod reduce;
#[cfg(test)]
mod tests;
mod ticks;
mod view;

use std::borrow::Cow;
use std::sync::Mutex;

use encoding_rs::{Encoding, UTF_8};
use serde_json::{Value, json};

pub use self::choice::Fault;
pub use self::figure::Figure;
use self::kind::Kind;
pub use self::query::{Data, Pointing, Query};
use crate::limits;
use crate::node::Source;

/// The cells of one column, end to end, which costs four bytes a cell beyond the text.
#[derive(Debug, Default)]
struct Column {
    name: String,
    text: String,
    ends: Vec<u32>,
    kind: Kind,
}

#[derive(Debug, Default)]
pub struct Frame {
    columns: Vec<Column>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    /// The last order that a table asked for.
    order: Mutex<Option<view::Order>>,
}

impl Column {
    fn named(name: &str) -> Self {
        Self { name: name.trim().to_owned(), ..Self::default() }
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell.trim_end_matches('\0').trim());
        self.ends.push(self.text.len() as u32);
    }

    fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.text.truncate(self.ends.last().map_or(0, |end| *end as usize));
    }

    fn cell(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize]
    }

    fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.cell(row))
    }

    /// A number, or a time in epoch milliseconds. NaN for a gap, and for text.
    fn value(&self, row: usize) -> f64 {
        self.kind.read(self.cell(row)).unwrap_or(f64::NAN)
    }

    /// A cell as a caller gets it: a number, a time in ISO 8601, null for a gap, or its text.
    fn typed(&self, row: usize) -> Value {
        match (&self.kind, self.value(row)) {
            (Kind::Text { .. } | Kind::Unsure { .. }, _) => self.cell(row).into(),
            (kind, value) => kind.write(value),
        }
    }
}

fn too_many_rows() -> String {
    format!("has over {} rows, which is the most; filter or sample it first", crate::words::grouped(limits::DATA_ROWS))
}

/// Each cell costs memory even when it is empty, so a wide and sparse file has a limit of its own.
fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    match (rows > limits::DATA_ROWS, columns > limits::DATA_COLUMNS || rows * columns > limits::DATA_BYTES as usize / 2)
    {
        (true, _) => Err(too_many_rows()),
        (_, true) => Err(format!("has {columns} columns, which is too many; keep those that matter")),
        _ => Ok(()),
    }
}

fn decode<'bytes>(
    bytes: &'bytes [u8],
    label: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Cow<'bytes, str>, String> {
    let advice = "give --encoding (\"encoding\" in JSON)";
    let (marked, bytes) =
        Encoding::for_bom(bytes).map_or((None, bytes), |(encoding, length)| (Some(encoding), &bytes[length..]));
    let encoding = match (marked, label, bytes) {
        (Some(encoding), ..) => encoding,
        (_, Some(label), _) => Encoding::for_label(label.as_bytes())
            .ok_or(format!("the encoding {label:?} is not known; give one such as utf-8, gbk or windows-1252"))?,
        (.., [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]) => {
            return Err("is a workbook or an archive; save its sheet as CSV".to_owned());
        }
        (.., [0x1f, 0x8b, ..]) => return Err("is compressed; pipe it through `gunzip -c`".to_owned()),
        (.., [1..=0x7f, 0, ..]) => encoding_rs::UTF_16LE,
        (.., [0, 1..=0x7f, ..]) => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
            let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
            detector.feed(&bytes[start..bytes.len().min(start + (1 << 20))], false);
            let guess = detector.guess(None, chardetng::Utf8Detection::Allow);
            notes.push(format!("it is not UTF-8, and was read as {}; if its text looks wrong, {advice}", guess.name()));
            guess
        }
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    let text = text.ok_or_else(|| format!("is not valid {}; save it as UTF-8, or {advice}", encoding.name()))?;
    // Fixed-width exports pad their cells with NULs. Any other control character there is no text's.
    if text.bytes().take(4_096).any(|byte| matches!(byte, 1..=6 | 14..=25)) && text.contains('\0') {
        Err("is binary; give CSV, TSV, JSON or JSON Lines".to_owned())
    } else {
        Ok(text)
    }
}

/// What a Markdown fence holds, as when a model has saved the file.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inside.map_or(text, |(_, inside)| inside)
}

impl Frame {
    /// The error says what to do.
    pub fn read(bytes: Vec<u8>, source: &Source) -> Result<Self, String> {
        let mut frame = Self::default();
        let text = decode(&bytes, source.encoding.as_deref(), &mut frame.notes)?;
        let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
        let text = unfenced(text);
        let separator = if source.separator.is_none() && json::is_json(text) {
            json::read(text, &mut frame)?;
            None
        } else {
            Some(delimited::read(text, source, &mut frame)?)
        };
        drop(bytes);
        frame.tidy();
        if frame.rows() == 0 {
            return Err("has no rows of data".to_owned());
        }
        kind::settle(&mut frame, source, separator);
        Ok(frame)
    }

    /// Inline data, whose numbers are written as JSON writes them.
    fn of_columns(columns: impl Iterator<Item = (String, Vec<String>)>) -> Self {
        let mut frame = Self::default();
        for (name, cells) in columns {
            let column = frame.columns.push_mut(Column::named(&name));
            cells.iter().for_each(|cell| column.push(cell));
        }
        frame.name_columns();
        kind::settle(&mut frame, &Source::default(), Some(b','));
        // Only a file's options could settle what these would be about.
        frame.notes.clear();
        frame
    }

    fn tidy(&mut self) {
        self.columns.retain(|column| !column.name.is_empty() || !column.text.is_empty());
        self.name_columns();
    }

    /// Gives each column a name that no other has.
    fn name_columns(&mut self) {
        let mut taken = std::collections::HashSet::new();
        for (index, column) in self.columns.iter_mut().enumerate() {
            if column.name.is_empty() {
                column.name = format!("column {}", index + 1);
            }
            while !taken.insert(column.name.clone()) {
                column.name = format!("{} ({})", column.name, index + 1);
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.ends.len())
    }

    /// A row as a caller gets it, of a bounded size.
    fn record(&self, row: usize, most: usize) -> Value {
        let short = |text: &str| crate::reveal::one_line(text, 120);
        let cell = |column: &Column| match column.typed(row) {
            Value::String(text) if text.len() > 120 => short(&text).into(),
            other => other,
        };
        self.columns.iter().take(most).map(|column| (short(&column.name), cell(column))).collect()
    }

    /// How it was read: each column's type and range, and the first rows.
    pub fn describe(&self) -> Value {
        let describe = |column: &Column| {
            let values = (0..self.rows()).map(|row| column.value(row)).filter(|value| !value.is_nan());
            let ends = |pick: fn(f64, f64) -> f64| column.kind.write(values.clone().fold(f64::NAN, pick));
            let mut about = json!({"name": column.name, "type": column.kind.name()});
            if !column.kind.is_text() {
                (about["min"], about["max"], about["gaps"]) =
                    (ends(f64::min), ends(f64::max), json!(self.rows() - values.count()));
            }
            about
        };
        let sample: Value = (0..self.rows().min(5)).map(|row| self.record(row, usize::MAX)).collect();
        json!({"rows": self.rows(), "columns": self.columns.iter().map(describe).collect::<Value>(), "sample": sample})
    }
}
