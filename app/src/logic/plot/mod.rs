//! A chart's geometry, apart from its drawing: from data and a size to plain shapes, in CSS pixels.
//!
//! Plotters' own axes and pies hang or panic on extreme data, so it is only ever given these shapes.

mod cartesian;
pub mod grid;
mod labels;
mod radar;
pub mod round;
pub mod scale;
#[cfg(test)]
mod tests;

use std::f64::consts::TAU;

use shared::node::{Chart, ChartType};

pub type Point = (f64, f64);

/// The size of all text but a doughnut's total.
pub const FONT: f64 = 12.0;

/// A colour, by its role. The page's theme and the caller's own colours decide what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Fill {
        dataset: usize,
        point: usize,
    },
    Stroke {
        dataset: usize,
        point: usize,
    },
    /// Black or white, whichever reads on that fill.
    Over {
        dataset: usize,
        point: usize,
    },
    Grid,
    Axis,
    Label,
    Text,
    Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Line {
        points: Vec<Point>,
        ink: Ink,
        width: f64,
    },
    Area {
        points: Vec<Point>,
        ink: Ink,
        opacity: f64,
    },
    Dot {
        at: Point,
        radius: f64,
        ink: Ink,
    },
    /// Centred on `at` in height, and turned about it by `angle` radians.
    Text {
        at: Point,
        text: String,
        align: Align,
        ink: Ink,
        size: f64,
        angle: f64,
    },
}

impl Shape {
    fn label(at: Point, text: String, align: Align) -> Self {
        Self::Text { at, text, align, ink: Ink::Label, size: FONT, angle: 0.0 }
    }
}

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
    pub size: (f64, f64),
    /// The width of a text at `FONT`.
    pub measure: &'chart dyn Fn(&str) -> f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    pub shapes: Vec<Shape>,
    pub targets: Targets,
}

/// Where the pointer finds what.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Targets {
    #[default]
    None,
    /// With a scatter's dots.
    Grid(grid::Grid, Vec<(Point, Hover)>),
    Spokes {
        centre: Point,
        radius: f64,
        count: usize,
    },
    Slices {
        centre: Point,
        slices: Vec<round::Slice>,
    },
}

impl Targets {
    pub fn at(&self, (x, y): Point) -> Option<Hover> {
        let polar =
            |centre: &Point| ((x - centre.0).hypot(y - centre.1), (x - centre.0).atan2(centre.1 - y).rem_euclid(TAU));
        let label = |point: usize| Hover { point, dataset: None };
        match self {
            Self::None => None,
            Self::Grid(grid, dots) if dots.is_empty() => grid.nearest((x, y)).map(label),
            Self::Grid(_, dots) => {
                let distance = |(at, _): &&(Point, Hover)| (at.0 - x).hypot(at.1 - y);
                dots.iter()
                    .filter(|dot| distance(dot) <= 16.0)
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                    .map(|(_, hover)| *hover)
            }
            Self::Spokes { centre, radius, count } => {
                let (distance, angle) = polar(centre);
                (distance <= radius + 24.0).then(|| label((angle / TAU * *count as f64).round() as usize % count))
            }
            Self::Slices { centre, slices } => {
                let (distance, angle) = polar(centre);
                let under = |slice: &&round::Slice| slice.radii.contains(&distance) && slice.angles.contains(&angle);
                slices.iter().find(under).map(|slice| Hover { point: slice.point, dataset: Some(slice.dataset) })
            }
        }
    }
}

/// A dataset's value for a label. None is a gap.
pub fn value(chart: &Chart, dataset: usize, point: usize) -> Option<f64> {
    let value = chart.data.datasets.get(dataset)?.data.get(point).copied().flatten()?;
    (value.0.is_finite() && point < chart.data.labels.len()).then_some(value.0)
}

/// Whether there is anything to draw, were nothing switched off.
pub fn has_data(chart: &Chart) -> bool {
    let shows = |value: f64| value > 0.0 || !chart.chart_type.is_round();
    let mut datasets = chart.data.datasets.iter().enumerate();
    datasets.any(|(dataset, own)| (0..own.data.len()).any(|point| value(chart, dataset, point).is_some_and(shows)))
}

impl Scene<'_> {
    pub fn plot(&self) -> Plot {
        if !has_data(self.chart) || self.size.0 < 80.0 || self.size.1 < 80.0 {
            return Plot::default();
        }
        match self.chart.chart_type {
            ChartType::Pie | ChartType::Doughnut => round::plot(self),
            ChartType::Radar => radar::plot(self),
            _ => cartesian::plot(self),
        }
    }

    fn count(&self) -> usize {
        self.chart.data.labels.len()
    }

    fn shown_datasets(&self) -> Vec<usize> {
        (0..self.chart.data.datasets.len()).filter(|dataset| !self.hidden.contains(dataset)).collect()
    }

    /// A dataset's values, each with its label's number.
    fn values(&self, dataset: usize) -> impl Iterator<Item = (usize, f64)> {
        let length = self.chart.data.datasets[dataset].data.len();
        (0..length).filter_map(move |point| Some((point, value(self.chart, dataset, point)?)))
    }

    /// The least and the greatest value on show.
    fn extent(&self) -> (f64, f64) {
        let values = self.shown_datasets().into_iter().flat_map(|dataset| self.values(dataset));
        values.map(|(_, value)| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
    }

    /// Whether a line goes from one of a dataset's points to its next, or a gap lies between.
    fn joins(&self, point: usize, next: usize) -> bool {
        point + 1 == next || self.chart.plotted.as_ref().is_some_and(|plotted| plotted.joined)
    }

    /// A dataset as a line through `spots`, which a gap breaks. A point on its own still shows, as a dot.
    fn trace(&self, dataset: usize, spots: &[(usize, Point)], dotted: bool, shapes: &mut Vec<Shape>) {
        for run in spots.chunk_by(|a, b| self.joins(a.0, b.0)) {
            let ink = Ink::Stroke { dataset, point: 0 };
            let width = if spots.len() > 200 { 1.25 } else { 2.0 };
            shapes.push(Shape::Line { points: run.iter().map(|(_, at)| *at).collect(), ink, width });
            for &(point, at) in run {
                let hovered = self.hover.is_some_and(|hover| hover.point == point);
                let radius = if hovered { 4.5 } else { 3.0 };
                if hovered || dotted {
                    shapes.push(Shape::Dot { at, radius: radius + 1.5, ink: Ink::Surface });
                }
                if hovered || dotted || run.len() == 1 {
                    shapes.push(Shape::Dot { at, radius, ink: Ink::Stroke { dataset, point } });
                }
            }
        }
    }
}

/// The point at `radius` from `centre`, `angle` radians clockwise from the top.
fn around(centre: Point, radius: f64, angle: f64) -> Point {
    (centre.0 + radius * angle.sin(), centre.1 - radius * angle.cos())
}

/// An arc as short straight steps.
fn arc(centre: Point, radius: f64, from: f64, to: f64) -> impl DoubleEndedIterator<Item = Point> {
    let steps = ((to - from) / 0.04).ceil().max(1.0) as u32;
    (0..=steps).map(move |step| around(centre, radius, from + (to - from) * f64::from(step) / f64::from(steps)))
}
