//! How table cells sort: as numbers where they are numbers, and else as text with its digits by value.

use std::cmp::Ordering;

use crate::quantity::Measure;

/// The value of a cell such as `45`, `2.3%`, `1,200`, `-$5` or `120 ms`, in its own unit.
pub fn number(cell: &str) -> Option<f64> {
    Measure::PLAIN.read(cell)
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
    let measure = Measure::of(cells.iter().copied());
    sorted_by(cells, &|cell| measure?.read(cell), descending)
}

/// Cells that have no value come after those that do.
pub fn sorted_by(cells: &[&str], value_of: &dyn Fn(&str) -> Option<f64>, descending: bool) -> Vec<usize> {
    let values: Vec<Option<f64>> = cells.iter().map(|cell| value_of(cell)).collect();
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
        for ascending in [
            &["900ms", "1.2 s", "2 min"][..],
            &["0", "4.0K", "1010K", "1.0M", "980M", "1.2G", "2T"],
            &["900Ki", "512Mi", "2Gi"],
            &["45s", "5m30s", "20m", "3h", "2d4h", "11d"],
            &["250m", "1", "1500m", "2"],
            &["12B", "3.4kB", "72.8MB", "1.2GB"],
        ] {
            assert_eq!(sort(&ascending.iter().rev().copied().collect::<Vec<_>>(), false), ascending);
        }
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
