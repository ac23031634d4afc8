//! Charts with axes: lines, areas, bars, scatters and histograms.

use shared::node::ChartType;

use super::axes;
use super::bars::{self, Lane};
use super::grid::{Ends, Grid};
use super::lines::{self, Vertex};
use super::scale::Scale;
use super::scene::{Scene, extent};
use super::series::{Series, shown_series};
use super::shape::{Ink, Point, Shape};
use super::targets::{Dot, Plot, Targets};

const VALUE_INTERVALS: u32 = 4;
/// With more points than this, a scatter's dots are smaller.
const MANY_DOTS: usize = 400;
/// In a narrower band, a line has no dots.
const DOTTED_BAND: f64 = 18.0;

pub fn plot(scene: &Scene<'_>) -> Plot {
    let chart = scene.chart;
    let all_series = shown_series(scene);
    let mut grid = Grid::new(scene, value_scale(scene, &all_series));
    let mut shapes = axes::lay_out(scene, &mut grid);
    if let Some(highlight) = hover_highlight(scene, &grid) {
        shapes.push(highlight);
    }
    let mut dots = Vec::new();
    for (index, series) in all_series.iter().enumerate() {
        if has_bars(scene) {
            let lane =
                if chart.stacked { Lane { index: 0, count: 1 } } else { Lane { index, count: all_series.len() } };
            bars::add(scene, &grid, series, lane, &mut shapes);
        } else if chart.chart_type == ChartType::Scatter {
            add_scatter(scene, &grid, series, &mut shapes, &mut dots);
        } else {
            if chart.chart_type == ChartType::Area {
                add_areas(scene, &grid, series, &mut shapes);
            }
            lines::add(scene, series.dataset, &vertices(&grid, series), grid.band() >= DOTTED_BAND, &mut shapes);
        }
    }
    Plot { shapes, targets: Targets::Grid { grid, dots } }
}

fn has_bars(scene: &Scene<'_>) -> bool {
    matches!(scene.chart.chart_type, ChartType::Bar | ChartType::Histogram)
}

fn value_scale(scene: &Scene<'_>, all_series: &[Series]) -> Scale {
    let values = || all_series.iter().flat_map(|series| &series.marks).filter(|mark| !mark.is_gap).map(|mark| mark.to);
    let (least, most) = extent(values()).unwrap_or(1.0..=1.0).into_inner();
    // A bar's length is its value. A line takes in zero only where that costs little room.
    let zero_is_near = least.abs().min(most.abs()) < least.abs().max(most.abs()) / 2.0;
    let scale = if scene.chart.y_axis.is_log() {
        Scale::log(if has_bars(scene) { least * 0.9 } else { least }, most)
    } else if has_bars(scene) || scene.chart.chart_type == ChartType::Area || zero_is_near {
        Scale::new(least.min(0.0), most.max(0.0), VALUE_INTERVALS)
    } else {
        Scale::new(least, most, VALUE_INTERVALS)
    };
    if values().all(|value| value.fract() == 0.0) { scale.whole() } else { scale }
}

/// A shade behind the bars that the pointer is on, or for lines, a hairline.
fn hover_highlight(scene: &Scene<'_>, grid: &Grid) -> Option<Shape> {
    let hover = scene.hover.filter(|hover| hover.point < scene.point_count() && hover.dataset.is_none())?;
    let half_width = if has_bars(scene) { (grid.band() / 2.0).max(0.5) } else { 0.5 };
    let before = grid.along(hover.point) - half_width;
    let after = grid.along(hover.point) + half_width;
    let Ends { start, end } = grid.value_axis();
    let points = vec![
        grid.to_canvas(before, start),
        grid.to_canvas(after, start),
        grid.to_canvas(after, end),
        grid.to_canvas(before, end),
    ];
    Some(Shape::Area { points, ink: Ink::Axis, opacity: if has_bars(scene) { 0.2 } else { 1.0 } })
}

/// Only bars can lie on their sides, so here the labels always run from left to right.
fn pixel_of(grid: &Grid, point: usize, value: f64) -> Point {
    Point::new(grid.along(point), grid.across(value))
}

fn vertices(grid: &Grid, series: &Series) -> Vec<Vertex> {
    series
        .marks
        .iter()
        .filter(|mark| !mark.is_gap)
        .map(|mark| Vertex { point: mark.point, at: pixel_of(grid, mark.point, mark.to) })
        .collect()
}

fn add_scatter(scene: &Scene<'_>, grid: &Grid, series: &Series, shapes: &mut Vec<Shape>, dots: &mut Vec<Dot>) {
    let dataset = series.dataset;
    let radius = if scene.point_count() > MANY_DOTS { 2.2 } else { 3.5 };
    for Vertex { point, at } in vertices(grid, series) {
        shapes.push(Shape::Dot { at, radius, ink: Ink::Stroke { dataset, point } });
        dots.push(Dot { dataset, point, at });
    }
}

/// One area for each run of points between gaps.
fn add_areas(scene: &Scene<'_>, grid: &Grid, series: &Series, shapes: &mut Vec<Shape>) {
    let ink = Ink::Fill { dataset: series.dataset, point: 0 };
    let opacity = if scene.chart.stacked { 0.55 } else { 0.22 };
    for run in series.marks.chunk_by(|mark, next| scene.joins(mark.point, next.point)) {
        let upper_edge = run.iter().map(|mark| pixel_of(grid, mark.point, mark.to));
        let lower_edge = run.iter().rev().map(|mark| pixel_of(grid, mark.point, mark.from));
        shapes.push(Shape::Area { points: upper_edge.chain(lower_edge).collect(), ink, opacity });
    }
}
