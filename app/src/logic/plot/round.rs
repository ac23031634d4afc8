//! Pies and doughnuts. Each dataset is a ring, the first outermost.

use std::f64::consts::TAU;
use std::ops::Range;

use shared::node::{Chart, ChartType};

use super::scale::figure;
use super::{Align, FONT, Hover, Ink, Plot, Scene, Shape, Targets, arc, around, value};

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub dataset: usize,
    pub point: usize,
    pub angles: Range<f64>,
    pub radii: Range<f64>,
}

/// Each shown label's part of a dataset's whole, from 0 to 1.
pub fn shares(chart: &Chart, dataset: usize, hidden: &[usize]) -> Vec<(usize, f64)> {
    let points = (0..chart.data.datasets[dataset].data.len()).filter(|point| !hidden.contains(point));
    let values: Vec<(usize, f64)> =
        points.filter_map(|point| Some((point, value(chart, dataset, point).filter(|value| *value > 0.0)?))).collect();
    // Relative to the largest, so that the sum cannot overflow.
    let largest = values.iter().map(|(_, value)| *value).fold(0.0, f64::max);
    let total: f64 = values.iter().map(|(_, value)| value / largest).sum();
    values.into_iter().map(|(point, value)| (point, value / largest / total)).collect()
}

pub(super) fn plot(scene: &Scene<'_>) -> Plot {
    let centre = (scene.size.0 / 2.0, scene.size.1 / 2.0);
    let outer = centre.0.min(centre.1) - 8.0;
    let rings =
        (0..scene.chart.data.datasets.len()).map(|dataset| (dataset, shares(scene.chart, dataset, scene.hidden)));
    let rings: Vec<_> = rings.filter(|(_, shares)| !shares.is_empty()).collect();
    let hole = match scene.chart.chart_type {
        ChartType::Doughnut if rings.len() > 1 => outer * 0.4,
        ChartType::Doughnut => outer * 0.58,
        _ => 0.0,
    };
    let thickness = (outer - hole) / rings.len().max(1) as f64;
    let (mut shapes, mut on_top, mut slices) = (Vec::new(), Vec::new(), Vec::new());
    for (ring, (dataset, shares)) in rings.iter().enumerate() {
        let (dataset, rim) = (*dataset, outer - ring as f64 * thickness);
        let (inside, mut from) = ((rim - thickness).max(0.0), 0.0);
        for &(point, share) in shares {
            let to = from + share * TAU;
            let lift =
                if scene.hover == Some(Hover { point, dataset: Some(dataset) }) && ring == 0 { 4.0 } else { 0.0 };
            // Slivers reach under their neighbour, or the seams between them would grey the whole pie.
            let under = if share * TAU * rim > 4.0 { to } else { (to + 0.02).min(TAU) };
            let points: Vec<_> =
                arc(centre, rim + lift, from, under).chain(arc(centre, inside, from, under).rev()).collect();
            if (shares.len() > 1 || rings.len() > 1) && share * TAU * rim > 4.0 && thickness > 4.0 {
                let own_border = scene.chart.data.datasets[dataset].border_color.is_some();
                let ink = if own_border { Ink::Stroke { dataset, point } } else { Ink::Surface };
                on_top.push(Shape::Line {
                    points: points.iter().chain(points.first()).copied().collect(),
                    ink,
                    width: 2.0,
                });
            }
            shapes.push(Shape::Area { points, ink: Ink::Fill { dataset, point }, opacity: 1.0 });
            let (text, radius) =
                (format!("{:.0}%", share * 100.0), if inside < 1.0 { rim * 0.66 } else { rim - thickness / 2.0 });
            if (share * TAU * radius).min(thickness) > (scene.measure)(&text) + 8.0 {
                let (at, ink) = (around(centre, radius, (from + to) / 2.0), Ink::Over { dataset, point });
                on_top.push(Shape::Text { at, text, align: Align::Middle, ink, size: FONT, angle: 0.0 });
            }
            slices.push(Slice { dataset, point, angles: from..to, radii: inside..rim });
            from = to;
        }
    }
    shapes.append(&mut on_top);
    if let [(dataset, shares)] = &rings[..] {
        let total: f64 = shares.iter().filter_map(|(point, _)| value(scene.chart, *dataset, *point)).sum();
        let text = figure(total);
        let size = (FONT * hole * 1.5 / (scene.measure)(&text)).min(24.0);
        if total.is_finite() && size >= FONT {
            shapes.push(Shape::Text { at: centre, text, align: Align::Middle, ink: Ink::Text, size, angle: 0.0 });
        }
    }
    Plot { shapes, targets: Targets::Slices { centre, slices } }
}
