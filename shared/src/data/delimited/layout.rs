//! Where a file's table starts, and what its header is.

use super::sample::{Row, sample, usual_width};
use super::separator;
use crate::data::kind::{is_date, is_gap, is_size, is_value};
use crate::node::DataSource;
use crate::problem::quote;

const HEADER_ADVICE: &str = "if that is wrong, give --header-row (\"headerRow\" in JSON)";
/// A header that an empty line sets apart is looked for among this many rows.
const PREAMBLE_ROWS: usize = 8;
const LONGEST_UNIT: usize = 7;

pub(in crate::data) struct Layout {
    pub(in crate::data) separator: u8,
    pub(super) start: Start,
    /// Under the header stands a second one, or a row of units.
    pub(super) has_second_header: bool,
    /// The most cells that a row of the sample has.
    pub(super) greatest_width: usize,
    pub(in crate::data) is_one_column: bool,
    /// A row may end at its last filled cell, as a workbook's does.
    pub(in crate::data) has_ragged_rows: bool,
}

/// The first line of the table.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) line: usize,
    pub(super) is_header: bool,
}

impl Layout {
    pub(in crate::data) fn of(text: &str, source: &DataSource, notes: &mut Vec<String>) -> Result<Self, String> {
        let declared = separator::declared(text);
        let above_header = source.header_row.unwrap_or(0).saturating_sub(1) as usize;
        let skipped_lines = above_header.max(usize::from(declared.is_some()));
        let separator = match source.separator.as_deref().or(declared) {
            Some(name) => separator::parse(name)?,
            None => separator::guess(text, skipped_lines),
        };
        let rows = sample(text, separator, skipped_lines);
        let start = match source.header_row {
            Some(header_row) => Start { line: skipped_lines + 1, is_header: header_row > 0 },
            None => guess_start(&rows),
        };

        let second_header = if start.is_header { second_header(&rows, start.line) } else { None };
        if let Some(Row { line, .. }) = second_header {
            notes.push(format!("line {line} holds no number, and was read as part of the header"));
        }
        let line = start.line;
        let above = rows.iter().take_while(|row| row.line < line).count();
        if above > 0 {
            let example = quote(&rows[0].cells[0]);
            notes.push(format!("{above} lines above line {line} were skipped, such as {example}; {HEADER_ADVICE}"));
        }
        if !start.is_header && source.header_row.is_none() {
            notes.push(format!("line {line} was read as data, since it looks like the next; {HEADER_ADVICE}"));
        }
        let greatest_width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        Ok(Self {
            separator,
            start,
            has_second_header: second_header.is_some(),
            greatest_width,
            is_one_column: usual_width(&rows) == 1,
            has_ragged_rows: false,
        })
    }
}

fn guess_start(rows: &[Row]) -> Start {
    if let Some(header) = header_below_summary(rows) {
        return Start { line: header.line, is_header: true };
    }
    let width = usual_width(rows);
    let is_comment = |row: &Row| row.cells[0].starts_with("# ");
    let full_rows: Vec<&Row> = rows.iter().filter(|row| row.cells.len() >= width && !is_comment(row)).collect();
    let index = header_set_apart(&full_rows).unwrap_or(0);
    let Some(first) = full_rows.get(index) else { return Start { line: 1, is_header: true } };
    let is_like_next = full_rows.get(index + 1).is_some_and(|next| are_alike(first, next));
    // As `du` prints them.
    let starts_with_size = |row: &&Row| is_size(&row.cells[0]);
    let are_sizes =
        (starts_with_size(first) || first.cells[0] == "0") && full_rows[index + 1..].iter().any(starts_with_size);
    Start { line: first.line, is_header: !are_sizes && (has_only_words(first) || counts_years(first) || !is_like_next) }
}

/// A statement's summary may have more lines than its table. The table is then the wider, or else the one with dates.
fn header_below_summary(rows: &[Row]) -> Option<&Row> {
    let is_dated =
        |rows: &[Row]| rows.iter().filter(|row| row.cells.iter().any(|cell| is_date(cell))).count() * 2 > rows.len();
    let is_header = |index: &usize| {
        let (above, header, below) = (&rows[..*index], &rows[*index], &rows[index + 1..]);
        let widest_above = above.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_wider = header.cells.len() > widest_above && below[0].cells.len() > widest_above;
        let is_set_apart =
            header.follows_blank_line && header.cells.len() >= widest_above && header.cells != above[0].cells;
        let names_all = || has_only_words(header) && header.cells.iter().all(|cell| !cell.is_empty());
        (is_wider || is_set_apart)
            && names_all()
            && !has_only_words(&below[0])
            && (is_wider || (is_dated(below) && !is_dated(above)))
    };
    (1..rows.len().saturating_sub(1)).find(is_header).map(|index| &rows[index])
}

