//! Rows that sum up others, and would count them twice. A name alone makes none: a firm can be called Total.

use rayon::prelude::*;

use super::column::{Column, ROWS_A_THREAD, row_count};
use super::number::{self, DECIMALS};
use crate::node::Decimal;
use crate::problem::quote;

/// A name is one of these, or begins or ends with it.
const WORDS: [&str; 18] = [
    "total",
    "totals",
    "subtotal",
    "sub-total",
    "totale",
    "sum",
    "summe",
    "zwischensumme",
    "gesamt",
    "gesamtergebnis",
    "all",
    "average",
    "合计",
    "总计",
    "小计",
    "汇总",
    "合計",
    "小計",
];
/// The name is looked for in so many columns, and the sum in so many.
const NAMING_COLUMNS: usize = 4;
const SUMMED_COLUMNS: usize = 30;
/// The rows of a published table are each rounded.
const TOLERANCE: f64 = 0.005;

/// A row that is named like a total.
struct Named {
    row: usize,
    column: usize,
    /// The last such row before it with its name in the same column, by its place in the list.
    like_it: Option<usize>,
}

/// Of the rows above one, without those that are named like totals.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    count: usize,
}

pub(super) fn remove(columns: &mut [Column], notes: &mut Vec<String>) {
    let named = named_rows(columns);
    if named.is_empty() {
        return;
    }
    let mut adds_up = vec![false; named.len()];
    for column in columns.iter().take(SUMMED_COLUMNS) {
        for decimal in DECIMALS {
            mark_sums(column, decimal, columns, &named, &mut adds_up);
        }
    }
    let totals: Vec<&Named> =
        named.iter().zip(&adds_up).filter(|(_, adds_up)| **adds_up).map(|(named, _)| named).collect();
    let name_of = |named: &Named| quote(columns[named.column].cell(named.row));
    if let Some(first) = totals.first() {
        notes.push(format!("{} rows that sum up others were skipped, such as {}", totals.len(), name_of(first)));
    }
    let is_doubtful = |named: &Named| columns[named.column].cell(named.row).to_lowercase().ends_with("total");
    if let Some((kept, _)) = named.iter().zip(&adds_up).find(|(named, adds_up)| !**adds_up && is_doubtful(named)) {
        notes.push(format!("the row {} is not the sum of others, and was kept", name_of(kept)));
    }
    let rows: Vec<usize> = totals.iter().map(|total| total.row).collect();
    if !rows.is_empty() {
        for column in columns {
            column.remove(&rows);
        }
    }
}

fn named_rows(columns: &[Column]) -> Vec<Named> {
    let naming_column = |row: usize| {
        let column = columns.iter().take(NAMING_COLUMNS).position(|column| is_name_of_total(column.cell(row)))?;
        Some(Named { row, column, like_it: None })
    };
    let rows = (0..row_count(columns)).into_par_iter().with_min_len(ROWS_A_THREAD);
    let mut named: Vec<Named> = rows.filter_map(naming_column).collect();
    let mut last = [None; NAMING_COLUMNS];
    for (place, named) in named.iter_mut().enumerate() {
        named.like_it = last[named.column].replace(place);
    }
    named
}

fn is_name_of_total(cell: &str) -> bool {
    // Most cells end in another letter than any of the words, and begin so too.
    let may_begin = cell.starts_with(['t', 'T', 's', 'S', 'g', 'G', 'z', 'Z', 'a', 'A', '合', '总', '小', '汇']);
    if !may_begin && !cell.ends_with(['l', 'L', 's', 'S', 'e', 'E', 'm', 'M', 't', ':', '计', '总', '計']) {
        return false;
    }
    let name = cell.trim_end_matches([':', '：']);
    let ends = [name.split(' ').next(), name.rsplit(' ').next()];
    WORDS.iter().any(|word| {
        ends.iter().flatten().any(|end| end.eq_ignore_ascii_case(word)) || (!word.is_ascii() && name.ends_with(word))
    })
}

fn mark_sums(column: &Column, decimal: Decimal, columns: &[Column], named: &[Named], adds_up: &mut [bool]) {
    let read = |row: usize| number::read(column.cell(row), decimal).map(|number| number.value);
    if named.iter().zip(&*adds_up).all(|(named, adds_up)| *adds_up || read(named.row).is_none()) {
        return;
    }
    // One for each named row, and one for the end.
    let mut above = Vec::new();
    let mut sum = Sum::default();
    for row in 0..column.rows() {
        if named.get(above.len()).is_some_and(|next| next.row == row) {
            above.push(sum);
        } else if let Some(value) = read(row) {
            sum = Sum { value: sum.value + value, count: sum.count + 1 };
        }
    }
    above.push(sum);

    for (place, named) in named.iter().enumerate() {
        let Some(total) = read(named.row).filter(|total| *total != 0.0) else { continue };
        let name = columns[named.column].cell(named.row).to_lowercase();
        let is_sum_of = |from: Sum, to: Sum| {
            let count = to.count - from.count;
            let value = (to.value - from.value) / if name.contains("average") { count as f64 } else { 1.0 };
            // One row that is the same is chance, unless the name is plainly that of a group's total.
            let is_enough =
                count > 1 || (count == 1 && (name.contains("total") && name != "total" || !name.is_ascii()));
            is_enough && (value - total).abs() <= total.abs() * TOLERANCE
        };
        let starts =
            [None, place.checked_sub(1), named.like_it].map(|start| start.map_or(Sum::default(), |start| above[start]));
        let here = above[place];
        adds_up[place] |= starts.iter().any(|start| is_sum_of(*start, here))
            || [above[place + 1], sum].iter().any(|end| is_sum_of(here, *end));
    }
}
