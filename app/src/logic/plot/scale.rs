//! The one place that makes an axis: finite bounds, round ticks and short labels, from any finite data.

use shared::words::grouped;

/// Below this, powers of ten lose their precision, and values are as good as zero.
const TINY: f64 = 1e-290;

#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    low: f64,
    high: f64,
    step: f64,
    log: bool,
    pub ticks: Vec<f64>,
}

impl Scale {
    /// An axis that holds `least..=most`, in about `intervals` steps.
    pub fn new(least: f64, most: f64, intervals: u32) -> Self {
        let magnitude = least.abs().max(most.abs());
        // Halves throughout, since the span itself can be too large for an f64.
        let (least, most) = match most / 2.0 - least / 2.0 {
            _ if magnitude < TINY => (if least < 0.0 { -1.0 } else { 0.0 }, 1.0),
            half if half < magnitude * 1e-12 => (least.min(0.0), most.max(0.0)),
            _ => (least, most),
        };
        let rough = (most / 2.0 - least / 2.0) / (f64::from(intervals.max(3)) / 2.0);
        let power = 10_f64.powi(rough.log10().floor() as i32);
        let step = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power).into_iter().find(|step| *step >= rough * 0.85);
        let step = step.filter(|step| step.is_finite()).unwrap_or(power);
        let (first, last) = ((least / step + 1e-9).floor(), (most / step - 1e-9).ceil());
        let ticks =
            (0..=(last - first) as u32).map(|index| (first + f64::from(index)) * step).filter(|tick| tick.is_finite());
        let (low, high) = ((first * step).max(f64::MIN).min(least), (last * step).min(f64::MAX).max(most));
        Self { low, high, step, log: false, ticks: ticks.collect() }
    }

    /// For counts and other whole values, which have no use for a tick at a half.
    pub fn whole(mut self) -> Self {
        if self.step < 1.0 && !self.log {
            (self.low, self.high, self.step) = (self.low.floor(), self.high.ceil(), 1.0);
            self.ticks = (0..=(self.high - self.low) as u32).map(|index| self.low + f64::from(index)).collect();
        }
        self
    }

    /// A log axis between powers of ten. Both values must be above 0.
    pub fn log(least: f64, most: f64) -> Self {
        let [first, last] = [least.log10().floor(), most.log10().ceil()].map(|power| power.clamp(-300.0, 308.0) as i32);
        let (first, last) = (first.min(307), last.max(first.min(307) + 1));
        let ticks = (first..=last).step_by((last - first) as usize / 7 + 1).map(|power| 10_f64.powi(power)).collect();
        Self { low: 10_f64.powi(first), high: 10_f64.powi(last), step: 0.0, log: true, ticks }
    }

    /// An axis with just these ends, and the round ticks between them.
    pub fn between([low, high]: [f64; 2], intervals: u32, log: bool) -> Self {
        let mut scale = if log && high / low >= 30.0 { Self::log(low, high) } else { Self::new(low, high, intervals) };
        scale.ticks.retain(|tick| (low..=high).contains(tick));
        Self { low, high, log, ..scale }
    }

    fn linear(&self, value: f64) -> f64 {
        if self.log { value.max(f64::MIN_POSITIVE).ln() } else { value / 2.0 }
    }

    /// The value at a fraction of the way.
    pub fn value(&self, fraction: f64) -> f64 {
        let linear =
            self.linear(self.low) + fraction.clamp(0.0, 1.0) * (self.linear(self.high) - self.linear(self.low));
        if self.log { linear.exp() } else { linear * 2.0 }
    }

    /// From 0 at the low end to 1 at the high one.
    pub fn fraction(&self, value: f64) -> f64 {
        ((self.linear(value) - self.linear(self.low))
            / (self.linear(self.high) - self.linear(self.low)).max(f64::MIN_POSITIVE))
        .clamp(0.0, 1.0)
    }

    /// A tick's label: `1.2k`, not `1200.0`, with as many digits as tell it from its neighbours.
    pub fn label(&self, tick: f64) -> String {
        let order = |value: f64| (value.abs().log10() + 1e-9).floor() as i32;
        if tick == 0.0 {
            return "0".to_owned();
        }
        if self.step == 0.0 {
            return Self { low: tick, high: tick, step: tick, log: false, ticks: Vec::new() }.label(tick);
        }
        if order(self.low.abs().max(self.high.abs())) >= 15 || order(self.step) < -6 {
            let digits = (order(tick) - order(self.step)).clamp(0, 15) as usize;
            let written = format!("{tick:.digits$e}");
            return written
                .split_once('e')
                .map_or(written.clone(), |(mantissa, power)| format!("{}e{power}", trim(mantissa)));
        }
        let units = [(12, "T"), (9, "B"), (6, "M"), (3, "k")];
        let unit = units.into_iter().find(|(power, _)| order(tick) >= *power && power - order(self.step) <= 2);
        let (power, suffix) = unit.unwrap_or((0, ""));
        let digits = (power - order(self.step)).max(0) as usize;
        format!("{}{suffix}", grouped(trim(&format!("{:.digits$}", tick / 10_f64.powi(power)))))
    }
}

/// A value in full, for a tooltip or a table: `1,480.25`.
pub fn figure(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e15).contains(&value.abs()) {
        return format!("{value:e}");
    }
    // Two decimals or six digits, whichever says more. That also hides the noise of a sum such as 0.1 + 0.2.
    let digits = (value.abs().log10().floor() + 2.0).clamp(5.0, 14.0) as usize;
    grouped(format!("{value:.digits$e}").parse::<f64>().unwrap_or(value))
}

fn trim(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}
