//! A data file's cells, in columns that each have a name and a kind.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::column::{Column, row_count};
use super::{delimited, encoding, infer, json};
use crate::draft::Sort;
use crate::node::DataSource;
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
    /// Reads a file. The error says what to do.
    pub fn read(bytes: Vec<u8>, source: &DataSource) -> Result<Self, String> {
        let mut notes = Vec::new();
        let text = encoding::decode(&bytes, source.encoding.as_deref(), &mut notes)?;
        // C's and DOS's marks for the end of a file.
        let content = unfenced(text.trim_end_matches(['\0', '\u{1a}']));
        let mut separator = None;
        let mut columns = if source.separator.is_none() && json::is_json(content) {
            json::read(content, &mut notes)?
        } else {
            let layout = delimited::Layout::of(content, source, &mut notes)?;
            separator = Some(layout.separator);
            delimited::read(content, &layout, &mut notes)?
        };
        // The columns hold a copy of it all, and a file can be hundreds of megabytes.
        drop(text);
        drop(bytes);

        columns.retain(|column| !column.name.is_empty() || !column.is_blank());
        if row_count(&columns) == 0 {
            return Err("has no rows of data".to_owned());
        }
        make_names_unique(&mut columns);
        infer::set_kinds(&mut columns, source, separator, &mut notes);
        Ok(Self { columns, notes, last_order: Mutex::default() })
    }

    /// Data that was written out in a request, whose numbers are as JSON writes them.
    pub(super) fn inline(mut columns: Vec<Column>) -> Self {
        make_names_unique(&mut columns);
        // The notes would advise options that only a file has.
        infer::set_kinds(&mut columns, &DataSource::default(), Some(b','), &mut Vec::new());
        Self { columns, notes: Vec::new(), last_order: Mutex::default() }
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
        let values: Vec<f64> = column.values_without_gaps().collect();
        description["min"] = column.kind.to_json(values.iter().copied().fold(f64::NAN, f64::min));
        description["max"] = column.kind.to_json(values.iter().copied().fold(f64::NAN, f64::max));
        description["gaps"] = (column.rows() - values.len()).into();
    }
    description
}

/// What a Markdown fence holds, as when a model has saved the file.
fn unfenced(text: &str) -> &str {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    match fenced.and_then(|fenced| fenced.split_once('\n')) {
        Some((_language, inside)) => inside,
        None => text,
    }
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
