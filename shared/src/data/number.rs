//! Numbers as people write them: with either decimal mark, thousands marks, a percent sign or a currency.

use crate::node::Decimal;
use crate::real::narrow;

const UNITS: [&str; 12] = ["%", "$", "€", "£", "¥", "￥", "₹", "元", "USD", "EUR", "CHF", "RMB"];

/// The value, and its unit or "".
pub(super) fn read(cell: &str, decimal: Decimal) -> Option<(f64, &'static str)> {
    let bare = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    // Leading zeros make a code, such as a postcode, and beyond 15 digits a whole number is an id that no f64 holds.
    if matches!(bare, [b'0', b'0'..=b'9', ..]) || bare.len() > 15 && bare.iter().all(u8::is_ascii_digit) {
        return None;
    }
    match cell.parse::<f64>() {
        Ok(plain) if decimal == Decimal::Point || !cell.contains('.') => plain.is_finite().then_some((plain, "")),
        _ if cell.len() > 40 || !cell.chars().any(|letter| narrow(letter).is_ascii_digit()) => None,
        _ => written_out(&cell.chars().map(narrow).collect::<String>(), decimal),
    }
}

fn written_out(text: &str, decimal: Decimal) -> Option<(f64, &'static str)> {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (mut rest, mut negative, mut unit) = (bracketed.unwrap_or(text), bracketed.is_some(), "");
    // A sign may stand on either side of a currency, and in some ledgers after the number.
    for _ in 0..2 {
        if let Some(unsigned) = rest.strip_prefix(['-', '–']).or_else(|| rest.strip_suffix('-')).filter(|_| !negative)
        {
            (rest, negative) = (unsigned.trim(), true);
        }
        if let Some((own, bare)) = UNITS
            .iter()
            .filter(|_| unit.is_empty())
            .find_map(|own| Some((own, rest.strip_prefix(own).or_else(|| rest.strip_suffix(own))?)))
        {
            (unit, rest) = (own, bare.trim());
        }
    }
    let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let rest = rest.strip_prefix('+').unwrap_or(rest);
    let (whole, fraction) = rest.split_once(mark).unwrap_or((rest, ""));
    let groups: Vec<&str> = whole.split([other, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']).collect();
    // India groups by twos above the first thousand.
    let grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && [2, 3].iter().any(|size| middle.iter().all(|group| group.len() == *size))
        }
        _ => true,
    };
    let digits = groups.concat();
    let value = format!("{digits}.{fraction}")
        .parse::<f64>()
        .ok()
        .filter(|value| value.is_finite() && grouped && digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some((if negative { -value } else { value }, unit))
}
