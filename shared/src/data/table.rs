//! A data file's cells, in columns that each have a name and a kind.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::column::{Column, row_count};
use super::format::read_columns;
use super::infer::{self, Origin};
use super::kind::Kind;
use super::totals;
use crate::draft::Sort;
use crate::node::{DataSource, Decimal};
use crate::reveal::one_line;

/// A name or a cell that goes to the caller is cut to this many characters.
pub(super) const REPORTED_CHARACTERS: usize = 120;
const SAMPLE_ROWS: usize = 5;

#[derive(Debug)]
pub struct DataTable {
    pub(super) columns: Vec<Column>,
    /// What was skipped or assumed.
    pub(super) notes: Vec<String>,
    /// The page asks for one order again and again as it scrolls.
    pub(super) last_order: Mutex<Option<RowOrder>>,
}

/// The rows that a filter and a sort gave.
#[derive(Debug)]
pub(super) struct RowOrder {
    pub(super) filter: String,
    pub(super) sort: Option<Sort>,
    pub(super) rows: Arc<Vec<u32>>,
}

impl DataTable {
    /// Reads a file. `this_year` settles the century of a year of two digits. The error says what to do.
    pub fn read(bytes: Vec<u8>, source: &DataSource, this_year: i16) -> Result<Self, String> {
        let mut notes = Vec::new();
        let (mut columns, origin) = read_columns(bytes, source, &mut notes)?;
        columns.retain(|column| !column.name.is_empty() || !column.is_blank());
        if row_count(&columns) == 0 {
            return Err("has no rows of data".to_owned());
        }
        make_names_unique(&mut columns);
        totals::remove(&mut columns, &mut notes);
        infer::set_kinds(&mut columns, source, origin, Some(this_year), &mut notes);
        Ok(Self { columns, notes, last_order: Mutex::default() })
    }

    /// Data that was written out in a request, whose numbers are as JSON writes them.
    pub(super) fn inline(mut columns: Vec<Column>) -> Self {
        make_names_unique(&mut columns);
        // The notes would advise options that only a file has.
        infer::set_kinds(&mut columns, &DataSource::default(), Origin::Separated(b','), None, &mut Vec::new());
        Self { columns, notes: Vec::new(), last_order: Mutex::default() }
    }

    /// The same for a chart's labels and its datasets, which are numbers whatever they are called.
    pub(super) fn of_datasets(mut columns: Vec<Column>) -> Self {
        let datasets = columns.split_off(1);
        let mut table = Self::inline(columns);
        for mut dataset in datasets {
            dataset.kind = Kind::Number { decimal: Decimal::Point, unit: None };
            table.columns.push(dataset);
        }
        make_names_unique(&mut table.columns);
        table
    }

    pub fn rows(&self) -> usize {
        row_count(&self.columns)
    }

    /// A row as a caller gets it, of a bounded size.
    pub(super) fn row_to_json(&self, row: usize, most_columns: usize) -> Value {
        let field = |column: &Column| {
            let cell = match column.to_json(row) {
                Value::String(text) if text.len() > REPORTED_CHARACTERS => one_line(&text, REPORTED_CHARACTERS).into(),
                other => other,
            };
            (one_line(&column.name, REPORTED_CHARACTERS), cell)
        };
        self.columns.iter().take(most_columns).map(field).collect()
    }

    /// How it was read: each column's type and range, and the first rows.
    pub(super) fn describe(&self) -> Value {
        let columns: Value = self.columns.iter().map(describe_column).collect();
        let sample: Value = (0..self.rows().min(SAMPLE_ROWS)).map(|row| self.row_to_json(row, usize::MAX)).collect();
        json!({"rows": self.rows(), "columns": columns, "sample": sample})
    }
}

fn describe_column(column: &Column) -> Value {
    let mut description = json!({"name": column.name, "type": column.kind.name()});
    if !column.kind.is_text() {
        let values = column.values();
        let filled = || (0..values.len()).filter(|row| !values[*row].is_nan());
        let by_value = |one: &usize, other: &usize| values[*one].total_cmp(&values[*other]);
        description["min"] = filled().min_by(by_value).map(|row| column.to_json(row)).into();
        description["max"] = filled().max_by(by_value).map(|row| column.to_json(row)).into();
        description["gaps"] = (column.rows() - filled().count()).into();
    }
    description
}

/// Gives each column a name that no other has.
fn make_names_unique(columns: &mut [Column]) {
    let mut taken = HashSet::new();
    for (index, column) in columns.iter_mut().enumerate() {
        if column.name.is_empty() {
            column.name = format!("column {}", index + 1);
        }
        while !taken.insert(column.name.clone()) {
            column.name = format!("{} ({})", column.name, index + 1);
        }
    }
}
