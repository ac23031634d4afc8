//! Line and bar charts.

use std::f64::consts::FRAC_PI_4;

use shared::node::ChartType;

use super::scale::Scale;
use super::{Align, FONT, Ink, Plot, Point, Scene, Shape, Targets, labels};

const LINE_HEIGHT: f64 = 15.0;
const LABEL_GAP: f64 = 10.0;
const TOP: f64 = 10.0;
/// The longest that a slanted or thinned-out label gets.
const LABEL_ROOM: f64 = 110.0;
const WIDEST_BAR: f64 = 56.0;

/// The area inside the axes, a band for each label.
struct Grid {
    left: f64,
    band: f64,
    bottom: f64,
    scale: Scale,
}

impl Grid {
    fn x(&self, point: usize) -> f64 {
        self.left + (point as f64 + 0.5) * self.band
    }

    fn y(&self, value: f64) -> f64 {
        self.bottom - self.scale.fraction(value) * (self.bottom - TOP)
    }
}

pub(super) fn plot(scene: &Scene<'_>) -> Plot {
    let (width, height) = scene.size;
    let is_bar = scene.chart.chart_type == ChartType::Bar;
    let (least, most) = scene.extent();
    // A bar's length is its value. A line takes in zero only where that costs little room.
    let from_zero = is_bar || least.abs().min(most.abs()) < least.abs().max(most.abs()) / 2.0;
    let (least, most) = if from_zero { (least.min(0.0), most.max(0.0)) } else { (least, most) };
    let scale = Scale::new(least, most, 4);
    let tick_labels: Vec<String> =
        scale.ticks.iter().map(|tick| labels::shorten(&scale.label(*tick), width / 2.0, scene.measure)).collect();
    let left = tick_labels.iter().map(|label| (scene.measure)(label)).fold(0.0, f64::max).ceil() + LABEL_GAP;
    let band = (width - left - 4.0) / scene.count() as f64;
    let mut grid = Grid { left, band, bottom: height, scale };
    let mut shapes = category_labels(scene, &mut grid, is_bar);

    if let Some(hover) = scene.hover.filter(|hover| hover.point < scene.count()) {
        let (x, half) = (grid.x(hover.point), if is_bar { band / 2.0 } else { 0.0 }.max(0.5));
        let points = vec![(x - half, TOP), (x + half, TOP), (x + half, grid.bottom), (x - half, grid.bottom)];
        shapes.push(Shape::Area { points, ink: Ink::Axis, opacity: if is_bar { 0.2 } else { 1.0 } });
    }
    for (tick, label) in grid.scale.ticks.iter().zip(tick_labels) {
        // On the half pixel, a hairline is sharp.
        let y = grid.y(*tick).round() + 0.5;
        let ink = if *tick == 0.0 { Ink::Axis } else { Ink::Grid };
        shapes.push(Shape::Line { points: vec![(left, y), (width, y)], ink, width: 1.0 });
        shapes.push(Shape::label((left - LABEL_GAP + 2.0, y), label, Align::End));
    }
    let datasets = scene.shown_datasets();
    for (slot, &dataset) in datasets.iter().enumerate() {
        if is_bar {
            bars(scene, &grid, dataset, (slot, datasets.len()), &mut shapes);
        } else {
            let spots: Vec<_> =
                scene.values(dataset).map(|(point, value)| (point, (grid.x(point), grid.y(value)))).collect();
            scene.trace(dataset, &spots, band >= 18.0, &mut shapes);
        }
    }
    Plot { shapes, targets: Targets::Bands { left, width: band, count: scene.count() } }
}

fn bars(scene: &Scene<'_>, grid: &Grid, dataset: usize, (slot, slots): (usize, usize), shapes: &mut Vec<Shape>) {
    let group = if grid.band < 4.0 { grid.band } else { grid.band * 0.72 };
    let pitch = (group / slots as f64).min(WIDEST_BAR);
    let width = if pitch >= 8.0 { (pitch - 2.0).floor() } else { pitch };
    for (point, value) in scene.values(dataset) {
        let left = grid.x(point) + (slot as f64 - slots as f64 / 2.0) * pitch + (pitch - width) / 2.0;
        let left = if pitch >= 8.0 { left.round() } else { left };
        let base = grid.y(0.0).round() + if value < 0.0 { 1.0 } else { 0.0 };
        // However small, a value that is not zero shows.
        let length = if value == 0.0 { 0.0 } else { (grid.y(value) - base).abs().max(1.0) };
        let points = bar(left, width, base, -length * value.signum());
        let own_border = scene.chart.data.datasets[dataset].border_color.is_some() && width >= 6.0;
        let outline =
            own_border.then(|| Shape::Line { points: points.clone(), ink: Ink::Stroke { dataset, point }, width: 1.5 });
        shapes.push(Shape::Area { points, ink: Ink::Fill { dataset, point }, opacity: 1.0 });
        shapes.extend(outline);
    }
}

