//! A figure as the chart that the page draws: its points reduced, its slices gathered, or its values binned.

use std::collections::HashSet;
use std::ops::Range;

use super::figure::{Figure, LABEL_CHARACTERS, MOST_LYING_BARS};
use super::reduce::{Scale, reduce};
use super::series::{self, Series};
use super::ticks;
use crate::node::{Aggregate, Chart, ChartData, ChartType, Columns, DataSource, Dataset, Period, Plotted};
use crate::real::Real;
use crate::reveal::one_line;
use crate::words::{Words, fill, grouped};

const SLICES: usize = 12;
/// Beyond these, a sum's digits are the noise of arithmetic.
const EXACT_DIGITS: usize = 15;
/// With narrower bars, the axis is continuous and a label has no band of its own.
const BAND_PIXELS: usize = 3;
/// How many labels a continuous axis of text shows.
const TEXT_TICKS: usize = 6;

/// What is drawn.
#[derive(Default)]
struct Marks {
    labels: Vec<String>,
    /// For each series, a value for each label.
    values: Vec<Vec<f64>>,
    plotted: Plotted,
}

impl Figure {
    /// The chart for a range of positions, and so many pixels across.
    pub(super) fn plot(&self, slot: usize, range: Option<[f64; 2]>, pixels: usize, words: &Words) -> Chart {
        let points = self.points.within(range);
        let chart_type = self.chart.chart_type;
        let marks = match chart_type {
            _ if points.is_empty() => Marks::default(),
            ChartType::Histogram => self.bins(points.clone()),
            _ if chart_type.is_round() && points.len() > SLICES => self.largest_slices(points.clone(), words),
            _ => self.reduced_points(points.clone(), pixels.clamp(100, 4_000)),
        };
        let drawn = (chart_type != ChartType::Histogram).then_some((marks.labels.len(), points.len()));
        let plotted = Plotted {
            slot,
            caption: self.caption(drawn.filter(|_| !chart_type.is_round()), words),
            // With an aggregate, a missing value is a period or a category that the series has no row for.
            joined: self.is_split() && self.aggregate.is_none() && !self.chart.stacked,
            zooms: chart_type.has_axes(),
            all_points: drawn.filter(|(drawn, all)| drawn < all).map(|(_, all)| all),
            ..marks.plotted
        };
        let mut chart = Chart {
            data: self.chart_data(marks.labels, marks.values, words),
            horizontal: self.chart.horizontal && plotted.span.is_none(),
            source: DataSource::default(),
            columns: Columns::default(),
            plotted: Some(plotted),
            ..self.chart.clone()
        };
        if chart_type == ChartType::Histogram {
            chart.y_axis.title.get_or_insert_with(|| words.count.to_owned());
        }
        chart
    }

    /// Every point of a stretch, for the table of a chart that draws only some.
    pub(super) fn stretch(&self, range: Option<[f64; 2]>, from: usize, count: usize, words: &Words) -> ChartData {
        let marks = self.marks_at(&self.points.within(range).skip(from).take(count).collect::<Vec<_>>());
        self.chart_data(marks.labels, marks.values, words)
    }

    fn chart_data(&self, labels: Vec<String>, mut values: Vec<Vec<f64>>, words: &Words) -> ChartData {
        if self.aggregate.is_some() {
            hide_noise(&mut values, self.aggregate == Some(Aggregate::Mean));
        }
        ChartData {
            labels,
            datasets: values.iter().enumerate().map(|(index, values)| self.dataset(index, values, words)).collect(),
        }
    }

    /// A dataset that was written out keeps its label and its colours.
    fn dataset(&self, index: usize, values: &[f64], words: &Words) -> Dataset {
        let data = values.iter().map(|value| if value.is_nan() { None } else { Some(Real(*value)) }).collect();
        if let Some(written) = self.chart.data.datasets.get(index) {
            return Dataset { data, ..written.clone() };
        }
        let label = match self.series[index].name.as_str() {
            "" if self.is_split() => "–",
            "" => words.count,
            name => name,
        };
        Dataset { data, label: Some(one_line(label, LABEL_CHARACTERS)), ..Dataset::default() }
    }

    fn reduced_points(&self, points: Range<usize>, pixels: usize) -> Marks {
        if !self.has_continuous_axis(points.len(), pixels) {
            return self.marks_at(&points.collect::<Vec<_>>());
        }
        let positions = &self.points.positions;
        // Dots and bars have a width, and would be cut in half at the ends.
        let padding = if matches!(self.chart.chart_type, ChartType::Scatter | ChartType::Bar) { 0.02 } else { 0.0 };
        let ends = [positions[points.start], positions[points.end - 1]];
        let scale = Scale { ends, is_log: self.chart.x_axis.is_log() }.padded(padding);
        let mut marks = self.marks_at(&reduce(self, points.clone(), scale, pixels));
        marks.plotted.span = Some(scale.ends);
        if ends[0] == ends[1] {
            marks.plotted.ticks = vec![(ends[0], self.label(points.start))];
        } else if self.points.kind.is_time() {
            let grain = self.chart.columns.every.or_else(|| Period::of_all(&positions[points]));
            marks.plotted.ticks = ticks::of_time(scale.ends, grain);
        } else if self.points.kind.is_text() {
            let step = points.len().div_ceil(TEXT_TICKS);
            marks.plotted.ticks = points.step_by(step).map(|point| (positions[point], self.label(point))).collect();
        }
        marks
    }

