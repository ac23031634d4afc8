//! Charts with axes: lines, areas, bars, scatters and histograms.

use std::f64::consts::FRAC_PI_4;

use shared::node::ChartType;

use super::grid::Grid;
use super::scale::Scale;
use super::{Hover, Ink, Plot, Point, Scene, Shape, Targets};

const WIDEST_BAR: f64 = 56.0;

/// A point of a dataset, with the values that its mark reaches from and to.
type Reach = (usize, f64, f64);

/// For each dataset on show. Stacked, the values above zero pile up, and those below pile down.
fn reaches(scene: &Scene<'_>) -> Vec<(usize, Vec<Reach>)> {
    let chart = scene.chart;
    let mut piles = vec![[0.0_f64; 2]; scene.count()];
    let mut of_dataset = |dataset: usize| {
        let shown = scene.values(dataset).filter(|(_, value)| *value > 0.0 || !chart.y_axis.is_log());
        let reach = |(point, value): (usize, f64)| {
            let pile = &mut piles[point][usize::from(value < 0.0)];
            let from = if chart.stacked { *pile } else { 0.0 };
            *pile = (from + value).clamp(f64::MIN, f64::MAX);
            (point, from, *pile)
        };
        (dataset, shown.map(reach).collect())
    };
    scene.shown_datasets().into_iter().map(&mut of_dataset).collect()
}

pub(super) fn plot(scene: &Scene<'_>) -> Plot {
    let (chart, reaches) = (scene.chart, reaches(scene));
    let has_bars = matches!(chart.chart_type, ChartType::Bar | ChartType::Histogram);
    let ends = reaches.iter().flat_map(|(_, own)| own).map(|(_, _, to)| (*to, *to));
    let (least, most) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0));
    // A bar's length is its value. A line takes in zero only where that costs little room.
    let from_zero = has_bars
        || chart.chart_type == ChartType::Area
        || least.abs().min(most.abs()) < least.abs().max(most.abs()) / 2.0;
    let scale = match (chart.y_axis.is_log(), from_zero) {
        (true, _) => Scale::log(if has_bars { least * 0.9 } else { least }, most),
        (false, true) => Scale::new(least.min(0.0), most.max(0.0), 4),
        (false, false) => Scale::new(least, most, 4),
    };
    let is_whole = reaches.iter().flat_map(|(_, own)| own).all(|(_, _, to)| to.fract() == 0.0);
    let (grid, mut shapes) = Grid::new(scene, if is_whole { scale.whole() } else { scale });

    if let Some(hover) = scene.hover.filter(|hover| hover.point < scene.count() && hover.dataset.is_none()) {
        let (along, half, (low, high)) =
            (grid.along(hover.point), if has_bars { grid.band() / 2.0 } else { 0.0 }.max(0.5), grid.sides());
        let corners = [(along - half, low), (along + half, low), (along + half, high), (along - half, high)];
        shapes.push(Shape::Area {
            points: corners.map(|(along, across)| grid.point(along, across)).into(),
            ink: Ink::Axis,
            opacity: if has_bars { 0.2 } else { 1.0 },
        });
    }
    let mut dots = Vec::new();
    for (turn, (dataset, own)) in reaches.iter().enumerate() {
        let spots: Vec<(usize, Point)> =
            own.iter().map(|(point, _, to)| (*point, (grid.along(*point), grid.across(*to)))).collect();
        match chart.chart_type {
            _ if has_bars => bars(
                scene,
                &grid,
                *dataset,
                own,
                if chart.stacked { (0, 1) } else { (turn, reaches.len()) },
                &mut shapes,
            ),
            ChartType::Scatter => {
                let radius = if scene.count() > 400 { 2.2 } else { 3.5 };
                shapes.extend(spots.iter().map(|(point, at)| Shape::Dot {
                    at: *at,
                    radius,
                    ink: Ink::Stroke { dataset: *dataset, point: *point },
                }));
                dots.extend(spots.iter().map(|(point, at)| (*at, Hover { point: *point, dataset: Some(*dataset) })));
            }
            _ => {
                for run in own.chunk_by(|a, b| scene.joins(a.0, b.0)).filter(|_| chart.chart_type == ChartType::Area) {
                    let upper = run.iter().map(|(point, _, to)| (grid.along(*point), grid.across(*to)));
                    let lower = run.iter().rev().map(|(point, from, _)| (grid.along(*point), grid.across(*from)));
                    let opacity = if chart.stacked { 0.55 } else { 0.22 };
                    shapes.push(Shape::Area {
                        points: upper.chain(lower).collect(),
                        ink: Ink::Fill { dataset: *dataset, point: 0 },
                        opacity,
                    });
                }
                scene.trace(*dataset, &spots, grid.band() >= 18.0, &mut shapes);
            }
        }
    }
    Plot { shapes, targets: Targets::Grid(grid, dots) }
}

fn bars(
    scene: &Scene<'_>,
    grid: &Grid,
    dataset: usize,
    own: &[Reach],
    (slot, slots): (usize, usize),
    shapes: &mut Vec<Shape>,
) {
    let pitch = match scene.chart.chart_type {
        ChartType::Histogram => grid.band() / slots as f64,
        _ if grid.is_continuous() => (grid.band() / slots as f64).clamp(1.0, 4.0),
        _ => (if grid.band() < 4.0 { grid.band() } else { grid.band() * 0.72 } / slots as f64).min(WIDEST_BAR),
    };
    let width = if pitch >= 8.0 { (pitch - 2.0).floor() } else { pitch };
    let (low, high) = grid.sides();
    for &(point, from, to) in own {
        let left = grid.along(point) + (slot as f64 - slots as f64 / 2.0) * pitch + (pitch - width) / 2.0;
        let left = if pitch >= 8.0 { left.round() } else { left };
        // Which way it points on screen. One that points right or down starts beyond the axis's own line.
        let way = ((to - from) * (high - low)).signum();
        let base = grid.across(from).round() + if way > 0.0 && from == 0.0 && to != from { 1.0 } else { 0.0 };
        // However small, a value that is not zero shows.
        let length = if to == from { 0.0 } else { (grid.across(to) - base).abs().max(1.0) };
        let rounding = if scene.chart.stacked || width < 3.0 { 0.0 } else { 4.0 };
        let points: Vec<Point> =
            bar(left, width, base, length * way, rounding).map(|(along, across)| grid.point(along, across)).collect();
        let own_border = scene.chart.data.datasets[dataset].border_color.is_some() && width >= 6.0;
        let outline =
            own_border.then(|| Shape::Line { points: points.clone(), ink: Ink::Stroke { dataset, point }, width: 1.5 });
        shapes.push(Shape::Area { points, ink: Ink::Fill { dataset, point }, opacity: 1.0 });
        shapes.extend(outline);
    }
}

/// A bar that is rounded at its far end, `reach` pixels from its base.
fn bar(left: f64, width: f64, base: f64, reach: f64, rounding: f64) -> impl Iterator<Item = Point> {
    let radius = rounding.min(width / 3.0).min(reach.abs());
    let corner = (0..=4).map(move |step| {
        let angle = f64::from(step) * FRAC_PI_4 / 2.0;
        (radius * (1.0 - angle.cos()), base + reach - reach.signum() * radius * (1.0 - angle.sin()))
    });
    let near = corner.clone().map(move |(inset, y)| (left + inset, y));
    let far = corner.rev().map(move |(inset, y)| (left + width - inset, y));
    [(left, base)].into_iter().chain(near).chain(far).chain([(left + width, base)])
}
