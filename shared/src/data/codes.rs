//! Columns that could be read as numbers or dates, and would then no longer say what they say.

use super::column::Column;
use super::kind::{Kind, is_gap, is_size};
use super::names;
use crate::quantity::Measure;

/// The kind of such a column, judged by `first_cells`, which have no gaps. With `is_settled`, the caller has said how
/// its numbers or dates are written.
pub(super) fn kind_of(column: &Column, first_cells: &[&str], is_settled: bool) -> Option<Kind> {
    let all = |holds: fn(&str) -> bool| first_cells.iter().all(|cell| holds(cell));
    let name = &column.name;
    let has_dots = all(|cell| dotted_parts(cell).is_some()) && first_cells.iter().any(|cell| cell.contains('.'));
    let has_phones =
        column.contains(b'+') && column.cells().any(is_phone) && !column.contains(b'-') && !names::is_of_amounts(name);
    if has_phones || all(is_address) || (names::is_of_versions(name) && has_dots) {
        return Some(Kind::Text);
    }
    if names::is_of_phones(name) && all(|cell| cell.len() >= 7) {
        return Some(Kind::Text);
    }
    if is_settled || !has_dots {
        return None;
    }
    let cells = || column.cells().filter(|cell| !is_gap(cell));
    // Whoever writes a date as 3.11.10 has a leading zero in some row, or names the column for it.
    if !names::is_of_time(name) && cells().all(|cell| dotted_parts(cell) == Some(3) && has_short_parts(cell)) {
        return Some(Kind::Text);
    }
    if names::is_of_amounts(name) || !cells().all(|cell| dotted_parts(cell) == Some(2) && has_short_parts(cell)) {
        return None;
    }
    // A program writes all its numbers with two decimals, or none with a last zero. 1.10 beside 1.9 is neither.
    let minors = || cells().filter_map(|cell| Some(cell.split_once('.')?.1));
    let would_change = minors().any(|minor| minor.len() == 2 && minor.ends_with('0'));
    (would_change && (names::may_be_of_versions(name) || minors().any(|minor| minor.len() == 1)))
        .then_some(Kind::Versions)
}

/// `5M` may as well be five million, so the name or a unit such as `Mi` or `MB` must tell of bytes.
pub(super) fn kind_of_sizes(column: &Column) -> Option<Kind> {
    let cells = || column.cells().filter(|cell| !is_gap(cell));
    let names_bytes = |cell: &str| cell.trim_end_matches(char::is_alphabetic).len() + 1 < cell.len();
    if !cells().all(|cell| is_size(cell) || cell == "0")
        || !(names::is_of_sizes(&column.name) || cells().all(names_bytes))
    {
        return None;
    }
    let is_binary = !cells().any(|cell| names_bytes(cell) && !cell.contains('i'));
    let (base, units) = if is_binary {
        (1_024_f64, ["B", "KiB", "MiB", "GiB", "TiB"])
    } else {
        (1_000.0, ["B", "kB", "MB", "GB", "TB"])
    };
    let measure = Measure::Amount { is_binary };
    let largest = cells().filter_map(|cell| measure.read(cell)).reduce(f64::max)?;
    // The largest has two digits at least, so that the small ones are no mere fractions.
    let power = ((largest / 10.0).log(base) as usize).min(units.len() - 1);
    Some(Kind::Sizes { measure, unit: units[power], bytes: base.powi(power as i32) })
}

/// How many parts a cell of only digits and dots has.
fn dotted_parts(cell: &str) -> Option<usize> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    cell.split('.').try_fold(0, |count, part| is_digits(part).then_some(count + 1))
}

fn has_short_parts(cell: &str) -> bool {
    cell.split('.').all(|part| part.len() == 1 || (part.len() == 2 && !part.starts_with('0')))
}

fn is_address(cell: &str) -> bool {
    cell.parse::<std::net::Ipv4Addr>().is_ok()
}

fn is_phone(cell: &str) -> bool {
    let Some(rest) = cell.strip_prefix('+') else { return false };
    rest.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ')
        && rest.bytes().filter(u8::is_ascii_digit).count() >= 8
}
