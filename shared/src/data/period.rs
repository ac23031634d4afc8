//! The periods of the calendar that dates are grouped by. Times are milliseconds since 1970.

use jiff::civil::Date;

use super::date::{self, DAY};
use crate::node::Period;

pub(super) const MINUTE: f64 = 60_000.0;
pub(super) const HOUR: f64 = 60.0 * MINUTE;
pub(super) const WEEK: f64 = 7.0 * DAY;
/// Weeks begin on a Monday, as 5 January 1970 was.
pub(super) const FIRST_MONDAY: f64 = 4.0 * DAY;

enum Length {
    Fixed(f64),
    Months(i32),
}

impl Period {
    fn length(self) -> Length {
        match self {
            Self::Minute => Length::Fixed(MINUTE),
            Self::Hour => Length::Fixed(HOUR),
            Self::Day => Length::Fixed(DAY),
            Self::Week => Length::Fixed(WEEK),
            Self::Month => Length::Months(1),
            Self::Quarter => Length::Months(3),
            Self::Year => Length::Months(12),
        }
    }

    /// The start of the period that is `later` ones after that of this time.
    pub(super) fn start(self, time: f64, later: u8) -> f64 {
        match self.length() {
            _ if time.is_nan() => time,
            Length::Fixed(length) => {
                (((time - FIRST_MONDAY) / length).floor() + f64::from(later)) * length + FIRST_MONDAY
            }
            Length::Months(count) => {
                start_of_month((month_number(time) / count + i32::from(later)) * count).unwrap_or(f64::NAN)
            }
        }
    }

    /// The longest period that all these times are the start of. A week is none, since its days are written as any other.
    pub(super) fn of_all(times: &[f64]) -> Option<Self> {
        let periods = [Self::Minute, Self::Day, Self::Month, Self::Year].into_iter();
        periods.take_while(|period| times.iter().all(|time| period.start(*time, 0) == *time)).last()
    }

    /// In figures, which read alike in every language.
    pub(super) fn label(self, start: f64) -> String {
        let Some(time) = date::from_epoch(start) else { return String::new() };
        let pattern = match self {
            Self::Minute | Self::Hour => "%Y-%m-%d %H:%M",
            Self::Day | Self::Week => "%Y-%m-%d",
            Self::Month => "%Y-%m",
            Self::Quarter => "%Y-Q%q",
            Self::Year => "%Y",
        };
        time.strftime(pattern).to_string()
    }
}

/// Months since January of the year 0.
pub(super) fn month_number(time: f64) -> i32 {
    date::from_epoch(time).map_or(0, |time| i32::from(time.year()) * 12 + i32::from(time.month()) - 1)
}

pub(super) fn start_of_month(number: i32) -> Option<f64> {
    let first_day = Date::new((number / 12) as i16, (number % 12 + 1) as i8, 1).ok()?;
    Some(date::to_epoch(first_day.into()))
}
