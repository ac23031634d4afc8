//! The words that a person types to filter a table.

use std::cmp::Ordering;

use super::column::Column;
use super::date::DateReader;
use crate::node::DateOrder;
use crate::order::natural;

const MOST_WORDS: usize = 20;
/// Each sign, and how a cell may compare for its row to pass. The longer signs are tried first.
const SIGNS: [(&str, &[Ordering]); 6] = [
    ("!=", &[Ordering::Less, Ordering::Greater]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("=", &[Ordering::Equal]),
];

/// The rows that pass every word of the filter.
pub(super) fn matching_rows(columns: &[Column], rows: usize, filter: &str) -> Vec<u32> {
    let filter = filter.to_lowercase();
    let conditions: Vec<Condition<'_>> =
        filter.split_whitespace().take(MOST_WORDS).map(|word| Condition::parse(word, columns)).collect();
    (0..rows as u32).filter(|row| conditions.iter().all(|condition| condition.holds(*row as usize))).collect()
}

/// One word of a filter, in lower case.
enum Condition<'table> {
    AnyCellContains {
        columns: &'table [Column],
        text: &'table str,
    },
    /// Such as `price>10`.
    Compares {
        column: &'table Column,
        operand: Operand<'table>,
        passing: &'static [Ordering],
    },
}

enum Operand<'word> {
    Value(f64),
    Text(&'word str),
}

impl<'table> Condition<'table> {
    fn parse(word: &'table str, columns: &'table [Column]) -> Self {
        for (sign, passing) in SIGNS {
            if let Some((name, text)) = word.split_once(sign)
                && let Some(column) = columns.iter().find(|column| column.name.to_lowercase().replace(' ', "_") == name)
            {
                let operand = value_for(column, text).map_or(Operand::Text(text), Operand::Value);
                return Self::Compares { column, operand, passing };
            }
        }
        Self::AnyCellContains { columns, text: word }
    }

    fn holds(&self, row: usize) -> bool {
        match self {
            Self::AnyCellContains { columns, text } => columns.iter().any(|column| contains(column.cell(row), text)),
            Self::Compares { column, operand: Operand::Text(text), passing } => {
                passing.contains(&natural(column.cell(row), text))
            }
            Self::Compares { column, operand: Operand::Value(value), passing } => {
                column.value(row).partial_cmp(value).is_some_and(|order| passing.contains(&order))
            }
        }
    }
}

/// A typed number or date. It may be written plainly, or as the column writes its own.
fn value_for(column: &Column, text: &str) -> Option<f64> {
    let as_the_column = || column.kind.read(&text.to_uppercase());
    if column.kind.is_time() {
        as_the_column().or_else(|| DateReader::new(DateOrder::Ymd).read(text))
    } else if column.kind.is_number() {
        text.parse().ok().or_else(as_the_column)
    } else {
        None
    }
}

/// `lower_case` is not empty.
fn contains(cell: &str, lower_case: &str) -> bool {
    if cell.is_ascii() {
        // This saves a copy of each of a million cells.
        cell.as_bytes().windows(lower_case.len()).any(|window| window.eq_ignore_ascii_case(lower_case.as_bytes()))
    } else {
        cell.to_lowercase().contains(lower_case)
    }
}
