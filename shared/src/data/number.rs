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
    if (decimal == Decimal::Point || !cell.contains('.'))
        && let Ok(value) = cell.parse::<f64>()
    {
        return value.is_finite().then_some(Number { value, unit: None });
    }
    if cell.len() > 40 || !cell.chars().any(|letter| narrow(letter).is_ascii_digit()) {
        return None;
    }
    if cell.is_ascii() {
        read_formatted(cell, decimal)
    } else {
        read_formatted(&cell.chars().map(narrow).collect::<String>(), decimal)
    }
}

/// How many decimals a cell has that is only digits, with at most a minus and a point. Most are, and it is quickly seen.
pub(super) fn plain_decimals(cell: &str) -> Option<usize> {
    let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let whole = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match &unsigned[whole..] {
        _ if whole == 0 || whole > 15 || (whole > 1 && unsigned[0] == b'0') => None,
        [] => Some(0),
        [b'.', fraction @ ..] if !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit) => {
            Some(fraction.len())
        }
        _ => None,
    }
}

/// Leading zeros make a code, such as a postcode, and beyond 15 digits a whole number is an id that no f64 holds.
/// Nobody writes several digits before an unsigned exponent, but a hexadecimal id has them: `73928e03`.
pub(super) fn is_code(cell: &str) -> bool {
    let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match &unsigned[digits..] {
        _ if digits > 1 && unsigned[0] == b'0' => true,
        [] => digits > 15,
        [b'e' | b'E', exponent @ ..] => {
            exponent.iter().all(u8::is_ascii_digit) && (digits > 1 || exponent.len() > 3 || unsigned[0] == b'0')
        }
        _ => false,
    }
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
    // A ledger's credit has its cents, and `18+` is no number.
    let credit =
        rest.strip_suffix('+').filter(|credit| credit.rfind(['.', ',']).is_some_and(|mark| mark + 3 == credit.len()));
    let size = read_digits(rest.strip_prefix('+').or(credit).unwrap_or(rest), decimal)?;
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
    let is_mark = |letter: char| [thousands_mark, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'].contains(&letter);
    if !is_well_grouped(whole.split(is_mark)) || !whole.chars().all(|letter| letter.is_ascii_digit() || is_mark(letter))
    {
        return None;
    }
    let mut plain = String::with_capacity(text.len() + 1);
    plain.extend(whole.chars().filter(char::is_ascii_digit).chain(['.']).chain(fraction.chars()));
    plain.parse::<f64>().ok().filter(|value| value.is_finite())
}

fn is_well_grouped<'text>(mut groups: impl DoubleEndedIterator<Item = &'text str> + Clone) -> bool {
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else { return true };
    let middle_has_size = |size: usize| groups.clone().all(|group| group.len() == size);
    // India groups by twos above the first thousand.
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (middle_has_size(3) || middle_has_size(2))
}
