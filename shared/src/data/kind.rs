//! What a column holds, and so how its cells are read.

use std::ops::Range;

use jiff::tz::Offset;
use serde_json::{Value, json};

use super::date::{self, DateReader, Stamp};
use super::number;
use crate::node::{DateOrder, Decimal};
use crate::quantity::Measure;
use crate::real::Real;

const GAPS: [&str; 13] = ["", "-", "–", "—", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"];
pub(super) const DATE_ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
/// A spreadsheet's day numbers for the years 1970 to 2099.
const SERIAL_DAYS: Range<f64> = 25_569.0..73_050.0;
/// The same for the years 1973 to 2099, in milliseconds since 1970.
const EPOCH_MILLISECONDS: Range<f64> = 1e11..4.1e12;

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
    /// Text such as `1.10` and `1.9`. They may be numbers after all, so a chart can show them.
    Versions,
    /// Text such as `1.2G` or `512Mi`. A chart shows it in `unit`, which has so many `bytes`.
    Sizes {
        measure: Measure,
        unit: &'static str,
        bytes: f64,
    },
    Number {
        decimal: Decimal,
        unit: Option<&'static str>,
    },
    Time {
        spelling: TimeSpelling,
        zone: Option<Zone>,
    },
}

/// The clock by which a column's times lie on an axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Zone {
    pub(super) offset: Offset,
    /// Some cells are written in another.
    pub(super) is_mixed: bool,
}

impl Zone {
    /// For cells with offsets from one to the other. With summer time's, no midnight falls on the day before.
    pub(super) fn between(least: Offset, greatest: Offset) -> Self {
        let is_one_place = greatest.seconds() - least.seconds() <= 3_600;
        Self { offset: if is_one_place { greatest } else { Offset::UTC }, is_mixed: least != greatest }
    }

    pub(super) fn name(self) -> String {
        if self.offset == Offset::UTC { "UTC".to_owned() } else { format!("UTC{}", date::offset_text(self.offset)) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum TimeSpelling {
    Written(DateReader),
    /// A spreadsheet's days since 30 December 1899.
    Serial(Decimal),
    /// `20260131`.
    Compact,
    /// Milliseconds since 1970, as pandas writes a date.
    Epoch,
}

impl TimeSpelling {
    pub(super) fn read(self, cell: &str) -> Option<Stamp> {
        match self {
            Self::Written(reader) => reader.read(cell),
            Self::Serial(decimal) => {
                let days = number::read(cell, decimal)
                    .filter(|days| days.unit.is_none() && SERIAL_DAYS.contains(&days.value))?;
                let seconds = (days.value - SERIAL_DAYS.start) * 86_400.0;
                date::from_epoch(seconds.round() * 1000.0).map(Stamp::from)
            }
            Self::Compact => date::read_compact(cell).map(Stamp::from),
            Self::Epoch => {
                date::from_epoch(cell.parse().ok().filter(|time| EPOCH_MILLISECONDS.contains(time))?).map(Stamp::from)
            }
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
    number::is_number(cell) || is_date(cell)
}

/// Such as `4.0K` or `512Mi`.
pub(super) fn is_size(cell: &str) -> bool {
    cell.ends_with(['K', 'M', 'G', 'T', 'B', 'i']) && crate::order::number(cell).is_some()
}

pub(super) fn is_date(cell: &str) -> bool {
    DATE_ORDERS.iter().any(|order| DateReader::new(*order).read(cell).is_some())
}

impl Kind {
    /// A number, or a time in epoch milliseconds.
    pub(super) fn read(&self, cell: &str) -> Option<f64> {
        match self {
            Self::Number { decimal, .. } => number::read(cell, *decimal).map(|number| number.value),
            Self::Versions => cell.parse().ok(),
            Self::Sizes { measure, bytes, .. } => Some(measure.read(cell)? / bytes),
            Self::Time { spelling, zone } => {
                spelling.read(cell).map(|stamp| zone.map_or(stamp.as_written(), |zone| stamp.in_zone(zone.offset)))
            }
            Self::Text | Self::NearlyValues { .. } | Self::Ambiguous { .. } => None,
        }
    }

    /// A value that `read` gave, as a caller gets it. NaN is null.
    pub(super) fn to_json(&self, value: f64) -> Value {
        match (self, date::from_epoch(value)) {
            _ if value.is_nan() => Value::Null,
            (Self::Time { zone, .. }, Some(time)) => {
                Stamp { time, offset: zone.map(|zone| zone.offset) }.to_string().into()
            }
            _ => json!(Real(value)),
        }
    }

    /// Whether it is any kind of text.
    pub(super) fn is_text(&self) -> bool {
        !self.is_number() && !self.is_time()
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Number { .. })
    }

    /// Whether a chart can take its cells for values.
    pub(super) fn is_measurable(&self) -> bool {
        matches!(self, Self::Number { .. } | Self::Versions | Self::Sizes { .. })
    }

    pub(super) fn is_time(&self) -> bool {
        matches!(self, Self::Time { .. })
    }

    pub(super) fn unit(&self) -> Option<&'static str> {
        match self {
            Self::Number { unit, .. } => *unit,
            Self::Sizes { unit, .. } => Some(unit),
            _ => None,
        }
    }

    /// Why it is not numbers or dates, where it looks as if it should be.
    pub(super) fn why_text(&self) -> Option<&str> {
        match self {
            Self::NearlyValues { reason } | Self::Ambiguous { reason, .. } => Some(reason),
            Self::Text | Self::Versions | Self::Sizes { .. } | Self::Number { .. } | Self::Time { .. } => None,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Text | Self::Versions | Self::Sizes { .. } | Self::NearlyValues { .. } | Self::Ambiguous { .. } => {
                "text"
            }
            Self::Number { .. } => "number",
            Self::Time { .. } => "time",
        }
    }
}
