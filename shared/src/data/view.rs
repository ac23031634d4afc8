//! A table's rows as the person has filtered and sorted them, and as text to copy or save.

use std::cmp::Ordering;
use std::sync::{Arc, PoisonError};

use serde::Deserialize;

use super::{Column, Frame};
use crate::node::{DateOrder, Decimal, Rows};
use crate::order::{self, natural};
use crate::reveal::one_line;

/// A longer cell is cut on screen. It is whole when it is copied or saved.
const CELL_CHARACTERS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct View {
    pub(super) filter: String,
    /// The column, and whether it descends.
    sort: Option<(usize, bool)>,
}

impl View {
    pub(super) fn unfiltered(&self) -> Self {
        Self { filter: String::new(), sort: self.sort }
    }
}

pub(super) type Order = (View, Arc<Vec<u32>>);

fn contains(cell: &str, lower: &str) -> bool {
    if cell.is_ascii() {
        cell.as_bytes().windows(lower.len().max(1)).any(|window| window.eq_ignore_ascii_case(lower.as_bytes()))
    } else {
        cell.to_lowercase().contains(lower)
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe. A number, negative ones too, is left as it is.
fn defused(cell: &str) -> String {
    let is_number =
        [Decimal::Point, Decimal::Comma].iter().any(|decimal| super::number::read(cell, *decimal).is_some());
    let runs = cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && cell.len() > 1;
    if runs && !is_number { format!("'{cell}") } else { cell.to_owned() }
}

impl Frame {
    /// One word of a filter: a comparison such as `price>10`, or text that some cell holds.
    fn test<'frame>(&'frame self, word: &str) -> Box<dyn Fn(usize) -> bool + 'frame> {
        let comparison = ["!=", ">=", "<=", ">", "<", "="].into_iter().find_map(|sign| {
            let (name, value) = word.split_once(sign)?;
            let is_named = |column: &&Column| column.name.to_lowercase().replace(' ', "_") == name;
            Some((self.columns.iter().find(is_named)?, sign, value.to_owned()))
        });
        let Some((column, sign, wanted)) = comparison else {
            let word = word.to_owned();
            return Box::new(move |row| self.columns.iter().any(|column| contains(column.cell(row), &word)));
        };
        let plainly = || wanted.parse().ok().filter(|_| column.kind.is_number());
        let bound = plainly()
            .or_else(|| column.kind.read(&wanted.to_uppercase()))
            .or_else(|| super::date::read(&wanted, DateOrder::Ymd).filter(|_| column.kind.is_time()));
        Box::new(move |row| {
            let order = bound.map_or_else(
                || Some(natural(column.cell(row), &wanted)),
                |bound| column.value(row).partial_cmp(&bound),
            );
            order.is_some_and(|order| match sign {
                "!=" => order.is_ne(),
                _ => sign.contains(['<', '=', '>'][(order as i8 + 1) as usize]),
            })
        })
    }

    pub(super) fn ordered(&self, view: &View) -> Arc<Vec<u32>> {
        let mut last = self.order.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, rows)) = last.as_ref().filter(|(own, _)| own == view) {
            return Arc::clone(rows);
        }
        let tests: Vec<_> =
            view.filter.to_lowercase().split_whitespace().take(20).map(|word| self.test(word)).collect();
        let mut rows: Vec<u32> =
            (0..self.rows() as u32).filter(|row| tests.iter().all(|test| test(*row as usize))).collect();
        if let Some((column, descending)) =
            view.sort.and_then(|(index, descending)| Some((self.columns.get(index)?, descending)))
        {
            let turned = |order: Ordering| if descending { order.reverse() } else { order };
            // Gaps stay last either way.
            if column.kind.is_text() {
                let cells: Vec<&str> = rows.iter().map(|row| column.cell(*row as usize)).collect();
                rows = order::sorted(&cells, descending).into_iter().map(|place| rows[place]).collect();
            } else {
                let values: Vec<f64> = (0..self.rows()).map(|row| column.value(row)).collect();
                let value = |row: &u32| values[*row as usize];
                rows.sort_by(|a, b| {
                    value(a).is_nan().cmp(&value(b).is_nan()).then_with(|| turned(value(a).total_cmp(&value(b))))
                });
            }
        }
        Arc::clone(&last.insert((view.clone(), Arc::new(rows))).1)
    }

    /// With `bare`, the rows' numbers alone.
    pub(super) fn stretch(&self, slot: usize, view: &View, from: usize, count: usize, bare: bool) -> Rows {
        let order = self.ordered(view);
        let width =
            |text: &str| text.chars().take(60).map(|letter| if letter < '\u{2e80}' { 1 } else { 2 }).sum::<usize>();
        let sampled = || (0..self.rows()).step_by(self.rows() / 200 + 1).chain(self.rows().checked_sub(1));
        let about = |column: &Column| {
            let widest = sampled().map(|row| width(column.cell(row))).fold(width(&column.name) + 3, usize::max);
            (one_line(&column.name, CELL_CHARACTERS), widest.min(44), column.kind.is_number())
        };
        let cells = |row: usize| {
            self.columns.iter().filter(|_| !bare).map(|column| one_line(column.cell(row), CELL_CHARACTERS)).collect()
        };
        let rows = order.iter().skip(from).take(count).map(|row| (*row as usize + 1, cells(*row as usize))).collect();
        Rows {
            slot,
            columns: self.columns.iter().map(about).collect(),
            total: self.rows(),
            matching: order.len(),
            from,
            rows,
        }
    }

    pub(super) fn export(&self, rows: impl Iterator<Item = u32>, separator: u8) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        // Writing to memory does not fail.
        let _ = writer.write_record(self.columns.iter().map(|column| defused(&column.name)));
        rows.for_each(|row| {
            drop(writer.write_record(self.columns.iter().map(|column| defused(column.cell(row as usize)))))
        });
        writer.into_inner().unwrap_or_default()
    }
}
