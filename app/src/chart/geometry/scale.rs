//! The one place that makes an axis: finite bounds, round ticks and short labels, from any finite data.
//!
//! A span is always worked out from halves, since the span itself can be too large for an `f64`.

use std::ops::RangeInclusive;

use shared::words::grouped;

/// Below this, powers of ten lose their precision, and values are as good as zero.
const TINY: f64 = 1e-290;
/// Keeps a value that is all but on a tick from being rounded to the next.
const TOLERANCE: f64 = 1e-9;
/// An axis within these may be of years, which have no comma and no `k`.
const YEARS: RangeInclusive<f64> = 1_400.0..=2_400.0;
const MOST_LOG_TICKS: usize = 7;
/// Powers of ten, with the letter that stands for each.
const SUFFIXES: [(i32, &str); 4] = [(12, "T"), (9, "B"), (6, "M"), (3, "k")];

#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    low: f64,
    high: f64,
    /// None where the ticks are powers of ten.
    step: Option<f64>,
    log: bool,
    pub ticks: Vec<f64>,
}

impl Scale {
    /// An axis that holds `least..=most`, in about `intervals` steps.
    pub fn new(least: f64, most: f64, intervals: u32) -> Self {
        let (least, most) = with_some_span(least, most).into_inner();
        let step = round_step((most / 2.0 - least / 2.0) / (f64::from(intervals.max(3)) / 2.0));
        let first = (least / step + TOLERANCE).floor();
        let last = (most / step - TOLERANCE).ceil();
        let ticks = (0..=(last - first) as u32).map(|index| (first + f64::from(index)) * step);
        Self {
            low: (first * step).max(f64::MIN).min(least),
            high: (last * step).min(f64::MAX).max(most),
            step: Some(step),
            log: false,
            ticks: ticks.filter(|tick| tick.is_finite()).collect(),
        }
    }

    /// For counts and other whole values, which have no use for a tick at a half.
    pub fn whole(self) -> Self {
        if self.log || self.step.is_none_or(|step| step >= 1.0) {
            return self;
        }
        let low = self.low.floor();
        let high = self.high.ceil();
        let ticks = (0..=(high - low) as u32).map(|index| low + f64::from(index)).collect();
        Self { low, high, step: Some(1.0), log: false, ticks }
    }

    /// A log axis between powers of ten. Both values must be above 0.
    pub fn log(least: f64, most: f64) -> Self {
        let first = least.log10().floor().clamp(-300.0, 307.0) as i32;
        let last = (most.log10().ceil().clamp(-300.0, 308.0) as i32).max(first + 1);
        let powers = (first..=last).step_by((last - first) as usize / MOST_LOG_TICKS + 1);
        let ticks = powers.map(|power| 10_f64.powi(power)).collect();
        Self { low: 10_f64.powi(first), high: 10_f64.powi(last), step: None, log: true, ticks }
    }

    /// An axis with just these ends, and the round ticks between them.
    pub fn between([low, high]: [f64; 2], intervals: u32, log: bool, is_whole: bool) -> Self {
        let has_powers_of_ten = log && high / low >= 30.0;
        let mut scale = if has_powers_of_ten { Self::log(low, high) } else { Self::new(low, high, intervals) };
        if is_whole {
            scale = scale.whole();
        }
        scale.ticks.retain(|tick| (low..=high).contains(tick));
        Self { low, high, log, ..scale }
    }

    /// The value at a fraction of the way.
    pub fn value(&self, fraction: f64) -> f64 {
        let linear = self.linear(self.low) + fraction.clamp(0.0, 1.0) * self.linear_span();
        if self.log { linear.exp() } else { linear * 2.0 }
    }

    /// From 0 at the low end to 1 at the high one.
    pub fn fraction(&self, value: f64) -> f64 {
        let from_low = self.linear(value) - self.linear(self.low);
        (from_low / self.linear_span().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    /// A number that grows evenly along the axis.
    fn linear(&self, value: f64) -> f64 {
        if self.log { value.max(f64::MIN_POSITIVE).ln() } else { value / 2.0 }
    }

    fn linear_span(&self) -> f64 {
        self.linear(self.high) - self.linear(self.low)
    }

    /// A tick's label: `1.2k`, not `1200.0`, with as many digits as tell it from its neighbours.
    pub fn label(&self, tick: f64) -> String {
        match self.step {
            _ if tick == 0.0 => "0".to_owned(),
            Some(1.0..) if YEARS.contains(&self.low) && YEARS.contains(&self.high) => (tick as u32).to_string(),
            Some(step) => tick_label(tick, step, self.low.abs().max(self.high.abs())),
            None => tick_label(tick, tick, tick),
        }
    }
}

/// The same range, unless its ends are too near to each other to be told apart.
fn with_some_span(least: f64, most: f64) -> RangeInclusive<f64> {
    let magnitude = least.abs().max(most.abs());
    if magnitude < TINY {
        if least < 0.0 { -1.0..=1.0 } else { 0.0..=1.0 }
    } else if most / 2.0 - least / 2.0 < magnitude * 1e-12 {
        least.min(0.0)..=most.max(0.0)
    } else {
        least..=most
    }
}

/// 1, 2 or 5 times a power of ten, and not much under `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powi(rough.log10().floor() as i32);
    let step = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power).into_iter().find(|step| *step >= rough * 0.85);
    step.filter(|step| step.is_finite()).unwrap_or(power)
}

/// `largest` is the magnitude of the axis's farther end.
fn tick_label(tick: f64, step: f64, largest: f64) -> String {
    if exponent(largest) >= 15 || exponent(step) < -6 {
        let digits = (exponent(tick) - exponent(step)).clamp(0, 15) as usize;
        let written = format!("{tick:.digits$e}");
        return match written.split_once('e') {
            Some((mantissa, power)) => format!("{}e{power}", without_trailing_zeros(mantissa)),
            None => written,
        };
    }
    let fits = |power: i32| exponent(tick) >= power && power - exponent(step) <= 2;
    let (power, suffix) = SUFFIXES.into_iter().find(|(power, _)| fits(*power)).unwrap_or((0, ""));
    let digits = (power - exponent(step)).max(0) as usize;
    let written = format!("{:.digits$}", tick / 10_f64.powi(power));
    format!("{}{suffix}", grouped(without_trailing_zeros(&written)))
}

/// The power of ten of a number's first digit.
fn exponent(value: f64) -> i32 {
    (value.abs().log10() + TOLERANCE).floor() as i32
}

/// A value with all its digits, for a tooltip or a table: `1,480.25`.
pub fn figure(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e15).contains(&value.abs()) { format!("{value:e}") } else { grouped(value + 0.0) }
}

fn without_trailing_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}
