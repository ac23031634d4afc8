//! All that a chart's geometry is worked out from.

use std::ops::RangeInclusive;

use shared::node::Chart;
use shared::real::Real;

use super::shape::Size;

/// What the pointer is on: a label, and in a pie or a scatter also which dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hover {
    pub point: usize,
    pub dataset: Option<usize>,
}

pub struct Scene<'chart> {
    pub chart: &'chart Chart,
    /// What the legend has switched off: datasets, or in a pie, labels.
    pub hidden: &'chart [usize],
    pub hover: Option<Hover>,
    pub size: Size,
    /// Stands under the figure in a doughnut.
    pub total_word: &'chart str,
    /// The width of a text at `FONT_SIZE`.
    pub measure: &'chart dyn Fn(&str) -> f64,
}

/// A dataset's value for one label.
#[derive(Clone, Copy)]
pub struct Sample {
    pub point: usize,
    pub value: f64,
}

/// None is a gap.
pub fn value(chart: &Chart, dataset: usize, point: usize) -> Option<f64> {
    let Real(value) = chart.data.datasets.get(dataset)?.data.get(point).copied().flatten()?;
    (value.is_finite() && point < chart.data.labels.len()).then_some(value)
}

/// A dataset's values, without its gaps.
pub fn samples(chart: &Chart, dataset: usize) -> impl Iterator<Item = Sample> {
    let points = 0..chart.data.datasets[dataset].data.len();
    points.filter_map(move |point| Some(Sample { point, value: value(chart, dataset, point)? }))
}

/// One line of a tooltip.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub dataset: usize,
    pub point: usize,
}

/// Series whose rows each lie at their own positions each give the one that is nearest.
pub fn readings(chart: &Chart, hidden: &[usize], Hover { point, dataset }: Hover) -> Vec<Reading> {
    if let Some(dataset) = dataset {
        return vec![Reading { dataset, point }];
    }
    let datasets = 0..chart.data.datasets.len();
    let is_alone = datasets.clone().filter(|dataset| value(chart, *dataset, point).is_some()).count() < 2;
    let positions =
        chart.plotted.as_ref().filter(|plotted| plotted.joined && is_alone).map(|plotted| &plotted.positions);
    let nearest = |dataset: usize| {
        let (positions, here) = (positions?, positions?.get(point)?);
        let distance =
            |sample: &Sample| positions.get(sample.point).map_or(f64::MAX, |position| (position - here).abs());
        samples(chart, dataset).min_by(|one, other| distance(one).total_cmp(&distance(other)))
    };
    let reading = |dataset: usize| Reading { dataset, point: nearest(dataset).map_or(point, |sample| sample.point) };
    datasets.filter(|dataset| !hidden.contains(dataset)).map(reading).collect()
}

/// Whether there is anything to draw, were nothing switched off.
pub fn has_data(chart: &Chart) -> bool {
    let mut all_samples = (0..chart.data.datasets.len()).flat_map(|dataset| samples(chart, dataset));
    all_samples.any(|sample| sample.value > 0.0 || !chart.chart_type.is_round())
}

/// From the least of `values` to the greatest.
pub fn extent(values: impl Iterator<Item = f64>) -> Option<RangeInclusive<f64>> {
    values.map(|value| value..=value).reduce(|all, next| all.start().min(*next.start())..=all.end().max(*next.end()))
}

impl Scene<'_> {
    pub(super) fn point_count(&self) -> usize {
        self.chart.data.labels.len()
    }

    pub(super) fn shown_datasets(&self) -> impl Iterator<Item = usize> {
        (0..self.chart.data.datasets.len()).filter(|dataset| !self.hidden.contains(dataset))
    }

    pub(super) fn is_hovered(&self, point: usize) -> bool {
        self.hover.is_some_and(|hover| hover.point == point)
    }

    /// Whether the caller has given this dataset a border of its own.
    pub(super) fn has_border(&self, dataset: usize) -> bool {
        self.chart.data.datasets[dataset].border_color.is_some()
    }

    /// Whether a line goes from one of a dataset's points to its next, or a gap lies between.
    pub(super) fn joins(&self, point: usize, next: usize) -> bool {
        point + 1 == next || self.chart.plotted.as_ref().is_some_and(|plotted| plotted.joined)
    }

    pub(super) fn text_width(&self, text: &str) -> f64 {
        (self.measure)(text)
    }

    pub(super) fn widest(&self, texts: &[String]) -> f64 {
        texts.iter().map(|text| self.text_width(text)).fold(0.0, f64::max)
    }
}