/// A bar that is rounded at its far end, `reach` pixels down from its base.
fn bar(left: f64, width: f64, base: f64, reach: f64) -> Vec<Point> {
    let radius = 4_f64.min(width / 3.0).min(reach.abs());
    let corner = (0..=4).map(|step| {
        let angle = f64::from(step) * FRAC_PI_4 / 2.0;
        (radius * (1.0 - angle.cos()), base + reach - reach.signum() * radius * (1.0 - angle.sin()))
    });
    let near = corner.clone().map(|(inset, y)| (left + inset, y));
    let far = corner.rev().map(|(inset, y)| (left + width - inset, y));
    [(left, base)].into_iter().chain(near).chain(far).chain([(left + width, base)]).collect()
}

/// Lays out the labels under the chart, and raises the grid's bottom to make room for them.
///
/// Each gets its own band, on two lines if need be. Failing that, bars have theirs slanted, and else
/// only every so many is shown.
fn category_labels(scene: &Scene<'_>, grid: &mut Grid, is_bar: bool) -> Vec<Shape> {
    let measure = scene.measure;
    let texts: Vec<String> = scene.chart.data.labels.iter().map(|label| labels::tidy(label)).collect();
    let widest = texts.iter().map(|text| measure(text)).fold(0.0, f64::max);
    let room = grid.band - LABEL_GAP;
    let first_line = |grid: &Grid| grid.bottom + 8.0 + FONT / 2.0;

    if widest <= room || room >= 54.0 {
        let wrapped: Vec<Vec<String>> = texts.iter().map(|text| labels::wrap(text, room, measure)).collect();
        grid.bottom -= 9.0 + LINE_HEIGHT * wrapped.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let lines = wrapped
            .into_iter()
            .enumerate()
            .flat_map(|(point, lines)| lines.into_iter().enumerate().map(move |line| (point, line)));
        let at = |point: usize, row: usize| (grid.x(point), first_line(grid) + row as f64 * LINE_HEIGHT);
        return lines.map(|(point, (row, text))| Shape::label(at(point, row), text, Align::Middle)).collect();
    }
    if is_bar && grid.band >= 19.0 {
        let longest = widest.min(LABEL_ROOM).min(scene.size.1 / 3.0);
        grid.bottom -= (longest * FRAC_PI_4.sin() + 18.0).ceil();
        let slanted = |(point, text): (usize, &String)| {
            let at = (grid.x(point) + 2.0, grid.bottom + 10.0);
            let text = labels::shorten(text, longest.min((at.0 - 5.0) / FRAC_PI_4.cos()), measure);
            Shape::Text { at, text, align: Align::End, ink: Ink::Label, size: FONT, angle: -FRAC_PI_4 }
        };
        return texts.iter().enumerate().map(slanted).collect();
    }
    grid.bottom -= 9.0 + LINE_HEIGHT;
    let longest = widest.min(LABEL_ROOM).min(scene.size.0 / 2.0);
    let needed = ((longest + 2.0 * LABEL_GAP) / grid.band).ceil() as usize;
    let round = [1, 2, 3, 4, 5, 6, 10, 15, 20, 25, 50, 100, 200, 250, 500].into_iter().find(|every| *every >= needed);
    let shown = texts.iter().enumerate().step_by(round.unwrap_or(needed).max(1));
    let centred = |(point, text): (usize, &String)| {
        let (x, text) = (grid.x(point), labels::shorten(text, longest, measure));
        // One that would run off an edge moves in by as much as the gap allows, or is left out.
        let half = measure(&text) / 2.0;
        let inside = x.max(half).min(scene.size.0 - half);
        ((inside - x).abs() < LABEL_GAP).then(|| Shape::label((inside, first_line(grid)), text, Align::Middle))
    };
    shown.filter_map(centred).collect()
}
