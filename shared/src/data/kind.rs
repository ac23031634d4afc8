//! What each column holds. Every cell has a say, so that no column is taken for what only its first rows are.

use serde_json::{Value, json};

use super::{Column, Frame, date, number};
use crate::Real;
use crate::node::{DateOrder, Decimal, Source};
use crate::problem::quote;

const GAPS: [&str; 13] = ["", "-", "–", "—", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"];
const DECIMALS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// `nearly` names the cell that keeps it from being numbers or dates, if most are.
    Text {
        nearly: Option<String>,
    },
    Number {
        decimal: Decimal,
        unit: &'static str,
    },
    Time {
        spelling: Spelling,
        zoned: bool,
    },
    /// Its numbers or its dates can be read in two ways, as `doubt` says.
    Unsure {
        doubt: String,
        dates: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelling {
    Written(DateOrder),
    /// A spreadsheet's days since 30 December 1899.
    Serial(Decimal),
    /// `20260131`.
    Compact,
}

impl Spelling {
    fn read(self, cell: &str) -> Option<f64> {
        match self {
            Self::Written(order) => date::read(cell, order),
            Self::Serial(decimal) => {
                let days = number::read(cell, decimal)
                    .filter(|(days, unit)| (25_569.0..73_050.0).contains(days) && unit.is_empty())?
                    .0;
                Some(((days - 25_569.0) * 86_400.0).round() * 1000.0)
            }
            Self::Compact => date::read(
                &format!("{}-{}-{}", cell.get(..4)?, cell.get(4..6)?, cell.get(6..).filter(|day| day.len() == 2)?),
                DateOrder::Ymd,
            ),
        }
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::Text { nearly: None }
    }
}

/// What a spreadsheet or a program writes where its arithmetic failed.
fn is_failure(cell: &str) -> bool {
    cell.starts_with('#') && cell.ends_with(['!', '?'])
        || ["inf", "infinity"].iter().any(|word| cell.trim_start_matches(['-', '+']).eq_ignore_ascii_case(word))
}

pub(super) fn is_gap(cell: &str) -> bool {
    !cell.ends_with(|last: char| last.is_ascii_digit())
        && (GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell)) || is_failure(cell))
}

/// Whether a cell could be a number or a date.
pub(super) fn is_value(cell: &str) -> bool {
    DECIMALS.iter().any(|decimal| number::read(cell.trim(), *decimal).is_some())
        || ORDERS.iter().any(|order| date::read(cell.trim(), *order).is_some())
}

impl Kind {
    pub(super) fn read(&self, cell: &str) -> Option<f64> {
        match self {
            Self::Number { decimal, .. } => number::read(cell, *decimal).map(|(value, _)| value),
            Self::Time { spelling, .. } => spelling.read(cell),
            Self::Text { .. } | Self::Unsure { .. } => None,
        }
    }

    pub(super) fn write(&self, value: f64) -> Value {
        match (self, date::civil(value)) {
            _ if value.is_nan() => Value::Null,
            (Self::Time { zoned: true, .. }, Some(time)) => format!("{time}Z").into(),
            (Self::Time { .. }, Some(time)) => time.to_string().trim_end_matches("T00:00:00").into(),
            _ => json!(Real(value)),
        }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Text { .. } | Self::Unsure { .. })
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Number { .. })
    }

    pub(super) fn is_time(&self) -> bool {
        matches!(self, Self::Time { .. })
    }

    pub(super) fn unit(&self) -> Option<&'static str> {
        if let Self::Number { unit, .. } = self { Some(*unit).filter(|unit| !unit.is_empty()) } else { None }
    }

    /// Why it is not numbers or dates, where it looks as if it should be.
    pub(super) fn doubt(&self) -> Option<&String> {
        if let Self::Text { nearly: Some(doubt) } | Self::Unsure { doubt, .. } = self { Some(doubt) } else { None }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Text { .. } | Self::Unsure { .. } => "text",
            Self::Number { .. } => "number",
            Self::Time { .. } => "time",
        }
    }
}

/// The ways of reading a column that fit all its cells, and a cell that they read differently.
struct Readings<Way> {
    ways: Vec<Way>,
    disputed: Option<usize>,
}

/// The error is the first row that no way is left for. `varies` says which cells the ways may differ on.
fn readings<Way: Copy>(
    column: &Column,
    ways: &[Way],
    varies: fn(&str) -> bool,
    read: impl Fn(&str, Way) -> Option<f64>,
) -> Result<Readings<Way>, usize> {
    let mut found = Readings { ways: ways.to_vec(), disputed: None };
    for (row, cell) in column.cells().enumerate().filter(|(_, cell)| !is_gap(cell)) {
        if found.ways.len() == 1 || !varies(cell) {
            read(cell, found.ways[0]).ok_or(row)?;
            continue;
        }
        let mut values = Vec::new();
        found.ways.retain(|way| read(cell, *way).map(|value| values.push(value)).is_some());
        let first = *values.first().ok_or(row)?;
        found.disputed = found.disputed.or(values.iter().any(|value| *value != first).then_some(row));
    }
    Ok(found)
}

