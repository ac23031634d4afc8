//! Round steps, and the ticks of a time axis.

use jiff::civil::DateTime;

use super::date::{self, DAY};
use super::period::{FIRST_MONDAY, HOUR, MINUTE, WEEK, month_number, start_of_month};
use crate::node::Period;

/// About how many ticks an axis gets, and the most.
const USUAL_TICKS: f64 = 7.0;
const MOST_TICKS: u8 = 17;
const SECOND: f64 = 1_000.0;
const MICROSECOND: f64 = 0.001;
const MONTH: f64 = 30.5 * DAY;
const YEAR: f64 = 12.0 * MONTH;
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
    format!("{value:.*e}", digits - 1).parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value)
}

/// Each tick's time and label, between two times in epoch milliseconds. No step is shorter than `grain`, so plain dates
/// get no clock times. Each label stands by itself, since a narrow chart leaves some out.
pub(super) fn of_time([from, to]: [f64; 2], grain: Option<Period>) -> Vec<(f64, String)> {
    let shortest = grain.map_or(0.0, |period| period.start(from, 1) - period.start(from, 0));
    let rough_step = ((to - from) / USUAL_TICKS).max(shortest * 0.9);
    let (positions, step) =
        if rough_step > LONGEST_STEP { in_months(from, to, rough_step) } else { in_equal_steps(from, rough_step) };
    let positions = positions.into_iter().filter(|position| (from..=to + MICROSECOND / 2.0).contains(position));
    let times: Vec<(f64, DateTime)> =
        positions.filter_map(|position| Some((position, date::from_epoch(position)?))).collect();
    let Some(((_, first), (_, last))) = times.first().zip(times.last()) else { return Vec::new() };
    // In figures, which read alike in every language.
    let (first_pattern, pattern) = match step {
        YEAR.. => ("%Y", "%Y"),
        MONTH.. if grain == Some(Period::Quarter) => ("%Y-Q%q", "%Y-Q%q"),
        MONTH.. => ("%Y-%m", "%Y-%m"),
        DAY.. if first.year() == last.year() => ("%Y-%m-%d", "%m-%d"),
        DAY.. => ("%Y-%m-%d", "%Y-%m-%d"),
        MINUTE.. if first.date() == last.date() => ("%m-%d %H:%M", "%H:%M"),
        MINUTE.. => ("%m-%d %H:%M", "%m-%d %H:%M"),
        SECOND.. => ("%H:%M:%S", "%H:%M:%S"),
        1.0.. => ("%H:%M:%S%.3f", "%M:%S%.3f"),
        _ => ("%M:%S%.6f", "%S%.6f"),
    };
    let label = |time: &DateTime| time.strftime(if time == first { first_pattern } else { pattern }).to_string();
    times.iter().map(|(position, time)| (*position, label(time))).collect()
}

/// The times, and about how far apart they are.
fn in_months(from: f64, to: f64, rough_step: f64) -> (Vec<f64>, f64) {
    let within_a_year = [1, 2, 3, 6].into_iter().find(|months| f64::from(*months) * MONTH >= rough_step);
    let step = within_a_year.unwrap_or_else(|| (12.0 * round_step(rough_step / YEAR).max(1.0)) as i32);
    let months = (month_number(from)..=month_number(to)).filter(|month| month % step == 0);
    (months.filter_map(start_of_month).collect(), f64::from(step) * MONTH)
}

fn in_equal_steps(from: f64, rough_step: f64) -> (Vec<f64>, f64) {
    let step = if rough_step < SECOND / 2.0 {
        round_step(rough_step).max(MICROSECOND)
    } else {
        let mut steps = STEPS.into_iter().flat_map(|(unit, multiples)| multiples.iter().map(move |count| count * unit));
        steps.find(|step| *step >= rough_step).unwrap_or(LONGEST_STEP)
    };
    let origin = if step >= WEEK { FIRST_MONDAY } else { 0.0 };
    let first = ((from - origin) / step).ceil();
    ((0..MOST_TICKS).map(|index| (first + f64::from(index)) * step + origin).collect(), step)
}
