//! From a figure to as many points as there are pixels for. No spike is lost: every pixel keeps its extremes.

use std::collections::HashSet;
use std::ops::Range;

use super::{Figure, ticks};
use crate::Real;
use crate::node::{Aggregate, Chart, ChartData, ChartType, Dataset, Plotted};
use crate::words::{Words, fill, grouped};

/// A scatter keeps one dot in each square of this many pixels, on a plot this high.
const CELL: f64 = 4.0;
const HEIGHT: f64 = 260.0;
const SLICES: usize = 12;
const LYING_BARS: usize = 60;

/// The points to keep: in each bucket, the least and the greatest of each series, and its first gap.
pub(super) fn extremes(
    points: Range<usize>,
    bucket: impl Fn(usize) -> usize,
    series: &[&dyn Fn(usize) -> f64],
    gaps: bool,
) -> Vec<usize> {
    let mut kept: Vec<usize> = points.clone().next().into_iter().chain(points.clone().next_back()).collect();
    let mut start = points.start;
    while start < points.end {
        let own = bucket(start);
        let end = (start..points.end).find(|point| bucket(*point) != own).unwrap_or(points.end);
        for value in series {
            let (mut least, mut most, mut gap) = (None::<(f64, usize)>, None::<(f64, usize)>, None);
            for (point, value) in (start..end).map(|point| (point, value(point))) {
                if value.is_nan() {
                    gap = gap.or(Some(point));
                } else {
                    least = least.filter(|(low, _)| *low <= value).or(Some((value, point)));
                    most = most.filter(|(high, _)| *high >= value).or(Some((value, point)));
                }
            }
            // A gap that is narrower than a pixel would only tear the line.
            kept.extend(
                [least, most]
                    .into_iter()
                    .flatten()
                    .map(|(_, point)| point)
                    .chain(gap.filter(|_| gaps && least.is_none())),
            );
        }
        start = end;
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// How far across `[low, high]` a value is, from 0 to 1. In halves, since the span may be too large for an f64.
fn fraction(value: f64, [low, high]: [f64; 2], log: bool) -> f64 {
    let [value, low, high] = [value, low, high].map(|own| if log { own.ln() } else { own / 2.0 });
    (value - low) / (high - low)
}

/// Ends that lie a little outside, and are never the same.
fn padded([low, high]: [f64; 2], share: f64, log: bool) -> [f64; 2] {
    let [low, high] = [low, high].map(|own| if log { own.ln() } else { own });
    let pad = if low < high { (high / 2.0 - low / 2.0) * 2.0 * share } else { (low.abs() * 1e-6).max(1.0) };
    [low - pad, high + pad]
        .map(|own| if log { own.exp().max(f64::MIN_POSITIVE) } else { own }.clamp(f64::MIN, f64::MAX))
}

impl Figure {
    /// The chart as the page draws it, for a range of positions and so many pixels across.
    pub(super) fn plot(&self, slot: usize, range: Option<[f64; 2]>, pixels: usize, words: &Words) -> Chart {
        let (points, chart_type) = (self.within(range), self.chart.chart_type);
        let phrase = match self.aggregate {
            Some(Aggregate::Sum) => words.sum_of,
            Some(Aggregate::Mean) => words.mean_of,
            Some(Aggregate::Min) => words.min_of,
            Some(Aggregate::Max) => words.max_of,
            Some(Aggregate::Count) | None => "{}",
        };
        let caption = if self.chart.source.upload.is_given() {
            fill(phrase, words.count_of_rows(self.frame.rows()))
        } else {
            String::new()
        };
        let mut plotted =
            Plotted { slot, caption, joined: self.joined, zooms: chart_type.has_axes(), ..Plotted::default() };
        let mut chart = Chart { source: Default::default(), columns: Default::default(), ..self.chart.clone() };
        let (labels, values) = match chart_type {
            _ if points.is_empty() => Default::default(),
            ChartType::Histogram => self.bins(points, &mut plotted),
            _ if chart_type.is_round() && points.len() > SLICES => self.largest(points, words),
            _ => {
                let kept = self.keep(points, pixels.clamp(100, 4_000), &mut plotted);
                plotted.positions = kept.iter().map(|point| self.positions[*point]).collect();
                (
                    kept.iter().map(|point| self.label(*point)).collect(),
                    self.series.iter().map(|(_, values)| kept.iter().map(|point| values[*point]).collect()).collect(),
                )
            }
        };
        let dataset = |(index, values): (usize, Vec<f64>)| {
            let name = &self.series[index].0;
            let own = self.chart.data.datasets.get(index).cloned();
            let named = || Dataset {
                label: Some(if name.is_empty() && !self.joined { words.count } else { name }.to_owned()),
                ..Dataset::default()
            };
            Dataset {
                data: values.into_iter().map(|value| (!value.is_nan()).then_some(Real(value))).collect(),
                ..own.unwrap_or_else(named)
            }
        };
        chart.data = ChartData { labels, datasets: values.into_iter().enumerate().map(dataset).collect() };
        chart.horizontal &= plotted.span.is_none();
        if chart_type == ChartType::Histogram {
            chart.y_axis.title.get_or_insert_with(|| words.count.to_owned());
        }
        chart.plotted = Some(plotted);
        chart
    }

    fn keep(&self, points: Range<usize>, pixels: usize, plotted: &mut Plotted) -> Vec<usize> {
        let (chart, log) = (&self.chart, self.chart.x_axis.is_log());
        let bands = if chart.horizontal { LYING_BARS } else { pixels / 3 };
        let has_bands =
            self.along.is_text() && chart.chart_type != ChartType::Scatter || chart.chart_type == ChartType::Bar;
        if !chart.chart_type.has_axes() || has_bands && points.len() <= bands {
            return points.collect();
        }
        let ends = [self.positions[points.start], self.positions[points.end - 1]];
        let span =
            padded(ends, if matches!(chart.chart_type, ChartType::Scatter | ChartType::Bar) { 0.02 } else { 0.0 }, log);
        plotted.span = Some(span);
        plotted.ticks = match (self.along.is_time(), self.along.is_text()) {
            (true, _) => ticks::of_time(span),
            (_, true) => points
                .clone()
                .step_by(points.len().div_ceil(6))
                .map(|point| (self.positions[point], self.label(point)))
                .collect(),
            _ => Vec::new(),
        };
        let column =
            |point: usize, width: f64| (fraction(self.positions[point], span, log) * pixels as f64 / width) as usize;
        if points.len() <= pixels {
            return points.collect();
        }
        let each: Vec<_> = self.series.iter().map(|(_, values)| move |point: usize| values[point]).collect();
        let mut series: Vec<&dyn Fn(usize) -> f64> = each.iter().map(|value| value as _).collect();
        if chart.chart_type != ChartType::Scatter {
            let total = |point: usize| {
                self.series.iter().map(|(_, values)| values[point]).filter(|value| !value.is_nan()).sum()
            };
            series.extend(chart.stacked.then_some(&total as &dyn Fn(usize) -> f64));
            return extremes(points, |point| column(point, 1.0), &series, !self.joined);
        }
        let shown = |value: &f64| !value.is_nan() && (*value > 0.0 || !chart.y_axis.is_log());
        let mut kept = extremes(points.clone(), |_| 0, &series, false);
        // Each series against its own range, since the others can be switched off.
        for (_, values) in &self.series {
            let own = values[points.clone()].iter().copied().filter(shown);
            let (range, mut taken) =
                ([own.clone().fold(f64::MAX, f64::min), own.fold(f64::MIN, f64::max)], HashSet::new());
            let cell = |point: usize| {
                (column(point, CELL), (fraction(values[point], range, chart.y_axis.is_log()) * HEIGHT / CELL) as usize)
            };
            kept.extend(points.clone().filter(|point| shown(&values[*point]) && taken.insert(cell(*point))));
        }
        kept.sort_unstable();
        kept.dedup();
        kept
    }

    /// The largest slices, and one for all the rest.
    fn largest(&self, points: Range<usize>, words: &Words) -> (Vec<String>, Vec<Vec<f64>>) {
        let mut order: Vec<usize> = points.collect();
        let size = |point: &usize| self.series.first().map_or(0.0, |(_, values)| values[*point].max(0.0));
        order.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let (top, rest) = order.split_at(SLICES - 1);
        let others = format!("{} ({})", words.other, grouped(rest.len()));
        let slices = |(_, values): &(String, Vec<f64>)| {
            top.iter()
                .map(|point| values[*point])
                .chain([rest.iter().map(|point| values[*point].max(0.0)).sum::<f64>().min(f64::MAX)])
                .collect()
        };
        (top.iter().map(|point| self.label(*point)).chain([others]).collect(), self.series.iter().map(slices).collect())
    }

    /// Bins of a round width. Each holds its lower edge.
    fn bins(&self, points: Range<usize>, plotted: &mut Plotted) -> (Vec<String>, Vec<Vec<f64>>) {
        let log = self.chart.x_axis.is_log();
        let place = |point: usize| if log { self.positions[point].log10() } else { self.positions[point] };
        let (low, high) = (place(points.start), place(points.end - 1));
        let wanted = (points.len() as f64).sqrt().clamp(6.0, 50.0);
        let mut width = ticks::round_step((high / wanted - low / wanted).max(low.abs().max(high.abs()) * 1e-9));
        // Narrower bins would stand empty between whole numbers.
        if !log && self.positions[points.clone()].iter().all(|position| position.fract() == 0.0) {
            width = width.max(1.0);
        }
        let bin = |place: f64| (place / width + 1e-9).floor();
        let (first, count) = (bin(low), (bin(high) - bin(low)) as usize + 1);
        let unlog = |place: f64| if log { 10_f64.powf(place) } else { place };
        let edge = |index: f64| unlog((first + index) * width).clamp(f64::MIN, f64::MAX);
        let mut counts = vec![vec![0.0; count]; self.series.len()];
        for (point, (series, (_, values))) in
            points.flat_map(|point| self.series.iter().enumerate().map(move |own| (point, own)))
        {
            counts[series][(bin(place(point)) - first) as usize] += if values[point].is_nan() { 0.0 } else { 1.0 };
        }
        plotted.positions = (0..count).map(|index| edge(index as f64 + 0.5)).collect();
        plotted.span = Some([edge(0.0), edge(count as f64)]);
        let written = |index: usize| ticks::tidy(edge(index as f64), if log { 3 } else { 12 });
        ((0..count).map(|index| format!("{} – {}", written(index), written(index + 1))).collect(), counts)
    }
}
