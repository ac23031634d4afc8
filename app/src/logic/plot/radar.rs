//! Radar charts. The centre is the scale's low end, which is below zero where the data is.

use std::f64::consts::TAU;

use super::scale::Scale;
use super::{Align, FONT, Ink, Plot, Point, Scene, Shape, Targets, arc, around, labels};

/// With more labels than this, only some get a spoke.
const SPOKES: usize = 24;

pub(super) fn plot(scene: &Scene<'_>) -> Plot {
    let count = scene.count();
    let centre = (scene.size.0 / 2.0, scene.size.1 / 2.0);
    let radius = (centre.1 - 26.0).min(centre.0 * 0.6);
    let angle = |point: usize| TAU * point as f64 / count as f64;
    let (least, most) = scene.extent();
    let scale = Scale::new(least.min(0.0), most.max(0.0), 4);
    let mut shapes = Vec::new();

    for tick in &scale.ticks {
        let reach = scale.fraction(*tick) * radius;
        let points = match count {
            3..=SPOKES => (0..=count).map(|point| around(centre, reach, angle(point))).collect(),
            _ => arc(centre, reach, 0.0, TAU).collect(),
        };
        shapes.push(Shape::Line { points, ink: if *tick == 0.0 { Ink::Axis } else { Ink::Grid }, width: 1.0 });
    }
    let mut taken: Vec<(Point, Point)> = Vec::new();
    for point in (0..count).step_by(count.div_ceil(SPOKES)) {
        let ink = if scene.hover.is_some_and(|hover| hover.point == point) { Ink::Axis } else { Ink::Grid };
        shapes.push(Shape::Line { points: vec![centre, around(centre, radius, angle(point))], ink, width: 1.0 });
        let at = around(centre, radius + 13.0, angle(point));
        let (align, room, before) = match angle(point).sin() {
            side if side > 0.1 => (Align::Start, scene.size.0 - at.0, 0.0),
            side if side < -0.1 => (Align::End, at.0, 1.0),
            _ => (Align::Middle, 2.0 * at.0.min(scene.size.0 - at.0), 0.5),
        };
        let text = labels::shorten(&labels::tidy(&scene.chart.data.labels[point]), room.min(200.0), scene.measure);
        let width = (scene.measure)(&text);
        shapes.extend(claim(&mut taken, (at.0 - width * before, at.1), width).then(|| Shape::label(at, text, align)));
    }
    for dataset in scene.shown_datasets() {
        let spot = |(point, value): (usize, f64)| (point, around(centre, scale.fraction(value) * radius, angle(point)));
        let mut spots: Vec<(usize, Point)> = scene.values(dataset).map(spot).collect();
        if spots.len() == count {
            let points = spots.iter().map(|(_, at)| *at).collect();
            shapes.push(Shape::Area { points, ink: Ink::Fill { dataset, point: 0 }, opacity: 0.14 });
        }
        // The last label's neighbour is the first.
        if let (Some(&(0, first)), true) = (spots.first(), spots.last().is_some_and(|(last, _)| last + 1 == count)) {
            spots.push((count, first));
        }
        scene.trace(dataset, &spots, count <= SPOKES, &mut shapes);
    }
    for tick in scale.ticks.iter().skip(1) {
        let at = (centre.0 + 8.0, centre.1 - scale.fraction(*tick) * radius + 1.0);
        let text = labels::shorten(&scale.label(*tick), scene.size.0 - at.0, scene.measure);
        shapes.extend(claim(&mut taken, at, (scene.measure)(&text)).then(|| Shape::label(at, text, Align::Start)));
    }
    Plot { shapes, targets: Targets::Spokes { centre, radius, count } }
}

/// Reserves the room for a text that starts at `at`, unless another has some of it.
fn claim(taken: &mut Vec<(Point, Point)>, at: Point, width: f64) -> bool {
    let (from, to) = ((at.0 - 2.0, at.1 - FONT / 2.0), (at.0 + width + 2.0, at.1 + FONT / 2.0));
    let free =
        taken.iter().all(|(start, end)| to.0 <= start.0 || end.0 <= from.0 || to.1 <= start.1 || end.1 <= from.1);
    if free {
        taken.push((from, to));
    }
    free
}
