//! The words that a person types to filter a table.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::column::{Column, ROWS_A_THREAD};
use super::date::{self, DateReader};
use super::kind::Kind;
use super::names;
use crate::node::{DateOrder, Period};
use crate::order::natural;
use crate::quantity::Measure;

const MOST_WORDS: usize = 20;
/// Each sign, and how a cell may compare for its row to pass. The longer signs are tried first.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("!=", &[Ordering::Less, Ordering::Greater]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    ("==", &[Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("=", &[Ordering::Equal]),
];
const SIGN_LETTERS: [char; 4] = ['<', '>', '=', '!'];

/// The rows that pass every word of the filter.
pub(super) fn matching_rows(columns: &[Column], rows: usize, filter: &str) -> Vec<u32> {
    let words = words(&filter.to_lowercase(), columns);
    let conditions: Vec<Condition<'_>> = words.iter().map(|word| Condition::parse(word, columns)).collect();
    if conditions.is_empty() {
        return (0..rows as u32).collect();
    }
    let rows = (0..rows as u32).into_par_iter().with_min_len(ROWS_A_THREAD);
    rows.filter(|row| conditions.iter().all(|condition| condition.holds(*row as usize))).collect()
}

/// A comparison that names no column, or nothing that its column could hold.
pub(super) fn unfit_word(columns: &[Column], filter: &str) -> Option<String> {
    words(&filter.to_lowercase(), columns).into_iter().find(|word| match Condition::parse(word, columns) {
        Condition::AnyCellContains { .. } => word.contains(['<', '>', '=']),
        Condition::Compares { operand, .. } => matches!(operand, Operand::Unfit),
    })
}

fn column_named<'table>(columns: &'table [Column], name: &str) -> Option<&'table Column> {
    columns.iter().find(|column| column.name.to_lowercase().replace(' ', "_") == name.replace(' ', "_"))
}

/// What stands in quotes is one word, and so is a comparison with spaces around its sign or before its time or unit.
fn words(filter: &str, columns: &[Column]) -> Vec<String> {
    let mut is_quoted = false;
    let pieces = filter.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    let mut words: Vec<String> = Vec::new();
    for piece in pieces.map(|piece| piece.replace('"', "")).filter(|piece| !piece.is_empty()).take(3 * MOST_WORDS) {
        let last = words.last().map_or("", String::as_str);
        let column = column_named(columns, last.split(SIGN_LETTERS).next().unwrap_or(last));
        let is_time =
            || last.contains(SIGN_LETTERS) && column.is_some_and(|column| column.kind.is_time()) && piece.contains(':');
        let is_unit = || last.contains(SIGN_LETTERS) && last.ends_with(char::is_numeric) && Measure::is_unit(&piece);
        let joint = match column {
            Some(_) if last.ends_with(SIGN_LETTERS) || piece.starts_with(SIGN_LETTERS) || is_unit() => Some(""),
            Some(_) if is_time() && !piece.contains(SIGN_LETTERS) => Some(" "),
            _ => None,
        };
        match joint.zip(words.last_mut()) {
            Some((joint, last)) => last.extend([joint, &piece]),
            None => words.push(piece),
        }
    }
    words.truncate(MOST_WORDS);
    words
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
    Number(f64),
    /// All the times that a date such as `2026-02` stands for, by the clock that each cell is written in.
    Period(Range<f64>),
    /// The same for a time with a zone, by the clock of the column.
    Moment(Range<f64>),
    /// For text such as `1.2G`.
    Quantity(f64, Measure),
    Text(&'word str),
    /// It is nothing that this column could hold.
    Unfit,
}

impl<'table> Condition<'table> {
    fn parse(word: &'table str, columns: &'table [Column]) -> Self {
        for (sign, passing) in SIGNS {
            if let Some((name, text)) = word.split_once(sign)
                && let Some(column) = column_named(columns, name)
            {
                let is_equality = sign.ends_with('=') && !sign.starts_with(['<', '>']);
                let otherwise = if is_equality { Operand::Text(text) } else { Operand::Unfit };
                return Self::Compares {
                    column,
                    operand: Operand::of(column, text, is_equality).unwrap_or(otherwise),
                    passing,
                };
            }
        }
        Self::AnyCellContains { columns, text: word }
    }

    fn holds(&self, row: usize) -> bool {
        match self {
            Self::AnyCellContains { columns, text } => columns.iter().any(|column| contains(column.cell(row), text)),
            Self::Compares { column, operand, passing } => {
                operand.compare(column, row).is_some_and(|order| passing.contains(&order))
            }
        }
    }
}

impl<'word> Operand<'word> {
    fn of(column: &Column, text: &'word str, is_equality: bool) -> Option<Self> {
        let upper_case = text.to_uppercase();
        match column.kind {
            Kind::Time { .. } => Self::of_time(column, &upper_case),
            Kind::Number { .. } => {
                let plain = text.parse().ok().or_else(|| column.kind.read(&upper_case));
                let unit = column.unit().map_or_else(|| names::last_word(&column.name), str::to_owned);
                plain.or_else(|| Measure::in_unit(text, &unit)).map(Self::Number)
            }
            Kind::Versions => Some(Self::Text(text)),
            _ if names::is_of_versions(&column.name) => Some(Self::Text(text)),
            _ => match column.measure() {
                // `1.10` is not `1.1`, nor `007` `7`.
                Some(measure) if !is_equality || text.ends_with(char::is_alphabetic) => {
                    measure.read_typed(text).map(|value| Self::Quantity(value, measure))
                }
                _ => Some(Self::Text(text)),
            },
        }
    }

    /// It may be written plainly, or as the column writes its own.
    fn of_time(column: &Column, text: &str) -> Option<Self> {
        let Kind::Time { spelling, zone } = column.kind else { return None };
        let whole = match text.len() {
            4 => format!("{text}-01"),
            13 if text.as_bytes()[10] == b'T' => format!("{text}:00"),
            _ => text.to_owned(),
        };
        let stamp = spelling.read(&whole).or_else(|| DateReader::new(DateOrder::Ymd).read(&whole))?;
        let start = zone.map_or(stamp.as_written(), |zone| stamp.in_zone(zone.offset));
        let start = if stamp.offset.is_some() { start } else { stamp.as_written() };
        let clock = date::split_at_time(text).1.split(['+', '-']).next().unwrap_or_default();
        let end = match clock.matches(':').count() {
            _ if text.len() == 4 => Period::Year.start(start, 1),
            0 if whole != text => Period::Hour.start(start, 1),
            0 if date::names_no_day(text) => Period::Month.start(start, 1),
            0 => Period::Day.start(start, 1),
            1 => Period::Minute.start(start, 1),
            _ if clock.contains(['.', ',']) => start.next_up(),
            _ => start + 1_000.0,
        };
        Some(if stamp.offset.is_some() { Self::Moment(start..end) } else { Self::Period(start..end) })
    }

    /// How the cell stands to it. None for a gap.
    fn compare(&self, column: &Column, row: usize) -> Option<Ordering> {
        let to_range = |time: f64, range: &Range<f64>| {
            if range.contains(&time) { Some(Ordering::Equal) } else { time.partial_cmp(&range.start) }
        };
        match self {
            Self::Number(number) => column.value(row).partial_cmp(number),
            Self::Period(range) => to_range(column.written_value(row), range),
            Self::Moment(range) => to_range(column.value(row), range),
            Self::Quantity(value, measure) => measure.read(column.cell(row))?.partial_cmp(value),
            Self::Text(text) => Some(natural(column.cell(row), text)),
            Self::Unfit => None,
        }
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