/// Lines about the file may be as wide as the table, and then an empty line sets the header apart.
fn header_set_apart(rows: &[&Row]) -> Option<usize> {
    (0..rows.len().saturating_sub(1).min(PREAMBLE_ROWS)).find(|&index| {
        let is_in_first_half = index < rows.len() - index;
        is_in_first_half
            && rows[index].follows_blank_line
            && has_only_words(rows[index])
            && !has_only_words(rows[index + 1])
    })
}

fn has_only_words(row: &Row) -> bool {
    !row.cells.iter().any(|cell| is_value(cell))
}

/// Whether two rows have their numbers in the same places. Years are set apart, since they often name columns.
fn are_alike(first: &Row, next: &Row) -> bool {
    first.cells.iter().zip(&next.cells).all(|(above, below)| {
        below.is_empty() || (is_value(above) == is_value(below) && is_year(above) == is_year(below))
    })
}

fn counts_years(row: &Row) -> bool {
    let years: Vec<i32> = row.cells.iter().filter(|cell| is_year(cell)).filter_map(|cell| cell.parse().ok()).collect();
    years.len() > 2 && years.windows(2).all(|pair| (pair[1] - pair[0]).abs() == 1)
}

fn is_year(cell: &str) -> bool {
    cell.len() == 4 && cell.parse::<u32>().is_ok_and(|year| (1900..2200).contains(&year))
}

/// The row under the header, if it has no number, and the next are mostly numbers or it holds only their units.
fn second_header(rows: &[Row], header_line: usize) -> Option<&Row> {
    let below: Vec<&Row> = rows.iter().filter(|row| row.line > header_line).take(4).collect();
    let (first, rest) = below.split_first()?;
    let is_above_values = rest.len() > 1 && rest.iter().all(|row| is_mostly_values(row));
    let header = &rows.iter().find(|row| row.line == header_line)?.cells;
    let has_groups = header.len() < first.cells.len()
        || header.windows(2).any(|pair| pair[0].is_empty() || pair[1].is_empty() || pair[0] == pair[1]);
    // A row with a name of its own, such as `Ann,absent,absent`, is data.
    let is_name = |(column, cell): (usize, &String)| {
        !is_gap(cell)
            && !cell.starts_with(['(', '['])
            && !rest.iter().any(|row| row.cells.get(column).is_some_and(|below| is_value(below)))
    };
    let is_above_values = is_above_values && (has_groups || !first.cells.iter().enumerate().any(is_name));
    (has_only_names_or_units(first) && (is_above_values || has_only_units(first, rest))).then_some(*first)
}

fn has_only_units(row: &Row, below: &[&Row]) -> bool {
    let is_unit = |(column, cell): (usize, &String)| {
        let figures = || below.iter().filter_map(|row| row.cells.get(column)).filter(|cell| !is_gap(cell));
        let looks_like_one = cell.chars().count() <= LONGEST_UNIT || cell.starts_with(['(', '[']);
        looks_like_one && figures().next().is_some() && figures().all(|cell| is_value(cell))
    };
    let filled = || row.cells.iter().enumerate().filter(|(_, cell)| !is_gap(cell));
    filled().next().is_some() && filled().all(is_unit)
}

fn has_only_names_or_units(row: &Row) -> bool {
    // A dash stands for no unit, unless the row has a name and so is one with gaps.
    let is_unnamed = matches!(row.cells[0].as_str(), "" | "-");
    row.cells.iter().all(|cell| match cell.as_str() {
        "" => true,
        "-" => is_unnamed,
        other => !is_value(other) && !is_gap(other),
    })
}

fn is_mostly_values(row: &Row) -> bool {
    let values = row.cells.iter().filter(|cell| is_value(cell)).count();
    let filled = row.cells.iter().filter(|cell| !is_gap(cell)).count();
    values * 2 > filled.max(2)
}
