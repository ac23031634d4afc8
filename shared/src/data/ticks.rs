//! Round steps, and the ticks of a time axis.

use jiff::civil::{Date, DateTime};

use super::date::{self, DAY};

/// About how many ticks an axis gets, and the most.
const USUAL_TICKS: f64 = 7.0;
const MOST_TICKS: u8 = 17;
const SECOND: f64 = 1_000.0;
const MINUTE: f64 = 60.0 * SECOND;
const HOUR: f64 = 60.0 * MINUTE;
const WEEK: f64 = 7.0 * DAY;
/// A longer step is a number of months.
const LONGEST_STEP: f64 = 2.0 * WEEK;
/// Each unit, and the multiples of it that are round steps.
const STEPS: [(f64, &[f64]); 4] = [
    (SECOND, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0]),
    (MINUTE, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0]),
    (HOUR, &[1.0, 2.0, 3.0, 6.0, 12.0]),
    (DAY, &[1.0, 2.0, 7.0]),
];

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
pub(super) fn round_step(rough: f64) -> f64 {
    if rough > 0.0 {
        let power = 10_f64.powi(rough.log10().floor().clamp(-300.0, 307.0) as i32);
        [power, 2.0 * power, 5.0 * power].into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power)
    } else {
        1.0
    }
}

/// A number to so many significant digits, which hides the noise of arithmetic.
pub(super) fn round_to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// How ticks are labelled: in figures, which read alike in every language.
#[derive(Clone, Copy)]
enum Precision {
    Years,
    Months,
    Days,
    Minutes,
    Seconds,
    Milliseconds,
}

impl Precision {
    /// A label gives its year or its date only where the one before had another.
    fn label(self, time: DateTime, previous: Option<DateTime>) -> String {
        let pattern = match self {
            Self::Years => "%Y",
            Self::Months => "%Y-%m",
            Self::Days if previous.is_some_and(|previous| previous.year() == time.year()) => "%m-%d",
            Self::Days => "%Y-%m-%d",
            Self::Minutes if previous.is_some_and(|previous| previous.date() == time.date()) => "%H:%M",
            Self::Minutes => "%m-%d %H:%M",
            Self::Seconds => "%H:%M:%S",
            Self::Milliseconds => "%M:%S%.3f",
        };
        time.strftime(pattern).to_string()
    }
}

/// Each tick's time and label, between two times in epoch milliseconds.
pub(super) fn of_time([from, to]: [f64; 2]) -> Vec<(f64, String)> {
    let rough_step = (to - from) / USUAL_TICKS;
    let (times, precision) =
        if rough_step > LONGEST_STEP { in_months(from, to, rough_step) } else { in_equal_steps(from, rough_step) };
    let mut ticks = Vec::new();
    let mut previous = None;
    for position in times.into_iter().filter(|position| (from..=to).contains(position)) {
        if let Some(time) = date::from_epoch(position) {
            ticks.push((position, precision.label(time, previous)));
            previous = Some(time);
        }
    }
    ticks
}

fn in_months(from: f64, to: f64, rough_step: f64) -> (Vec<f64>, Precision) {
    let within_a_year = [1, 2, 3, 6].into_iter().find(|months| f64::from(*months) * 30.5 * DAY >= rough_step);
    let step = within_a_year.unwrap_or_else(|| (12.0 * round_step(rough_step / (366.0 * DAY)).max(1.0)) as i32);
    let months = (month_number(from)..=month_number(to)).filter(|month| month % step == 0);
    let precision = if within_a_year.is_some() { Precision::Months } else { Precision::Years };
    (months.filter_map(start_of_month).collect(), precision)
}

/// Months since January of the year 0.
fn month_number(position: f64) -> i32 {
    date::from_epoch(position).map_or(0, |time| i32::from(time.year()) * 12 + i32::from(time.month()) - 1)
}

fn start_of_month(number: i32) -> Option<f64> {
    let first_day = Date::new((number / 12) as i16, (number % 12 + 1) as i8, 1).ok()?;
    Some(date::to_epoch(first_day.into()))
}

fn in_equal_steps(from: f64, rough_step: f64) -> (Vec<f64>, Precision) {
    let step = if rough_step < SECOND / 2.0 {
        round_step(rough_step).max(1.0)
    } else {
        let mut steps = STEPS.into_iter().flat_map(|(unit, multiples)| multiples.iter().map(move |count| count * unit));
        steps.find(|step| *step >= rough_step).unwrap_or(LONGEST_STEP)
    };
    // Weeks begin on a Monday, as 5 January 1970 was.
    let origin = if step >= WEEK { 4.0 * DAY } else { 0.0 };
    let first = ((from - origin) / step).ceil();
    let precision = match step {
        DAY.. => Precision::Days,
        MINUTE.. => Precision::Minutes,
        SECOND.. => Precision::Seconds,
        _ => Precision::Milliseconds,
    };
    ((0..MOST_TICKS).map(|index| (first + f64::from(index)) * step + origin).collect(), precision)
}
