//! What a column holds, and so how its cells are read.

use std::ops::Range;

use serde_json::{Value, json};

use super::date::{self, DateReader};
use super::number;
use crate::node::{DateOrder, Decimal};
use crate::real::Real;

const GAPS: [&str; 13] = ["", "-", "–", "—", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"];
pub(super) const DATE_ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
/// A spreadsheet's day numbers for the years 1970 to 2099.
const SERIAL_DAYS: Range<f64> = 25_569.0..73_050.0;

#[derive(Clone, Debug, Default)]
pub(super) enum Kind {
    #[default]
    Text,
    /// Text whose cells are mostly numbers or dates. `reason` names the first that is not.
    NearlyValues {
        reason: String,
    },
    /// Text whose numbers or dates can be read in two ways, as `reason` says.
    Ambiguous {
        reason: String,
        is_dates: bool,
    },
    Number {
        decimal: Decimal,
        unit: Option<&'static str>,
    },
    Time {
        spelling: TimeSpelling,
        has_zone: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum TimeSpelling {
    Written(DateReader),
    /// A spreadsheet's days since 30 December 1899.
    Serial(Decimal),
    /// `20260131`.
    Compact,
}

impl TimeSpelling {
    pub(super) fn read(self, cell: &str) -> Option<f64> {
        match self {
            Self::Written(reader) => reader.read(cell),
            Self::Serial(decimal) => {
                let days = number::read(cell, decimal)
                    .filter(|days| days.unit.is_none() && SERIAL_DAYS.contains(&days.value))?;
                let seconds = (days.value - SERIAL_DAYS.start) * 86_400.0;
                Some(seconds.round() * 1000.0)
            }
            Self::Compact => date::read_compact(cell),
        }
    }
}

/// What a spreadsheet or a program writes where its arithmetic failed.
pub(super) fn is_failure(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['-', '+']);
    let is_infinite = unsigned.eq_ignore_ascii_case("inf") || unsigned.eq_ignore_ascii_case("infinity");
    is_infinite || (cell.starts_with('#') && cell.ends_with(['!', '?']))
}

pub(super) fn is_gap(cell: &str) -> bool {
    // Most cells are numbers or dates, and this is asked of each.
    if cell.ends_with(|last: char| last.is_ascii_digit()) {
        return false;
    }
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell)) || is_failure(cell)
}

/// Whether a cell could be a number or a date.
pub(super) fn is_value(cell: &str) -> bool {
    let cell = cell.trim();
    number::is_number(cell) || DATE_ORDERS.iter().any(|order| DateReader::new(*order).read(cell).is_some())
}

impl Kind {
    /// A number, or a time in epoch milliseconds.
    pub(super) fn read(&self, cell: &str) -> Option<f64> {
        match self {
            Self::Number { decimal, .. } => number::read(cell, *decimal).map(|number| number.value),
            Self::Time { spelling, .. } => spelling.read(cell),
            Self::Text | Self::NearlyValues { .. } | Self::Ambiguous { .. } => None,
        }
    }

    /// A value that `read` gave, as a caller gets it. NaN is null.
    pub(super) fn to_json(&self, value: f64) -> Value {
        match (self, date::from_epoch(value)) {
            _ if value.is_nan() => Value::Null,
            (Self::Time { has_zone: true, .. }, Some(time)) => format!("{time}Z").into(),
            (Self::Time { .. }, Some(time)) => time.to_string().trim_end_matches("T00:00:00").into(),
            _ => json!(Real(value)),
        }
    }

    /// Whether it is any of the three kinds of text.
    pub(super) fn is_text(&self) -> bool {
        !self.is_number() && !self.is_time()
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Number { .. })
    }

    pub(super) fn is_time(&self) -> bool {
        matches!(self, Self::Time { .. })
    }

    pub(super) fn unit(&self) -> Option<&'static str> {
        if let Self::Number { unit, .. } = self { *unit } else { None }
    }

    /// Why it is not numbers or dates, where it looks as if it should be.
    pub(super) fn why_text(&self) -> Option<&str> {
        match self {
            Self::NearlyValues { reason } | Self::Ambiguous { reason, .. } => Some(reason),
            Self::Text | Self::Number { .. } | Self::Time { .. } => None,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Text | Self::NearlyValues { .. } | Self::Ambiguous { .. } => "text",
            Self::Number { .. } => "number",
            Self::Time { .. } => "time",
        }
    }
}
