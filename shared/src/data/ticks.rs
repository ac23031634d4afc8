//! Round steps, and the marks of a time axis.

use jiff::civil::DateTime;

use super::date;

const MARKS: f64 = 7.0;
const DAY: f64 = 86_400_000.0;
/// In seconds.
const STEPS: [f64; 18] = [
    1., 2., 5., 10., 15., 30., 60., 120., 300., 600., 900., 1_800., 3_600., 7_200., 10_800., 21_600., 43_200., 86_400.,
];

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
pub(super) fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powi(rough.log10().floor().clamp(-300.0, 307.0) as i32);
    if rough > 0.0 {
        [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power)
    } else {
        1.0
    }
}

/// A number to so many digits, which hides the noise of arithmetic.
pub(super) fn tidy(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// In figures, which read alike in every language. A mark gives its date only where the one before had another.
pub(super) fn of_time([from, to]: [f64; 2]) -> Vec<(f64, String)> {
    let rough = (to - from) / MARKS;
    let (times, format, first_format): (Vec<f64>, _, _) = if rough > 14.0 * DAY {
        let months = [1.0, 2.0, 3.0, 6.0]
            .into_iter()
            .find(|months| months * 30.5 * DAY >= rough)
            .unwrap_or_else(|| 12.0 * round_step(rough / (366.0 * DAY)).max(1.0)) as i32;
        let number =
            |time: f64| date::civil(time).map_or(0, |time| i32::from(time.year()) * 12 + i32::from(time.month()) - 1);
        let starts = (number(from)..=number(to)).filter(|month| month % months == 0);
        let times = starts
            .filter_map(|month| DateTime::new((month / 12) as i16, (month % 12 + 1) as i8, 1, 0, 0, 0, 0).ok())
            .map(date::epoch)
            .collect();
        if months >= 12 { (times, "%Y", "%Y") } else { (times, "%Y-%m", "%Y-%m") }
    } else {
        let steps = STEPS.iter().map(|seconds| seconds * 1000.0).chain([2.0, 7.0, 14.0].map(|days| days * DAY));
        let step = if rough < 500.0 {
            round_step(rough).max(1.0)
        } else {
            steps.into_iter().find(|step| *step >= rough).unwrap_or(14.0 * DAY)
        };
        // Weeks begin on a Monday, as 5 January 1970 was.
        let origin = if step >= 7.0 * DAY { 4.0 * DAY } else { 0.0 };
        let times =
            (0..=16).map(|index| (((from - origin) / step).ceil() + f64::from(index)) * step + origin).collect();
        match step {
            DAY.. => (times, "%m-%d", "%Y-%m-%d"),
            60_000.0.. => (times, "%H:%M", "%m-%d %H:%M"),
            1_000.0.. => (times, "%H:%M:%S", "%H:%M:%S"),
            _ => (times, "%M:%S%.3f", "%M:%S%.3f"),
        }
    };
    let mut before: Option<DateTime> = None;
    let label = |at: f64| {
        let time = date::civil(at)?;
        let is_alike = |before: DateTime| {
            if format == "%m-%d" { before.year() == time.year() } else { before.date() == time.date() }
        };
        Some((
            at,
            time.strftime(if before.replace(time).is_some_and(is_alike) { format } else { first_format }).to_string(),
        ))
    };
    times.into_iter().filter(|at| (from..=to).contains(at)).filter_map(label).collect()
}
