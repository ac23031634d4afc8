//! The bars of a bar chart or a histogram.

use std::f64::consts::FRAC_PI_4;

use shared::node::ChartType;

use super::grid::Grid;
use super::scene::Scene;
use super::series::{Mark, Series};
use super::shape::{Ink, Point, Shape};

const WIDEST_LANE: f64 = 56.0;
/// In a lane this wide, a bar has a gap beside it and lies on whole pixels.
const ROOMY_LANE: f64 = 8.0;
const CORNER_RADIUS: f64 = 4.0;
/// A quarter circle is drawn in so many straight steps.
const CORNER_STEPS: u8 = 4;

/// Which of the bars that stand side by side in a band.
#[derive(Clone, Copy)]
pub struct Lane {
    pub index: usize,
    pub count: usize,
}

/// In pixels, along and across the grid.
struct Bar {
    start: f64,
    width: f64,
    base: f64,
    /// From the base. It is negative for a bar that points up or left.
    reach: f64,
}

pub fn add(scene: &Scene<'_>, grid: &Grid, series: &Series, lane: Lane, shapes: &mut Vec<Shape>) {
    let dataset = series.dataset;
    let lane_width = lane_width(scene, grid, lane.count);
    for mark in &series.marks {
        let bar = Bar::new(grid, mark, lane, lane_width);
        let radius = if scene.chart.stacked || bar.width < 3.0 { 0.0 } else { CORNER_RADIUS };
        let points = bar.outline(grid, radius);
        let point = mark.point;
        shapes.push(Shape::Area { points: points.clone(), ink: Ink::Fill { dataset, point }, opacity: 1.0 });
        if scene.has_border(dataset) && bar.width >= 6.0 {
            shapes.push(Shape::Line { points, ink: Ink::Stroke { dataset, point }, width: 1.5 });
        }
    }
}

fn lane_width(scene: &Scene<'_>, grid: &Grid, lanes: usize) -> f64 {
    let band = grid.band();
    let lanes = lanes as f64;
    if scene.chart.chart_type == ChartType::Histogram {
        band / lanes
    } else if grid.is_continuous() {
        (band / lanes).clamp(1.0, 4.0)
    } else {
        let filled = if band < 4.0 { band } else { band * 0.72 };
        (filled / lanes).min(WIDEST_LANE)
    }
}

impl Bar {
    fn new(grid: &Grid, &Mark { point, from, to, .. }: &Mark, lane: Lane, lane_width: f64) -> Self {
        let is_roomy = lane_width >= ROOMY_LANE;
        let width = if is_roomy { (lane_width - 2.0).floor() } else { lane_width };
        let lane_start = grid.along(point) + (lane.index as f64 - lane.count as f64 / 2.0) * lane_width;
        let start = lane_start + (lane_width - width) / 2.0;

        let direction = ((to - from) * grid.value_axis().length()).signum();
        let mut base = grid.across(from).round();
        // A bar that points right or down starts beyond the axis's own line.
        if direction > 0.0 && from == 0.0 && to != from {
            base += 1.0;
        }
        // However small, a value that is not zero shows.
        let length = if to == from { 0.0 } else { (grid.across(to) - base).abs().max(1.0) };
        Self { start: if is_roomy { start.round() } else { start }, width, base, reach: length * direction }
    }

    /// From the base, round the two corners of the far end, and back.
    fn outline(&self, grid: &Grid, corner_radius: f64) -> Vec<Point> {
        let radius = corner_radius.min(self.width / 3.0).min(self.reach.abs());
        let end = self.start + self.width;
        let mut near_side = vec![grid.to_canvas(self.start, self.base)];
        let mut far_side = vec![grid.to_canvas(end, self.base)];
        for step in 0..=CORNER_STEPS {
            let angle = f64::from(step) * FRAC_PI_4 / 2.0;
            let inset = radius * (1.0 - angle.cos());
            let across = self.base + self.reach - self.reach.signum() * radius * (1.0 - angle.sin());
            near_side.push(grid.to_canvas(self.start + inset, across));
            far_side.push(grid.to_canvas(end - inset, across));
        }
        near_side.into_iter().chain(far_side.into_iter().rev()).collect()
    }
}
