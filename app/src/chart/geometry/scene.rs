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
