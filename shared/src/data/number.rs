//! Numbers as people write them: with either decimal mark, thousands marks, a percent sign or a currency.

use crate::node::Decimal;
use crate::real::narrow;

pub(super) const DECIMALS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
const UNITS: [&str; 12] = ["%", "$", "€", "£", "¥", "￥", "₹", "元", "USD", "EUR", "CHF", "RMB"];

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub(super) value: f64,
    pub(super) unit: Option<&'static str>,
}

/// Whether a cell is a number with one decimal mark or the other.
pub(super) fn is_number(cell: &str) -> bool {
    DECIMALS.iter().any(|decimal| read(cell, *decimal).is_some())
}

pub(super) fn read(cell: &str, decimal: Decimal) -> Option<Number> {
    if is_code(cell) {
        return None;
    }
    if let Ok(value) = cell.parse::<f64>()
        && (decimal == Decimal::Point || !cell.contains('.'))
    {
        return value.is_finite().then_some(Number { value, unit: None });
    }
    if cell.len() > 40 || !cell.chars().any(|letter| narrow(letter).is_ascii_digit()) {
        return None;
    }
    read_formatted(&cell.chars().map(narrow).collect::<String>(), decimal)
}

/// Leading zeros make a code, such as a postcode, and beyond 15 digits a whole number is an id that no f64 holds.
fn is_code(cell: &str) -> bool {
    let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    matches!(unsigned, [b'0', b'0'..=b'9', ..]) || (unsigned.len() > 15 && unsigned.iter().all(u8::is_ascii_digit))
}

fn read_formatted(text: &str, decimal: Decimal) -> Option<Number> {
    // Accountants put a negative amount in brackets.
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let mut is_negative = bracketed.is_some();
    let mut rest = bracketed.unwrap_or(text);
    let mut unit = None;
    // A sign may stand on either side of a currency, and in some ledgers after the number.
    for _ in 0..2 {
        if !is_negative && let Some(unsigned) = rest.strip_prefix(['-', '–']).or_else(|| rest.strip_suffix('-')) {
            is_negative = true;
            rest = unsigned.trim();
        }
        if unit.is_none()
            && let Some((found, without_unit)) = split_unit(rest)
        {
            unit = Some(found);
            rest = without_unit.trim();
        }
    }
    let size = read_digits(rest.strip_prefix('+').unwrap_or(rest), decimal)?;
    Some(Number { value: if is_negative { -size } else { size }, unit })
}

/// The unit at either end of a text, and the rest.
fn split_unit(text: &str) -> Option<(&'static str, &str)> {
    UNITS.into_iter().find_map(|unit| Some((unit, text.strip_prefix(unit).or_else(|| text.strip_suffix(unit))?)))
}

/// Reads digits with their decimal mark and their thousands marks.
fn read_digits(text: &str, decimal: Decimal) -> Option<f64> {
    let (decimal_mark, thousands_mark) = match decimal {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([thousands_mark, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']).collect();
    let digits = groups.concat();
    if !is_well_grouped(&groups) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    format!("{digits}.{fraction}").parse::<f64>().ok().filter(|value| value.is_finite())
}

fn is_well_grouped(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let middle_has_size = |size: usize| middle.iter().all(|group| group.len() == size);
    // India groups by twos above the first thousand.
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (middle_has_size(3) || middle_has_size(2))
}
