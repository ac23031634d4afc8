//! Finds each column's kind. Every cell has a say, so that no column is taken for what only its first rows are.

use std::collections::BTreeSet;
use std::slice;

use jiff::tz::Offset;
use rayon::prelude::*;

use super::column::{Column, ROWS_A_THREAD, row_count};
use super::date::{self, DateReader, Stamp};
use super::kind::{DATE_ORDERS, Kind, TimeSpelling, Zone, is_failure, is_gap, is_size, is_value};
use super::number::{self, DECIMALS};
use super::{codes, names};
use crate::node::{DataSource, DateOrder, Decimal};
use crate::problem::quote;

/// The cells that say whether a column is worth examining, and what its unit is.
const FIRST_CELLS: usize = 50;

/// The ways of reading a column that fit all its cells. There is at least one.
struct Readings<Way> {
    ways: Vec<Way>,
    /// The first row that two ways read differently, if more than one way is left.
    ambiguous_row: Option<usize>,
}

/// What a column's own cells say of it.
enum Finding {
    Numbers { readings: Readings<Decimal>, unit: Option<&'static str> },
    Dates(Readings<DateReader>),
    Settled(Kind),
}

/// How a table was written, which hints at how its numbers are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Separated(u8),
    Json,
    Pandas,
}

/// Gives each column its kind.
pub(super) fn set_kinds(
    columns: &mut [Column],
    source: &DataSource,
    origin: Origin,
    this_year: Option<i16>,
    notes: &mut Vec<String>,
) {
    let columns_a_thread = ROWS_A_THREAD / row_count(columns).max(1) + 1;
    let findings: Vec<Finding> =
        columns.par_iter().with_min_len(columns_a_thread).map(|column| examine(column, source, this_year)).collect();
    // A column that is ambiguous by itself is read like the others, if those agree.
    let file_decimal = unanimous(findings.iter().filter_map(Finding::certain_decimal));
    let file_order = unanimous(findings.iter().filter_map(Finding::certain_order));
    for (column, finding) in columns.iter_mut().zip(findings) {
        column.kind = match finding {
            Finding::Settled(kind) => kind,
            Finding::Dates(readings) => date_kind(column, &readings, file_order, notes),
            Finding::Numbers { readings, unit } => {
                let decimal = match (readings.ambiguous_row, file_decimal) {
                    (None, _) => Ok(readings.ways[0]),
                    (Some(_), Some(decimal)) => Ok(decimal),
                    (Some(row), None) => decimal_by_separator(column, row, origin, notes),
                };
                match decimal {
                    Ok(decimal) => {
                        numbers_as_dates(column, decimal, origin, notes).unwrap_or(Kind::Number { decimal, unit })
                    }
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

/// The latest that a year of two digits may stand for.
fn last_year(name: &str, this_year: Option<i16>) -> i16 {
    match this_year {
        Some(year) if names::is_of_the_past(name) => year,
        Some(year) if names::is_of_the_future(name) => year + 70,
        Some(year) => year + 10,
        None => date::USUAL_LAST_YEAR,
    }
}

fn examine(column: &Column, source: &DataSource, this_year: Option<i16>) -> Finding {
    let first_cells: Vec<&str> = column.cells().filter(|cell| !is_gap(cell)).take(FIRST_CELLS).collect();
    let first_values: Vec<&str> = first_cells.iter().copied().filter(|cell| is_value(cell)).collect();
    if let Some(sizes) = first_cells.iter().any(|cell| is_size(cell)).then(|| codes::kind_of_sizes(column)).flatten() {
        return Finding::Settled(sizes);
    }
    if first_values.len() * 2 <= first_cells.len() {
        return Finding::Settled(Kind::Text);
    }
    if let Some(kind) = codes::kind_of(column, &first_cells, source.decimal.is_some() || source.date_order.is_some()) {
        return Finding::Settled(kind);
    }

    let decimals = source.decimal.as_ref().map_or(&DECIMALS[..], slice::from_ref);
    let unit = first_values.iter().find_map(|cell| unit_of(cell, decimals));
    let tells_nothing =
        |cell: &str, so_far: &Readings<Decimal>| match number::plain_decimals(cell).filter(|_| unit != Some("%")) {
            Some(0) => true,
            Some(_) if so_far.ways == [Decimal::Point] => true,
            // One more like 1.234, which may be thousands.
            Some(3) => {
                so_far.ambiguous_row.is_some()
                    && so_far.ways.len() > 1
                    && cell.len() <= 7
                    && !cell.trim_start_matches('-').starts_with('0')
            }
            _ => false,
        };
    let no_number =
        match readings(column, decimals.to_vec(), tells_nothing, |cell, decimal| read_in_unit(cell, decimal, unit)) {
            Ok(readings) => return Finding::Numbers { readings, unit },
            Err(row) if number::is_code(column.cell(row)) && column.cell(row).chars().all(char::is_alphanumeric) => {
                return Finding::Settled(Kind::Text);
            }
            Err(row) if is_size(column.cell(row)) => return Finding::Settled(Kind::Text),
            Err(row) => row,
        };

    let orders = source.date_order.as_ref().map_or(&DATE_ORDERS[..], slice::from_ref);
    let readers = orders
        .iter()
        .map(|order| DateReader::for_cells_like(first_values[0], *order, last_year(&column.name, this_year)))
        .collect();
    // Every cell is read later, once the order is settled.
    let tells_nothing =
        |cell: &str, so_far: &Readings<DateReader>| so_far.ways.len() == 1 || !date::depends_on_order(cell);
    let read = |cell: &str, reader: DateReader| reader.read(cell).map(Stamp::as_written);
    match readings(column, readers, tells_nothing, read) {
        Ok(readings) if readings.ways[0].read(first_values[0]).is_some() => Finding::Dates(readings),
        Ok(_) => Finding::Settled(nearly_values(column, no_number)),
        Err(no_date) => Finding::Settled(nearly_values(column, no_number.max(no_date))),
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
/// The cells that are known to change nothing are passed over.
fn readings<Way: Copy>(
    column: &Column,
    ways: Vec<Way>,
    tells_nothing: impl Fn(&str, &Readings<Way>) -> bool,
    read: impl Fn(&str, Way) -> Option<f64>,
) -> Result<Readings<Way>, usize> {
    let mut readings = Readings { ways, ambiguous_row: None };
    let mut values = Vec::new();
    for (row, cell) in column.cells().enumerate() {
        if tells_nothing(cell, &readings) || is_gap(cell) {
            continue;
        }
        values.clear();
        readings.ways.retain(|way| read(cell, *way).map(|value| values.push(value)).is_some());
        let first = *values.first().ok_or(row)?;
        if values.iter().any(|value| *value != first) {
            readings.ambiguous_row.get_or_insert(row);
        }
    }
    readings.ambiguous_row.take_if(|_| readings.ways.len() == 1);
    Ok(readings)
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
    origin: Origin,
    notes: &mut Vec<String>,
) -> Result<Decimal, String> {
    // Whoever separates by commas or tabs and writes 1.234 means a fraction. Semicolons go with either mark.
    if origin != Origin::Separated(b';') && !column.cell(row).contains(',') {
        return Ok(Decimal::Point);
    }
    let cell = locate(column, row);
    if origin != Origin::Separated(b',') {
        return Err(format!(
            "{cell} may be thousands or a fraction; give --decimal point or comma (\"decimal\" in JSON)"
        ));
    }
    notes
        .push(format!("{cell} was read as thousands; if it is a fraction, give --decimal comma (\"decimal\" in JSON)"));
    Ok(Decimal::Point)
}

fn date_kind(
    column: &Column,
    readings: &Readings<DateReader>,
    file_order: Option<DateOrder>,
    notes: &mut Vec<String>,
) -> Kind {
    let like_the_file = readings.ways.iter().find(|reader| Some(reader.order) == file_order);
    if let (Some(row), None) = (readings.ambiguous_row, like_the_file) {
        let cell = locate(column, row);
        let reason =
            format!("{cell} may be more than one date; give --date-order dmy, mdy or ymd (\"dateOrder\" in JSON)");
        return Kind::Ambiguous { reason, is_dates: true };
    }
    let reader = *like_the_file.unwrap_or(&readings.ways[0]);
    let kind = time_kind(column, TimeSpelling::Written(reader)).unwrap_or_else(|row| nearly_values(column, row));
    if reader.has_short_years()
        && !names::is_of_the_past(&column.name)
        && let Some(row) = (0..column.rows()).find(|row| column.value(*row) < 0.0)
    {
        notes.push(format!(
            "{} was read as in the last century; if it is not, write its year in full",
            locate(column, row)
        ));
    }
    kind
}

/// Reads every cell, and leaves the column with their values. The error is the first row that is no time.
fn time_kind(column: &Column, spelling: TimeSpelling) -> Result<Kind, usize> {
    let mut values = vec![f64::NAN; column.rows()];
    let read_chunk = |(chunk, values): (usize, &mut [f64])| {
        let mut offsets = BTreeSet::new();
        for (row, value) in (chunk * ROWS_A_THREAD..).zip(values) {
            match spelling.read(column.cell(row)) {
                Some(stamp) => {
                    *value = stamp.as_written();
                    offsets.extend(stamp.offset);
                }
                None if is_gap(column.cell(row)) => {}
                None => return Err(row),
            }
        }
        Ok(offsets)
    };
    let chunks: Vec<_> = values.par_chunks_mut(ROWS_A_THREAD).enumerate().map(read_chunk).collect();
    let offsets: BTreeSet<Offset> = chunks.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    let zone = offsets.first().zip(offsets.last()).map(|(least, greatest)| Zone::between(*least, *greatest));
    if zone.is_none_or(|zone| !zone.is_mixed) {
        column.keep_values(values);
    }
    Ok(Kind::Time { spelling, zone })
}

/// The kind of a column of numbers that is named like dates, if all of them can be dates.
fn numbers_as_dates(column: &Column, decimal: Decimal, origin: Origin, notes: &mut Vec<String>) -> Option<Kind> {
    let mut spellings = Vec::new();
    if names::is_of_dates(&column.name) {
        spellings.extend([TimeSpelling::Compact, TimeSpelling::Serial(decimal), TimeSpelling::Epoch]);
    } else if origin == Origin::Pandas
        && (names::is_of_time(&column.name) || column.name == names::INDEX || column.cells().all(is_whole_minute))
    {
        spellings.push(TimeSpelling::Epoch);
    }
    let kind = spellings.into_iter().find_map(|spelling| time_kind(column, spelling).ok())?;
    notes.push(format!("the numbers in the column {} were read as dates", quote(&column.name)));
    Some(kind)
}

fn is_whole_minute(cell: &str) -> bool {
    is_gap(cell) || cell.parse::<u64>().is_ok_and(|milliseconds| milliseconds % 60_000 == 0)
}

fn note_failures(column: &Column, notes: &mut Vec<String>) {
    if b"#iI".iter().any(|letter| column.contains(*letter))
        && let Some(row) = column.cells().position(is_failure)
    {
        let first = format!("{} at row {}", quote(column.cell(row)), row + 1);
        notes.push(format!("in the column {}, cells such as {first} are gaps", quote(&column.name)));
    }
}