    fn has_continuous_axis(&self, points: usize, pixels: usize) -> bool {
        let chart_type = self.chart.chart_type;
        let prefers_bands = (chart_type == ChartType::Bar && (self.chart.horizontal || !self.chart.x_axis.is_log()))
            || (self.points.kind.is_text() && chart_type != ChartType::Scatter);
        let most_bands = if self.chart.horizontal { MOST_LYING_BARS } else { pixels / BAND_PIXELS };
        chart_type.has_axes() && (!prefers_bands || points > most_bands)
    }

    fn marks_at(&self, points: &[usize]) -> Marks {
        Marks {
            labels: points.iter().map(|point| self.label(*point)).collect(),
            values: self.series.iter().map(|series| pick(&series.values, points)).collect(),
            plotted: Plotted { positions: pick(&self.points.positions, points), ..Plotted::default() },
        }
    }

    /// The largest slices, and one for all the rest.
    fn largest_slices(&self, points: Range<usize>, words: &Words) -> Marks {
        // `max` makes 0 of a gap.
        let size = |series: &Series, point: usize| series.values[point].max(0.0);
        let mut by_size: Vec<usize> = points.collect();
        if let Some(first) = self.series.first() {
            by_size.sort_by(|a, b| size(first, *b).total_cmp(&size(first, *a)));
        }
        let (largest, rest) = by_size.split_at(SLICES - 1);
        let mut marks = Marks { plotted: Plotted::default(), ..self.marks_at(largest) };
        marks.labels.push(fill(words.other_slices, grouped(rest.len())));
        for (values, series) in marks.values.iter_mut().zip(&self.series) {
            values
                .push(ticks::round_to_digits(series::sum(rest.iter().map(|point| size(series, *point))), EXACT_DIGITS));
        }
        marks
    }

    fn bins(&self, points: Range<usize>) -> Marks {
        let bins = Bins::new(&self.points.positions[points.clone()], self.chart.x_axis.is_log());
        let mut counts = vec![vec![0.0; bins.count]; self.series.len()];
        for (series, counts) in self.series.iter().zip(&mut counts) {
            for point in points.clone().filter(|point| !series.values[*point].is_nan()) {
                counts[bins.index_of(self.points.positions[point])] += 1.0;
            }
        }
        Marks {
            labels: (0..bins.count).map(|index| bins.label(index)).collect(),
            values: counts,
            plotted: Plotted {
                positions: (0..bins.count).map(|index| bins.edge(index as f64 + 0.5)).collect(),
                span: Some([bins.edge(0.0), bins.edge(bins.count as f64)]),
                ..Plotted::default()
            },
        }
    }
}

/// A mean gets two decimals or six digits, whichever says more, unless two that differ would then read the same.
fn hide_noise(values: &mut [Vec<f64>], is_mean: bool) {
    let exact = |value: f64| ticks::round_to_digits(value, EXACT_DIGITS);
    let brief = |value: f64| ticks::round_to_digits(value, (value.abs().log10() as usize + 3).clamp(6, EXACT_DIGITS));
    let different = |round: &dyn Fn(f64) -> f64| {
        values.iter().flatten().map(|value| round(*value).to_bits()).collect::<HashSet<_>>().len()
    };
    let is_brief = is_mean && different(&brief) == different(&exact);
    for value in values.iter_mut().flatten() {
        *value = if is_brief { brief(*value) } else { exact(*value) };
    }
}

fn pick(values: &[f64], points: &[usize]) -> Vec<f64> {
    points.iter().map(|point| values[*point]).collect()
}

/// A histogram's bins, of a round width. Each holds its lower edge. On a log axis, they are bins of the logarithm.
struct Bins {
    is_log: bool,
    width: f64,
    /// How many widths from 0 the first bin starts.
    first: f64,
    count: usize,
}

impl Bins {
    /// `positions` are in order, and there is at least one.
    fn new(positions: &[f64], is_log: bool) -> Self {
        let low = on_axis(positions[0], is_log);
        let high = on_axis(positions[positions.len() - 1], is_log);
        let wanted = (positions.len() as f64).sqrt().clamp(6.0, 50.0);
        // An f64 could not tell the edges of narrower bins apart.
        let narrowest = low.abs().max(high.abs()) * 1e-9;
        let mut width = ticks::round_step((high / wanted - low / wanted).max(narrowest));
        // Narrower bins would stand empty between whole numbers.
        if !is_log && positions.iter().all(|position| position.fract() == 0.0) {
            width = width.max(1.0);
        }
        let first = whole_widths(low, width);
        Self { is_log, width, first, count: (whole_widths(high, width) - first) as usize + 1 }
    }

    fn index_of(&self, position: f64) -> usize {
        (whole_widths(on_axis(position, self.is_log), self.width) - self.first) as usize
    }

    /// The position that lies so many bins from the start.
    fn edge(&self, bins: f64) -> f64 {
        let place = (self.first + bins) * self.width;
        let position = if self.is_log { 10_f64.powf(place) } else { place };
        position.clamp(f64::MIN, f64::MAX)
    }

    fn label(&self, index: usize) -> String {
        let digits = if self.is_log { 3 } else { 12 };
        let [from, to] = [index, index + 1].map(|bins| ticks::round_to_digits(self.edge(bins as f64), digits));
        format!("{from} – {to}")
    }
}

fn on_axis(position: f64, is_log: bool) -> f64 {
    if is_log { position.log10() } else { position }
}

/// The small addition keeps a value that is on an edge from falling below it by rounding.
fn whole_widths(place: f64, width: f64) -> f64 {
    (place / width + 1e-9).floor()
}
