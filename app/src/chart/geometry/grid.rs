//! The area inside a chart's axes, and where a point or a value lies in it.
//!
//! "Along" is the way that the labels run, and "across" the way that the values do, whichever way the bars lie.

use shared::node::ChartType;

use super::scale::Scale;
use super::scene::Scene;
use super::shape::{Point, Rect};

/// About how many pixels lie between two ticks of a continuous axis.
const TICK_DISTANCE: f64 = 110.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(super) area: Rect,
    /// The labels run down, and the values from left to right.
    pub(super) horizontal: bool,
    /// For a continuous axis. With none, each point has a band.
    pub(super) position_scale: Option<Scale>,
    pub(super) value_scale: Scale,
    /// Of each point.
    positions: Vec<f64>,
}

/// The pixels where an axis starts and ends. An upright axis of values starts at the greater one.
#[derive(Clone, Copy)]
pub struct Ends {
    pub start: f64,
    pub end: f64,
}

impl Ends {
    pub fn length(self) -> f64 {
        self.end - self.start
    }

    fn fraction_at(self, pixel: f64) -> f64 {
        (pixel - self.start) / self.length()
    }
}

/// A part of the data, as ranges from low to high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub positions: [f64; 2],
    /// None: all of them.
    pub values: Option<[f64; 2]>,
}

impl Grid {
    /// A grid that fills the canvas, until its axes take their room.
    pub(super) fn new(scene: &Scene<'_>, value_scale: Scale) -> Self {
        let chart = scene.chart;
        let count = scene.point_count();
        let positions = match &chart.plotted {
            Some(plotted) if plotted.positions.len() == count => plotted.positions.clone(),
            _ => (0..count).map(|point| point as f64).collect(),
        };
        let intervals = ((scene.size.width / TICK_DISTANCE) as u32).max(4);
        let span = chart.plotted.as_ref().and_then(|plotted| plotted.span);
        let is_whole = match span {
            Some([low, high]) if chart.chart_type == ChartType::Histogram => high - low >= count as f64,
            _ => positions.iter().all(|position| position.fract() == 0.0),
        };
        Self {
            area: Rect { left: 0.0, top: 10.0, right: scene.size.width - 4.0, bottom: scene.size.height },
            horizontal: chart.horizontal,
            position_scale: span.map(|span| Scale::between(span, intervals, chart.x_axis.is_log(), is_whole)),
            value_scale,
            positions,
        }
    }

    pub(super) fn label_axis(&self) -> Ends {
        let Rect { left, top, right, bottom } = self.area;
        if self.horizontal { Ends { start: top, end: bottom } } else { Ends { start: left, end: right } }
    }

    pub(super) fn value_axis(&self) -> Ends {
        let Rect { left, top, right, bottom } = self.area;
        if self.horizontal { Ends { start: left, end: right } } else { Ends { start: bottom, end: top } }
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.position_scale.is_some()
    }

    /// The pixels that each point has along the axis.
    pub(super) fn band(&self) -> f64 {
        self.label_axis().length() / self.positions.len() as f64
    }

    /// The pixel of a position on a continuous axis.
    pub(super) fn x_of(&self, position: f64) -> f64 {
        let fraction = self.position_scale.as_ref().map_or(0.0, |scale| scale.fraction(position));
        self.area.left + fraction * (self.area.right - self.area.left)
    }

    pub(super) fn along(&self, point: usize) -> f64 {
        if self.is_continuous() {
            self.x_of(self.positions[point])
        } else {
            self.label_axis().start + (point as f64 + 0.5) * self.band()
        }
    }

    pub(super) fn across(&self, value: f64) -> f64 {
        let axis = self.value_axis();
        axis.start + self.value_scale.fraction(value) * axis.length()
    }

    pub(super) fn to_canvas(&self, along: f64, across: f64) -> Point {
        if self.horizontal { Point::new(across, along) } else { Point::new(along, across) }
    }

    fn along_of(&self, pixel: Point) -> f64 {
        if self.horizontal { pixel.y } else { pixel.x }
    }

    fn across_of(&self, pixel: Point) -> f64 {
        if self.horizontal { pixel.x } else { pixel.y }
    }

    /// The point that is nearest along the axis. None beyond the axis's ends.
    pub(super) fn nearest(&self, pointer: Point) -> Option<usize> {
        let along = self.along_of(pointer);
        let Ends { start, end } = self.label_axis();
        if !(start..=end).contains(&along) {
            return None;
        }
        let distance = |point: usize| (self.along(point) - along).abs();
        (0..self.positions.len()).min_by(|one, other| distance(*one).total_cmp(&distance(*other)))
    }

    /// The data between two pixels. `whole_bins` takes all of every bin that is touched.
    pub fn brush(&self, from: Point, to: Point, whole_bins: bool) -> Option<Region> {
        if self.positions.is_empty() {
            return None;
        }
        let along = in_order([from, to].map(|pixel| self.along_of(pixel)));
        let [low, high] = self.positions_at(along, whole_bins);
        let value_at = |pixel: Point| self.value_scale.value(self.value_axis().fraction_at(self.across_of(pixel)));
        Some(Region {
            // At either end of the axis, what lies exactly on it is meant too.
            positions: [low - low.abs() * 1e-15, high + high.abs() * 1e-15],
            values: Some(in_order([from, to].map(value_at))),
        })
    }

    fn positions_at(&self, [first, last]: [f64; 2], whole_bins: bool) -> [f64; 2] {
        match &self.position_scale {
            Some(scale) if whole_bins => {
                let edges = [self.band_at(first), self.band_at(last) + 1];
                edges.map(|edge| scale.value(edge as f64 / self.positions.len() as f64 - 1e-10))
            }
            Some(scale) => [first, last].map(|along| scale.value(self.label_axis().fraction_at(along))),
            None => [first, last].map(|along| self.positions[self.band_at(along)]),
        }
    }

    fn band_at(&self, along: f64) -> usize {
        let band = (along - self.label_axis().start) / self.band();
        (band as usize).min(self.positions.len() - 1)
    }

    /// The pixels that hold a region.
    pub fn outline(&self, region: Region) -> Rect {
        let [low, high] = region.positions;
        let [start, end] = if self.is_continuous() {
            [self.x_of(low), self.x_of(high)]
        } else {
            let bands_before = self.positions.partition_point(|position| *position < low);
            let bands_up_to_end = self.positions.partition_point(|position| *position <= high);
            [bands_before, bands_up_to_end].map(|bands| self.label_axis().start + bands as f64 * self.band())
        };
        let [near, far] = in_order(match region.values {
            Some(values) => values.map(|value| self.across(value)),
            None => [self.value_axis().start, self.value_axis().end],
        });
        let top_left = self.to_canvas(start, near);
        let bottom_right = self.to_canvas(end, far);
        Rect { left: top_left.x, top: top_left.y, right: bottom_right.x, bottom: bottom_right.y }
    }
}

fn in_order([one, other]: [f64; 2]) -> [f64; 2] {
    [one.min(other), one.max(other)]
}
