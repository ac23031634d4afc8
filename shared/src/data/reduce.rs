//! From a figure to as many points as there are pixels for. No spike is lost: every pixel keeps its extremes.

use std::collections::HashSet;
use std::ops::Range;

use super::figure::Figure;
use super::series::Series;
use crate::node::ChartType;

/// A scatter keeps one dot in each square of this many pixels, on a plot this high.
const SQUARE: f64 = 4.0;
const HEIGHT: f64 = 260.0;

/// A continuous axis.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) ends: [f64; 2],
    pub(super) is_log: bool,
}

impl Scale {
    /// How far along it a value is, from 0 to 1.
    fn fraction(self, value: f64) -> f64 {
        // In halves, since the distance between the ends may be too large for an f64.
        let linear = |value: f64| if self.is_log { value.ln() } else { value / 2.0 };
        let [low, high] = self.ends.map(linear);
        (linear(value) - low) / (high - low)
    }

    /// With its ends moved out by a share of its length, and never the same.
    pub(super) fn padded(self, share: f64) -> Self {
        let [low, high] = if self.is_log { self.ends.map(f64::ln) } else { self.ends };
        let padding = if low < high { (high / 2.0 - low / 2.0) * 2.0 * share } else { (low.abs() * 1e-6).max(1.0) };
        let mut ends = [low - padding, high + padding];
        if self.is_log {
            ends = ends.map(|end| end.exp().max(f64::MIN_POSITIVE));
        }
        Self { ends: ends.map(|end| end.clamp(f64::MIN, f64::MAX)), ..self }
    }
}

/// The points to draw, in order, on an x axis of so many pixels.
pub(super) fn reduce(figure: &Figure, points: Range<usize>, x_scale: Scale, pixels: usize) -> Vec<usize> {
    if points.len() <= pixels {
        return points.collect();
    }
    let pixel_of = |point: usize| x_scale.fraction(figure.points.positions[point]) * pixels as f64;
    let mut kept = vec![points.start, points.end - 1];
    if figure.chart.chart_type == ChartType::Scatter {
        // Each series against its own range, since the others can be switched off.
        for series in &figure.series {
            keep_extremes(points.clone(), |point| series.values[point], &mut kept);
            keep_a_dot_in_each_square(series, points.clone(), pixel_of, figure.chart.y_axis.is_log(), &mut kept);
        }
    } else {
        let mut start = points.start;
        while start < points.end {
            let pixel = pixel_of(start) as usize;
            let is_in_pixel = |position: &f64| (x_scale.fraction(*position) * pixels as f64) as usize <= pixel;
            let end = start + figure.points.positions[start..points.end].partition_point(is_in_pixel).max(1);
            keep_for_pixel(figure, start..end, &mut kept);
            start = end;
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

fn keep_for_pixel(figure: &Figure, points: Range<usize>, kept: &mut Vec<usize>) {
    for series in &figure.series {
        let has_values = keep_extremes(points.clone(), |point| series.values[point], kept);
        // A gap shows only if it fills the pixel. A narrower one would only tear the line.
        if !has_values && !figure.is_split() {
            kept.push(points.start);
        }
    }
    if figure.chart.stacked {
        keep_extremes(points, |point| stack_height(&figure.series, point), kept);
    }
}

fn stack_height(series: &[Series], point: usize) -> f64 {
    series.iter().map(|series| series.values[point]).filter(|value| !value.is_nan()).sum()
}

/// Keeps the first point with the least value, and the first with the greatest. Returns whether any has a value.
fn keep_extremes(points: Range<usize>, value_of: impl Fn(usize) -> f64, kept: &mut Vec<usize>) -> bool {
    let mut with_values = points.filter(|point| !value_of(*point).is_nan());
    let Some(first) = with_values.next() else { return false };
    let mut least = first;
    let mut greatest = first;
    for point in with_values {
        let value = value_of(point);
        if value < value_of(least) {
            least = point;
        } else if value > value_of(greatest) {
            greatest = point;
        }
    }
    kept.extend([least, greatest]);
    true
}

fn keep_a_dot_in_each_square(
    series: &Series,
    points: Range<usize>,
    pixel_of: impl Fn(usize) -> f64,
    is_log: bool,
    kept: &mut Vec<usize>,
) {
    let is_shown = |value: &f64| !value.is_nan() && (*value > 0.0 || !is_log);
    let shown = series.values[points.clone()].iter().copied().filter(is_shown);
    let y_scale = Scale { ends: [shown.clone().fold(f64::MAX, f64::min), shown.fold(f64::MIN, f64::max)], is_log };
    let mut filled_squares = HashSet::new();
    for point in points.filter(|point| is_shown(&series.values[*point])) {
        let column = (pixel_of(point) / SQUARE) as usize;
        let row = (y_scale.fraction(series.values[point]) * HEIGHT / SQUARE) as usize;
        if filled_squares.insert([column, row]) {
            kept.push(point);
        }
    }
}