enum Finding {
    Numbers(Readings<Decimal>, &'static str),
    Dates(Readings<DateOrder>),
    Text(Option<String>),
}

fn examine(column: &Column, source: &Source) -> Finding {
    let filled = || column.cells().filter(|cell| !is_gap(cell));
    let (tried, values) =
        filled().take(50).fold((0, 0), |(tried, values), cell| (tried + 1, values + usize::from(is_value(cell))));
    if values * 2 <= tried {
        return Finding::Text(None);
    }
    let decimals = source.decimal.as_ref().map_or(&DECIMALS[..], std::slice::from_ref);
    let unit_of = |cell: &str| decimals.iter().find_map(|decimal| number::read(cell, *decimal)).map(|(_, unit)| unit);
    let unit = filled().take(50).filter_map(unit_of).find(|unit| !unit.is_empty()).unwrap_or_default();
    // A bare 0.2 among percentages could mean either, but a bare amount among amounts, or a bare 0, cannot.
    let fits = |(value, own): &(f64, &str)| *own == unit || own.is_empty() && (unit != "%" || *value == 0.0);
    let numbers = readings(
        column,
        decimals,
        |cell| cell.contains(['.', ',']),
        |cell, decimal| number::read(cell, decimal).filter(fits).map(|(value, _)| value),
    );
    let orders = source.date_order.as_ref().map_or(&ORDERS[..], std::slice::from_ref);
    // One that begins with its year reads the same in any order.
    let dates = || readings(column, orders, |cell| !cell.bytes().take(4).all(|byte| byte.is_ascii_digit()), date::read);
    match numbers.map_err(|row| dates().map_err(|other| row.max(other))) {
        Ok(numbers) => Finding::Numbers(numbers, unit),
        Err(Ok(dates)) => Finding::Dates(dates),
        Err(Err(row)) => Finding::Text(Some(format!(
            "the column {} is text, because row {} has {}, which is not a number or a date like the others; mend or empty that cell",
            quote(&column.name),
            row + 1,
            quote(column.cell(row))
        ))),
    }
}

/// The one way that all the columns which leave no doubt agree on.
fn agreed<'found, Way: Copy + PartialEq + 'found>(all: impl Iterator<Item = &'found Readings<Way>>) -> Option<Way> {
    let mut certain = all.filter(|readings| readings.ways.len() == 1).map(|readings| readings.ways[0]);
    certain.next().filter(|first| certain.all(|other| other == *first))
}

/// Whether a name is that of dates, and not of a length of time or a word that only ends alike.
fn names_dates(name: &str) -> bool {
    const LOOKALIKES: [&str; 12] = [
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
    let name = name.to_lowercase();
    let is_so_named =
        name == "day" || ["date", "日期", "时间"].iter().any(|word| name.starts_with(word) || name.ends_with(word));
    is_so_named && !LOOKALIKES.iter().any(|word| name.ends_with(word))
}

/// `separator` is None for JSON.
pub(super) fn settle(frame: &mut Frame, source: &Source, separator: Option<u8>) {
    let findings: Vec<Finding> = frame.columns.iter().map(|column| examine(column, source)).collect();
    let decimal =
        agreed(findings.iter().filter_map(|found| if let Finding::Numbers(own, _) = found { Some(own) } else { None }));
    let order =
        agreed(findings.iter().filter_map(|found| if let Finding::Dates(own) = found { Some(own) } else { None }));
    for (column, finding) in frame.columns.iter_mut().zip(findings) {
        let about = |row: usize| {
            format!("in the column {}, {} at row {}", quote(&column.name), quote(column.cell(row)), row + 1)
        };
        column.kind = match finding {
            Finding::Text(nearly) => Kind::Text { nearly },
            Finding::Numbers(Readings { ways, disputed }, unit) => match (disputed.filter(|_| ways.len() > 1), decimal)
            {
                (None, _) => Kind::Number { decimal: ways[0], unit },
                (Some(_), Some(decimal)) => Kind::Number { decimal, unit },
                // Whoever separates by commas or tabs and writes 1.234 means a fraction. Semicolons go with either mark.
                (Some(row), None) if separator != Some(b';') && !column.cell(row).contains(',') => {
                    Kind::Number { decimal: Decimal::Point, unit }
                }
                (Some(row), None) if separator == Some(b',') => {
                    frame.notes.push(format!(
                        "{} was read as thousands; if it is a fraction, give --decimal comma (\"decimal\" in JSON)",
                        about(row)
                    ));
                    Kind::Number { decimal: Decimal::Point, unit }
                }
                (Some(row), None) => Kind::Unsure {
                    doubt: format!(
                        "{} may be thousands or a fraction; give --decimal point or comma (\"decimal\" in JSON)",
                        about(row)
                    ),
                    dates: false,
                },
            },
            Finding::Dates(Readings { ways, disputed }) => {
                match (disputed.filter(|_| ways.len() > 1), order.filter(|order| ways.contains(order))) {
                    (Some(row), None) => Kind::Unsure {
                        doubt: format!(
                            "{} may be more than one date; give --date-order dmy, mdy or ymd (\"dateOrder\" in JSON)",
                            about(row)
                        ),
                        dates: true,
                    },
                    (_, order) => Kind::Time {
                        spelling: Spelling::Written(order.unwrap_or(ways[0])),
                        zoned: column.cells().take(50).any(date::has_zone),
                    },
                }
            }
        };
        if let Kind::Number { decimal, .. } = column.kind
            && names_dates(&column.name)
        {
            let fits = |spelling: &Spelling| column.cells().all(|cell| is_gap(cell) || spelling.read(cell).is_some());
            if let Some(spelling) = [Spelling::Compact, Spelling::Serial(decimal)].into_iter().find(fits) {
                frame.notes.push(format!("the numbers in the column {} were read as dates", quote(&column.name)));
                column.kind = Kind::Time { spelling, zoned: false };
            }
        }
        if !column.kind.is_text() && column.text.contains(['#', 'i', 'I']) {
            let failed = column
                .cells()
                .position(is_failure)
                .map(|row| format!("{} at row {}", quote(column.cell(row)), row + 1));
            frame.notes.extend(
                failed.map(|first| format!("in the column {}, cells such as {first} are gaps", quote(&column.name))),
            );
        }
        frame.notes.extend(column.kind.doubt().cloned());
    }
}
