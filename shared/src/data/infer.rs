//! Finds each column's kind. Every cell has a say, so that no column is taken for what only its first rows are.

use std::slice;

use super::column::Column;
use super::date::{self, DateReader};
use super::kind::{DATE_ORDERS, Kind, TimeSpelling, is_failure, is_gap, is_value};
use super::number::{self, DECIMALS};
use crate::node::{DataSource, DateOrder, Decimal};
use crate::problem::quote;

/// The cells that say whether a column is worth examining, what its unit is, and whether its times have a zone.
const FIRST_CELLS: usize = 50;

/// Names that end like those of dates, and are lengths of time or other words.
const NOT_DATES: [&str; 12] = [
    "update",
    "candidate",
    "mandate",
    "validate",
    "响应时间",
    "等待时间",
    "运行时间",
    "持续时间",
    "执行时间",
    "加载时间",
    "处理时间",
    "平均时间",
];

/// The ways of reading a column that fit all its cells. There is at least one.
struct Readings<Way> {
    ways: Vec<Way>,
    /// The first row that two ways read differently, if more than one way is left.
    ambiguous_row: Option<usize>,
}

/// What a column's own cells say of it.
enum Finding {
    Numbers {
        readings: Readings<Decimal>,
        unit: Option<&'static str>,
    },
    Dates(Readings<DateReader>),
    /// Most cells are numbers or dates, but not this row's.
    NearlyValues {
        row: usize,
    },
    Text,
}

/// Gives each column its kind. `separator` is None for JSON.
pub(super) fn set_kinds(columns: &mut [Column], source: &DataSource, separator: Option<u8>, notes: &mut Vec<String>) {
    let findings: Vec<Finding> = columns.iter().map(|column| examine(column, source)).collect();
    // A column that is ambiguous by itself is read like the others, if those agree.
    let file_decimal = unanimous(findings.iter().filter_map(Finding::certain_decimal));
    let file_order = unanimous(findings.iter().filter_map(Finding::certain_order));
    for (column, finding) in columns.iter_mut().zip(findings) {
        column.kind = match finding {
            Finding::Text => Kind::Text,
            Finding::NearlyValues { row } => nearly_values(column, row),
            Finding::Dates(readings) => date_kind(column, &readings, file_order),
            Finding::Numbers { readings, unit } => {
                let decimal = match (readings.ambiguous_row, file_decimal) {
                    (None, _) => Ok(readings.ways[0]),
                    (Some(_), Some(decimal)) => Ok(decimal),
                    (Some(row), None) => decimal_by_separator(column, row, separator, notes),
                };
                match decimal {
                    Ok(decimal) => numbers_as_dates(column, decimal, notes).unwrap_or(Kind::Number { decimal, unit }),
                    Err(reason) => Kind::Ambiguous { reason, is_dates: false },
                }
            }
        };
        if let Some(reason) = column.kind.why_text() {
            notes.push(reason.to_owned());
        } else if !column.kind.is_text() {
            note_failures(column, notes);
        }
    }
}

impl Finding {
    fn certain_decimal(&self) -> Option<Decimal> {
        match self {
            Self::Numbers { readings, .. } if readings.ways.len() == 1 => Some(readings.ways[0]),
            _ => None,
        }
    }

    fn certain_order(&self) -> Option<DateOrder> {
        match self {
            Self::Dates(readings) if readings.ways.len() == 1 => Some(readings.ways[0].order),
            _ => None,
        }
    }
}

fn unanimous<T: PartialEq>(mut votes: impl Iterator<Item = T>) -> Option<T> {
    let first = votes.next()?;
    votes.all(|other| other == first).then_some(first)
}

fn examine(column: &Column, source: &DataSource) -> Finding {
    let first_cells: Vec<&str> = column.cells().filter(|cell| !is_gap(cell)).take(FIRST_CELLS).collect();
    let first_values: Vec<&str> = first_cells.iter().copied().filter(|cell| is_value(cell)).collect();
    if first_values.len() * 2 <= first_cells.len() {
        return Finding::Text;
    }

    let decimals = source.decimal.as_ref().map_or(&DECIMALS[..], slice::from_ref);
    let unit = first_values.iter().find_map(|cell| unit_of(cell, decimals));
    let has_mark = |cell: &str| cell.contains(['.', ',']);
    let no_number =
        match readings(column, decimals.to_vec(), has_mark, |cell, decimal| read_in_unit(cell, decimal, unit)) {
            Ok(readings) => return Finding::Numbers { readings, unit },
            Err(row) => row,
        };

    let orders = source.date_order.as_ref().map_or(&DATE_ORDERS[..], slice::from_ref);
    let readers = orders.iter().map(|order| DateReader::for_cells_like(first_values[0], *order)).collect();
    match readings(column, readers, date::depends_on_order, |cell, reader| reader.read(cell)) {
        Ok(readings) => Finding::Dates(readings),
        Err(no_date) => Finding::NearlyValues { row: no_number.max(no_date) },
    }
}

fn unit_of(cell: &str, decimals: &[Decimal]) -> Option<&'static str> {
    decimals.iter().find_map(|decimal| number::read(cell, *decimal))?.unit
}

