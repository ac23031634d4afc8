//! How table cells sort: as numbers where they are numbers, and else as text with its digits by value.

use std::cmp::Ordering;

/// Units that one column may mix, each as a multiple of one, a millisecond or a byte.
const UNITS: [(&str, f64); 20] = [
    ("k", 1e3),
    ("K", 1e3),
    ("M", 1e6),
    ("万", 1e4),
    ("亿", 1e8),
    ("ns", 1e-6),
    ("µs", 1e-3),
    ("us", 1e-3),
    ("s", 1e3),
    ("min", 6e4),
    ("h", 3.6e6),
    ("kB", 1e3),
    ("KB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("TB", 1e12),
    ("KiB", 1024.0),
    ("MiB", 1_048_576.0),
    ("GiB", 1_073_741_824.0),
    ("TiB", 1_099_511_627_776.0),
];

/// The value of a cell such as `45`, `2.3%`, `1,200`, `-$5` or `120 ms`.
pub fn number(cell: &str) -> Option<f64> {
    let cell = cell.trim().replace('−', "-");
    let start = cell.find(|letter: char| letter.is_ascii_digit() || letter == '.')?;
    let (prefix, rest) = cell.split_at(start);
    if !prefix.chars().all(|letter| "+-$€£¥￥~≈ ".contains(letter)) {
        return None;
    }
    let sign = if prefix.contains('-') { -1.0 } else { 1.0 };
    if let Some(plain) = rest.parse::<f64>().ok().filter(|plain| plain.is_finite()) {
        return Some(sign * plain);
    }
    let unit_start = rest.find(|letter: char| !letter.is_ascii_digit() && !",.".contains(letter));
    let (digits, unit) = rest.split_at(unit_start.unwrap_or(rest.len()));
    Some(sign * with_commas(digits)? * factor(unit.trim())?)
}

/// Reads digits in which a comma marks thousands if three digits follow it, and else a fraction.
fn with_commas(digits: &str) -> Option<f64> {
    let whole = digits.split('.').next().unwrap_or(digits);
    let marks_fraction = whole.rsplit_once(',').is_some_and(|(_, last)| last.len() != 3);
    digits.replace(',', if marks_fraction { "." } else { "" }).parse().ok()
}

/// What a unit multiplies its number by. None for text that is no unit, being long or having digits.
fn factor(unit: &str) -> Option<f64> {
    if unit.chars().count() > 5 || unit.chars().any(|letter| letter.is_ascii_digit()) {
        return None;
    }
    Some(UNITS.iter().find(|(name, _)| *name == unit).map_or(1.0, |(_, factor)| *factor))
}

fn is_blank(cell: &str) -> bool {
    matches!(cell.trim(), "" | "-" | "–" | "—" | "N/A" | "n/a")
}

/// Whether a column should be set to the right, as figures are.
pub fn is_numeric<'cell>(cells: impl Iterator<Item = &'cell str>) -> bool {
    let mut filled = cells.filter(|cell| !is_blank(cell)).peekable();
    filled.peek().is_some() && filled.all(|cell| number(cell).is_some())
}

/// The order of the rows, by one column's cells. Blank cells stay last either way.
pub fn sorted(cells: &[&str], descending: bool) -> Vec<usize> {
    let values: Vec<Option<f64>> = cells.iter().map(|cell| number(cell)).collect();
    let blank: Vec<bool> = cells.iter().map(|cell| is_blank(cell)).collect();
    let mut rows: Vec<usize> = (0..cells.len()).collect();
    rows.sort_by(|&a, &b| {
        let order = match (values[a], values[b]) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => natural(cells[a], cells[b]),
        };
        blank[a].cmp(&blank[b]).then(if descending { order.reverse() } else { order })
    });
    rows
}

/// Compares without regard to case, and with digits by value, so that `v9` comes before `v10`.
pub(crate) fn natural(mut left: &str, mut right: &str) -> Ordering {
    while let (Some(left_letter), Some(right_letter)) = (left.chars().next(), right.chars().next()) {
        let order = if left_letter.is_ascii_digit() && right_letter.is_ascii_digit() {
            compare_digits(take_digits(&mut left), take_digits(&mut right))
        } else {
            left = &left[left_letter.len_utf8()..];
            right = &right[right_letter.len_utf8()..];
            left_letter.to_lowercase().cmp(right_letter.to_lowercase())
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len())
}

/// Takes the digits off the start of `text`.
fn take_digits<'text>(text: &mut &'text str) -> &'text str {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    *text = rest;
    digits
}

/// Compares by value, however many digits there are, and then by the number of leading zeros.
fn compare_digits(left: &str, right: &str) -> Ordering {
    let left_value = left.trim_start_matches('0');
    let right_value = right.trim_start_matches('0');
    left_value.len().cmp(&right_value.len()).then(left_value.cmp(right_value)).then(left.len().cmp(&right.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sort<'a>(cells: &[&'a str], descending: bool) -> Vec<&'a str> {
        sorted(cells, descending).into_iter().map(|row| cells[row]).collect()
    }

    #[test]
    fn figures_sort_by_value_however_they_are_written() {
        let ascending = ["-$5", "0,5", "2.3%", "45", "1e3", "1,200", "1.5k", "12,000.5"];
        let shuffled = ["1,200", "45", "12,000.5", "2.3%", "1.5k", "-$5", "1e3", "0,5"];
        assert_eq!(sort(&shuffled, false), ascending);
        assert_eq!(sort(&["1.2 s", "900ms", "2 min"], false), ["900ms", "1.2 s", "2 min"]);
    }

    #[test]
    fn text_sorts_naturally_and_blanks_stay_last() {
        assert_eq!(sort(&["v1.10", "", "V1.9", "a"], false), ["a", "V1.9", "v1.10", ""]);
        assert_eq!(sort(&["a12", "a007", "a7"], false), ["a7", "a007", "a12"]);
        assert_eq!(sort(&["1", "—", "3"], true), ["3", "1", "—"]);
    }

    #[test]
    fn dates_versions_and_names_are_not_numbers() {
        for cell in ["2026-01-02", "1.2.3", "/api/v2", "12:30", ".", "NaN", "3 little pigs"] {
            assert_eq!(number(cell), None, "{cell}");
        }
        assert!(is_numeric(["1", "", "2%"].into_iter()) && !is_numeric([""].into_iter()));
    }
}
