//! A table's rows as the person has filtered and sorted them.

use std::sync::{Arc, PoisonError};

use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::column::Column;
use super::filter::{matching_rows, unfit_word};
use super::kind::{Kind, is_gap};
use super::names;
use super::table::{DataTable, RowOrder};
use crate::draft::{Pointing, Sort};
use crate::quantity::Measure;
use crate::reveal::{bracketed, hides_something, one_line};
use crate::status::Status;
use crate::widget::{ColumnHead, Row, Rows};
use crate::words::Words;
use crate::{limits, order};

/// A longer cell is cut on screen. It is whole when it is copied or saved.
const CELL_CHARACTERS: usize = 300;
/// The same in a row that is opened.
const OPENED_CELL_BYTES: usize = 256 << 10;
/// A column's width is judged by about this many of its cells, and is at most this many characters.
const MEASURED_CELLS: usize = 200;
const WIDEST_COLUMN: usize = 44;
/// Room for the arrow beside a column's name, or the icon of a status.
const ICON_WIDTH: usize = 3;

/// How a table's cells are sent.
#[derive(Clone, Copy)]
pub enum Cells {
    /// Without their hidden characters.
    Plain,
    /// With those written out.
    Marked(&'static Words),
}

impl Cells {
    pub fn shown(is_consent: bool, words: &'static Words) -> Self {
        if is_consent { Self::Marked(words) } else { Self::Plain }
    }

    fn text(self, cell: &str) -> String {
        match self {
            Self::Marked(words) => one_line(&bracketed(cell, words), CELL_CHARACTERS),
            Self::Plain => one_line(cell, CELL_CHARACTERS),
        }
    }
}

impl DataTable {
    /// The rows that pass a filter, from 0, in the order that they are shown.
    pub(super) fn ordered(&self, filter: &str, sort: Option<Sort>) -> Arc<Vec<u32>> {
        let mut last = self.last_order.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(last) = last.as_ref().filter(|last| last.filter == filter && last.sort == sort) {
            return Arc::clone(&last.rows);
        }
        let mut rows = matching_rows(&self.columns, self.rows(), filter);
        if let Some(sort) = sort
            && let Some(column) = self.columns.get(sort.column)
        {
            rows = sorted(rows, column, sort.descending);
        }
        let rows = Arc::new(rows);
        *last = Some(RowOrder { filter: filter.to_owned(), sort, rows: Arc::clone(&rows) });
        rows
    }

    /// The `count` rows that are shown from the place `from` on.
    pub(super) fn stretch(&self, pointing: &Pointing, from: usize, count: usize, cells: Cells) -> Rows {
        let order = self.ordered(&pointing.filter, pointing.sort);
        Rows {
            slot: pointing.slot,
            columns: self.columns.iter().map(|column| column_head(column, cells)).collect(),
            total: self.rows(),
            matching: order.len(),
            unfit_word: unfit_word(&self.columns, &pointing.filter).filter(|_| order.is_empty()),
            from,
            rows: order
                .iter()
                .skip(from)
                .take(count)
                .map(|row| shown_row(&self.columns, *row as usize, cells))
                .collect(),
        }
    }

    /// The numbers of the rows that are shown from the one numbered `first` to `second`, or only that if the filter
    /// hides the first. None if they are too many to pick.
    pub(super) fn between(&self, pointing: &Pointing, first: usize, second: usize) -> Option<Vec<u32>> {
        let order = self.ordered(&pointing.filter, pointing.sort);
        let place_of = |number: usize| order.iter().position(|row| *row as usize + 1 == number);
        let Some(end) = place_of(second) else { return Some(Vec::new()) };
        let start = place_of(first).unwrap_or(end);
        let range = &order[start.min(end)..=start.max(end)];
        (range.len() <= limits::PICKED_ROWS).then(|| range.iter().map(|row| row + 1).collect())
    }

    /// None if there is no such row.
    pub(super) fn whole_row(&self, number: usize, words: &Words) -> Option<Vec<String>> {
        let row = number.checked_sub(1).filter(|row| *row < self.rows())?;
        let whole = |cell: &str| match cell.floor_char_boundary(OPENED_CELL_BYTES) {
            end if end < cell.len() => format!("{} {}", &cell[..end], words.cell_cut),
            _ => cell.to_owned(),
        };
        Some(self.columns.iter().map(|column| whole(column.cell(row))).collect())
    }

    pub(crate) fn hides_something(&self) -> bool {
        self.columns.iter().any(|column| hides_something(&column.name) || column.cells().any(hides_something))
    }
}

/// Gaps stay last either way.
fn sorted(mut rows: Vec<u32>, column: &Column, descending: bool) -> Vec<u32> {
    if column.kind.is_text() {
        let cells: Vec<&str> = rows.iter().map(|row| column.cell(*row as usize)).collect();
        let measure =
            column.measure().filter(|_| !matches!(column.kind, Kind::Versions) && !names::is_of_versions(&column.name));
        return order::sorted_by(&cells, &|cell| measure?.read(cell), descending)
            .into_iter()
            .map(|place| rows[place])
            .collect();
    }
    let values = column.values();
    rows.par_sort_by(|a, b| {
        let a = values[*a as usize];
        let b = values[*b as usize];
        a.is_nan().cmp(&b.is_nan()).then(if descending { b.total_cmp(&a) } else { a.total_cmp(&b) })
    });
    rows
}

fn shown_row(columns: &[Column], row: usize, cells: Cells) -> Row {
    Row { number: row + 1, cells: columns.iter().map(|column| cells.text(column.cell(row))).collect() }
}

/// It is as wide as nine in ten of its cells. A figure is never cut, so those all count.
fn column_head(column: &Column, cells: Cells) -> ColumnHead {
    let last_row = column.rows().checked_sub(1);
    let measured_rows = (0..column.rows()).step_by(column.rows() / MEASURED_CELLS + 1).chain(last_row);
    let measured = measured_rows.map(|row| column.cell(row));
    let mut widths: Vec<usize> = measured.clone().map(|cell| cells.text(cell).width()).collect();
    widths.sort_unstable();
    let widest = widths.last().copied().unwrap_or(0);
    let usual = widths.get(widths.len() * 9 / 10).map_or(0, |usual| (2 * usual).max(WIDEST_COLUMN / 2));
    let is_status = column.kind.is_text() && Status::is_in_column(&column.name, measured.clone());
    let cell_width =
        if column.kind.is_text() { widest.min(usual) } else { widest } + if is_status { ICON_WIDTH } else { 0 };
    // Capitals are wider than the figures that widths count in.
    let has_capitals = measured.clone().any(|cell| cell.chars().filter(char::is_ascii_uppercase).nth(1).is_some());
    let cell_width = cell_width + if has_capitals { cell_width.div_ceil(5) } else { 0 };
    let name = cells
        .text(&column.stated_unit.as_ref().map_or(column.name.clone(), |unit| format!("{} ({unit})", column.name)));
    ColumnHead {
        width: cell_width.max(name.width() + ICON_WIDTH).min(WIDEST_COLUMN),
        name,
        numeric: column.kind.is_number()
            || (measured.clone().any(|cell| cell.ends_with(char::is_alphabetic)) && is_quantity(measured)),
        is_status,
    }
}

fn is_quantity<'cell>(mut cells: impl Iterator<Item = &'cell str> + Clone) -> bool {
    Measure::of(cells.clone()).is_some_and(|measure| cells.all(|cell| is_gap(cell) || measure.read(cell).is_some()))
}