/// Reads a number of a column that has this unit.
fn read_in_unit(cell: &str, decimal: Decimal, unit: Option<&str>) -> Option<f64> {
    let number = number::read(cell, decimal)?;
    // A bare 0.2 among percentages could mean either, but a bare amount among amounts, or a bare 0, cannot.
    let may_be_bare = unit != Some("%") || number.value == 0.0;
    (number.unit == unit || (number.unit.is_none() && may_be_bare)).then_some(number.value)
}

/// Narrows `ways` to those that read every cell. The error is the first row that none is left for.
///
/// `may_differ` says which cells the ways may differ on. The others are read only once.
fn readings<Way: Copy>(
    column: &Column,
    mut ways: Vec<Way>,
    may_differ: impl Fn(&str) -> bool,
    read: impl Fn(&str, Way) -> Option<f64>,
) -> Result<Readings<Way>, usize> {
    let mut ambiguous_row = None;
    let mut values = Vec::new();
    for (row, cell) in column.cells().enumerate().filter(|(_, cell)| !is_gap(cell)) {
        if ways.len() == 1 || !may_differ(cell) {
            read(cell, ways[0]).ok_or(row)?;
            continue;
        }
        values.clear();
        ways.retain(|way| {
            let Some(value) = read(cell, *way) else { return false };
            values.push(value);
            true
        });
        let first = *values.first().ok_or(row)?;
        if ambiguous_row.is_none() && values.iter().any(|value| *value != first) {
            ambiguous_row = Some(row);
        }
    }
    Ok(Readings { ambiguous_row: ambiguous_row.filter(|_| ways.len() > 1), ways })
}

fn locate(column: &Column, row: usize) -> String {
    format!("in the column {}, {} at row {}", quote(&column.name), quote(column.cell(row)), row + 1)
}

fn nearly_values(column: &Column, row: usize) -> Kind {
    let reason = format!(
        "the column {} is text, because row {} has {}, which is not a number or a date like the others; \
         mend or empty that cell",
        quote(&column.name),
        row + 1,
        quote(column.cell(row))
    );
    Kind::NearlyValues { reason }
}

/// The decimal mark that goes with the file's separator, for a row that has two readings. Or why there is none.
fn decimal_by_separator(
    column: &Column,
    row: usize,
    separator: Option<u8>,
    notes: &mut Vec<String>,
) -> Result<Decimal, String> {
    // Whoever separates by commas or tabs and writes 1.234 means a fraction. Semicolons go with either mark.
    if separator != Some(b';') && !column.cell(row).contains(',') {
        return Ok(Decimal::Point);
    }
    let cell = locate(column, row);
    if separator != Some(b',') {
        return Err(format!(
            "{cell} may be thousands or a fraction; give --decimal point or comma (\"decimal\" in JSON)"
        ));
    }
    notes
        .push(format!("{cell} was read as thousands; if it is a fraction, give --decimal comma (\"decimal\" in JSON)"));
    Ok(Decimal::Point)
}

fn date_kind(column: &Column, readings: &Readings<DateReader>, file_order: Option<DateOrder>) -> Kind {
    let like_the_file = readings.ways.iter().find(|reader| Some(reader.order) == file_order);
    if let (Some(row), None) = (readings.ambiguous_row, like_the_file) {
        let cell = locate(column, row);
        let reason =
            format!("{cell} may be more than one date; give --date-order dmy, mdy or ymd (\"dateOrder\" in JSON)");
        return Kind::Ambiguous { reason, is_dates: true };
    }
    let reader = *like_the_file.unwrap_or(&readings.ways[0]);
    Kind::Time {
        spelling: TimeSpelling::Written(reader),
        has_zone: column.cells().take(FIRST_CELLS).any(date::has_zone),
    }
}

/// The kind of a column of numbers that is named like dates, if all of them can be dates.
fn numbers_as_dates(column: &Column, decimal: Decimal, notes: &mut Vec<String>) -> Option<Kind> {
    if !is_name_of_dates(&column.name) {
        return None;
    }
    for spelling in [TimeSpelling::Compact, TimeSpelling::Serial(decimal)] {
        if column.cells().all(|cell| is_gap(cell) || spelling.read(cell).is_some()) {
            notes.push(format!("the numbers in the column {} were read as dates", quote(&column.name)));
            return Some(Kind::Time { spelling, has_zone: false });
        }
    }
    None
}

fn is_name_of_dates(name: &str) -> bool {
    let name = name.to_lowercase();
    let has_the_word = ["date", "日期", "时间"].iter().any(|word| name.starts_with(word) || name.ends_with(word));
    (name == "day" || has_the_word) && !NOT_DATES.iter().any(|word| name.ends_with(word))
}

fn note_failures(column: &Column, notes: &mut Vec<String>) {
    if column.contains_any(&['#', 'i', 'I'])
        && let Some(row) = column.cells().position(is_failure)
    {
        let first = format!("{} at row {}", quote(column.cell(row)), row + 1);
        notes.push(format!("in the column {}, cells such as {first} are gaps", quote(&column.name)));
    }
}
