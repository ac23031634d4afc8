//! One column of a data file.

use serde_json::Value;

use super::kind::Kind;

/// The cells of one column, end to end, which costs four bytes a cell beyond the text.
#[derive(Debug, Default)]
pub(super) struct Column {
    pub(super) name: String,
    pub(super) kind: Kind,
    text: String,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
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
        self.text.push_str(cell.trim_end_matches('\0').trim());
        self.ends.push(self.text.len() as u32);
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.text.truncate(self.ends.last().map_or(0, |end| *end as usize));
    }

    pub(super) fn rows(&self) -> usize {
        self.ends.len()
    }

    /// Whether every cell is empty.
    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether some cell has one of these characters. It is much faster than going through the cells.
    pub(super) fn contains_any(&self, letters: &[char]) -> bool {
        self.text.contains(letters)
    }

    pub(super) fn cell(&self, row: usize) -> &str {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.text[start as usize..self.ends[row] as usize]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.rows()).map(|row| self.cell(row))
    }

    /// A number, or a time in epoch milliseconds. NaN for a gap, and for text.
    pub(super) fn value(&self, row: usize) -> f64 {
        self.kind.read(self.cell(row)).unwrap_or(f64::NAN)
    }

    /// The value of each row, gaps included.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.rows()).map(|row| self.value(row))
    }

    pub(super) fn values_without_gaps(&self) -> impl Iterator<Item = f64> {
        self.values().filter(|value| !value.is_nan())
    }

    /// A cell as a caller gets it: a number, a time in ISO 8601, null for a gap, or its text.
    pub(super) fn to_json(&self, row: usize) -> Value {
        if self.kind.is_text() { self.cell(row).into() } else { self.kind.to_json(self.value(row)) }
    }
}

/// The number of rows in these columns, which all have the same.
pub(super) fn row_count(columns: &[Column]) -> usize {
    columns.first().map_or(0, Column::rows)
}
