//! One column of a data file.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde_json::Value;

use super::kind::Kind;
use super::names;
use crate::quantity::Measure;

/// Fewer rows than these are not worth another thread.
pub(super) const ROWS_A_THREAD: usize = 1 << 15;

/// The cells of one column, end to end, which costs four bytes a cell beyond the text.
#[derive(Debug, Default)]
pub(super) struct Column {
    pub(super) name: String,
    pub(super) kind: Kind,
    /// From a row of units under the header.
    pub(super) stated_unit: Option<String>,
    text: String,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    values: OnceLock<Arc<Vec<f64>>>,
}

impl Column {
    pub(super) fn named(name: &str) -> Self {
        Self::with_empty_cells(name, 0)
    }

    pub(super) fn with_empty_cells(name: &str, count: usize) -> Self {
        Self { name: name.trim().to_owned(), ends: vec![0; count], ..Self::default() }
    }

    /// A column of these cells, and of empty ones after them up to `rows`.
    pub(super) fn padded(name: &str, cells: &[String], rows: usize) -> Self {
        let mut column = Self::named(name);
        for row in 0..rows {
            column.push(cells.get(row).map_or("", String::as_str));
        }
        column
    }

    /// Adds a cell without its padding, which in a fixed-width export may be NULs.
    pub(super) fn push(&mut self, cell: &str) {
        let is_bare =
            matches!(cell.as_bytes(), [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic());
        self.text.push_str(if is_bare { cell } else { cell.trim_end_matches('\0').trim() });
        self.ends.push(self.text.len() as u32);
    }

    pub(super) fn append(&mut self, below: Self) {
        let start = self.text.len() as u32;
        self.text.push_str(&below.text);
        self.ends.extend(below.ends.iter().map(|end| start + end));
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.text.truncate(self.ends.last().map_or(0, |end| *end as usize));
    }

    /// `rows` are in order.
    pub(super) fn remove(&mut self, rows: &[usize]) {
        let mut kept = Self::default();
        for row in (0..self.rows()).filter(|row| rows.binary_search(row).is_err()) {
            kept.push(self.cell(row));
        }
        self.text = kept.text;
        self.ends = kept.ends;
    }

    pub(super) fn rows(&self) -> usize {
        self.ends.len()
    }

    /// Whether every cell is empty.
    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether some cell has this character. It is much faster than going through the cells.
    pub(super) fn contains(&self, letter: u8) -> bool {
        memchr::memchr(letter, self.text.as_bytes()).is_some()
    }

    pub(super) fn cell(&self, row: usize) -> &str {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.text[start as usize..self.ends[row] as usize]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.rows()).map(|row| self.cell(row))
    }

    /// A number, or a time in milliseconds since 1970 by the clock of the column's zone. NaN for a gap, and for text.
    pub(super) fn value(&self, row: usize) -> f64 {
        match self.values.get() {
            Some(values) => values[row],
            None => self.kind.read(self.cell(row)).unwrap_or(f64::NAN),
        }
    }

    /// The value of each row, gaps included. They are read once.
    pub(super) fn values(&self) -> &Arc<Vec<f64>> {
        if self.values.get().is_none() {
            self.keep_values(
                (0..self.rows()).into_par_iter().with_min_len(ROWS_A_THREAD).map(|row| self.value(row)).collect(),
            );
        }
        self.values.get_or_init(Arc::default)
    }

    pub(super) fn keep_values(&self, values: Vec<f64>) {
        let _ = self.values.set(Arc::new(values));
    }

    pub(super) fn values_without_gaps(&self) -> impl Iterator<Item = f64> {
        (0..self.rows()).map(|row| self.value(row)).filter(|value| !value.is_nan())
    }

    /// As `value`, but a time is by the clock that its own cell names, so that it falls on the day that is written.
    pub(super) fn written_value(&self, row: usize) -> f64 {
        match self.kind {
            Kind::Time { spelling, zone: Some(zone) } if zone.is_mixed => {
                spelling.read(self.cell(row)).map_or(f64::NAN, |stamp| stamp.as_written())
            }
            _ => self.value(row),
        }
    }

    /// Whether its values make no sense added up.
    pub(super) fn is_of_levels(&self) -> bool {
        self.unit() == Some("%") || names::is_of_levels(&self.name)
    }

    /// What the letters after its figures mean. A processor's `250m` is no length of time.
    pub(super) fn measure(&self) -> Option<Measure> {
        let is_of_cores = names::is_of_processors(&self.name) && !self.contains(b's');
        Measure::of(self.cells()).map(|measure| if is_of_cores { Measure::PLAIN } else { measure })
    }

    pub(super) fn unit(&self) -> Option<&str> {
        self.kind.unit().or(self.stated_unit.as_deref())
    }

    /// A cell as a caller gets it: a number, a time in ISO 8601 with its own zone, null for a gap, or its text.
    pub(super) fn to_json(&self, row: usize) -> Value {
        match self.kind {
            Kind::Time { spelling, .. } => spelling.read(self.cell(row)).map(|stamp| stamp.to_string()).into(),
            Kind::Number { .. } => self.kind.to_json(self.value(row)),
            _ => self.cell(row).into(),
        }
    }
}

/// The number of rows in these columns, which all have the same.
pub(super) fn row_count(columns: &[Column]) -> usize {
    columns.first().map_or(0, Column::rows)
}
