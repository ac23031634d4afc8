//! All that stands behind one table or chart, and the answers to what a page asks of it.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::column::Column;
use super::error::DataError;
use super::figure::Figure;
use super::table::DataTable;
use super::view::Cells;
use super::{export, selection};
use crate::draft::Pointing;
use crate::limits;
use crate::node::{Chart, DataNode, DataSource, Plotted, Table};
use crate::protocol::data::{Query, Want};
use crate::widget::Widget;
use crate::words::Words;

/// Pixels across a chart and rows of a table, until the page has said what it needs.
const FIRST_PIXELS: usize = 700;
const FIRST_ROWS: usize = 60;
/// The most rows that are sent with their cells at once.
const ROWS_AT_ONCE: usize = 200;

pub enum Data {
    Table(Arc<DataTable>),
    Chart(Box<Figure>),
}

impl Data {
    /// `load` gives the table of a file, and is called only for a node that names one.
    pub fn of(
        node: &DataNode,
        load: impl FnOnce(&DataSource) -> Result<Arc<DataTable>, String>,
    ) -> Result<Self, DataError> {
        let file = node.source().map(load).transpose().map_err(|message| DataError::new("file", message))?;
        Ok(match (node, file) {
            (DataNode::Table(_), Some(file)) => Self::Table(file),
            (DataNode::Table(table), None) => Self::Table(Arc::new(inline_table(table))),
            (DataNode::Chart(chart), Some(file)) => Self::Chart(Box::new(Figure::of_file(file, chart)?)),
            (DataNode::Chart(chart), None) => Self::Chart(Box::new(Figure::inline(chart)?)),
        })
    }

    pub fn table(&self) -> &Arc<DataTable> {
        match self {
            Self::Table(table) => table,
            Self::Chart(figure) => &figure.table,
        }
    }

    /// What the caller should know of how it was read.
    pub fn notes(&self) -> Vec<String> {
        let of_chart = if let Self::Chart(figure) = self { &figure.notes[..] } else { &[] };
        self.table().notes.iter().chain(of_chart).take(limits::WARNINGS).cloned().collect()
    }

    /// What `--describe` prints.
    pub fn describe(&self) -> Value {
        let mut description = self.table().describe();
        if let Self::Chart(figure) = self {
            description["chart"] = figure.describe();
        }
        description
    }

    /// What the page shows of it at first.
    pub(crate) fn first_view(&self, slot: usize, words: &Words, cells: Cells) -> Widget {
        match self {
            Self::Table(table) => {
                Widget::Rows(table.stretch(&Pointing { slot, ..Pointing::default() }, 0, FIRST_ROWS, cells))
            }
            Self::Chart(figure) if figure.chart.is_computed() => {
                Widget::Chart(Box::new(figure.plot(slot, None, FIRST_PIXELS, words)))
            }
            Self::Chart(figure) => {
                let (positions, caption) = (figure.points.positions.to_vec(), figure.caption(None, words));
                let plotted = Plotted { slot, positions, caption, ..Plotted::default() };
                Widget::Chart(Box::new(Chart { plotted: Some(plotted), ..figure.chart.clone() }))
            }
        }
    }

    /// The reply's bytes, as `Want` describes them. A table has no plot, and gives `null` for one.
    pub fn answer(&self, query: &Query, words: &Words, cells: Cells) -> Vec<u8> {
        let pointing = &query.pointing;
        let table = self.table();
        match query.want {
            Want::Rows { from, count } => to_json(&table.stretch(pointing, from, count.min(ROWS_AT_ONCE), cells)),
            Want::Between { first, second } => to_json(&table.between(pointing, first, second)),
            Want::Plot { pixels } => match self {
                Self::Chart(figure) => to_json(&figure.plot(pointing.slot, pointing.x, pixels, words)),
                Self::Table(_) => to_json(&Value::Null),
            },
            Want::Points { from, count } => match self {
                Self::Chart(figure) => to_json(&figure.stretch(pointing.x, from, count.min(ROWS_AT_ONCE), words)),
                Self::Table(_) => to_json(&Value::Null),
            },
            Want::Row { number } => to_json(&table.whole_row(number, words)),
            Want::Count => to_json(&self.rows(pointing).len()),
            Want::Copy => {
                let mut rows = self.rows(pointing);
                rows.truncate(limits::PICKED_ROWS);
                export::delimited(&table.columns, &rows, b'\t')
            }
            // Without the byte order mark, Excel reads UTF-8 as its own code page.
            Want::Csv => ["\u{feff}".into(), export::delimited(&table.columns, &self.rows(pointing), b',')].concat(),
        }
    }

    /// An answer's `selection`. None if the person points at nothing.
    pub fn selection(&self, pointing: &Pointing) -> Option<Value> {
        match self {
            Self::Table(table) => selection::of_table(table, pointing),
            Self::Chart(figure) => selection::of_chart(figure, pointing),
        }
    }

    fn rows(&self, pointing: &Pointing) -> Vec<u32> {
        match self {
            Self::Table(table) => selection::rows_of_table(table, pointing),
            Self::Chart(figure) => selection::rows_of_chart(figure, pointing),
        }
    }
}

fn inline_table(table: &Table) -> DataTable {
    let mut columns: Vec<Column> = table.columns.iter().map(|name| Column::named(name)).collect();
    for row in &table.rows {
        for (index, column) in columns.iter_mut().enumerate() {
            column.push(row.get(index).map_or("", String::as_str));
        }
    }
    DataTable::inline(columns)
}

fn to_json(reply: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(reply).unwrap_or_default()
}
