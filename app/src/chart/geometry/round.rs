//! Pies and doughnuts. Each dataset is a ring, the first outermost.

use std::f64::consts::TAU;

use shared::node::{Chart, ChartType};

use super::scale::figure;
use super::scene::{Hover, Sample, Scene, samples};
use super::shape::{Align, FONT_SIZE, Ink, Label, Point, Shape};
use super::targets::{Plot, Slice, Targets};

/// A slice with no longer an arc, or a ring no thicker, in pixels, is too thin for a border.
const SLIVER: f64 = 4.0;
/// How far the slice under the pointer stands out.
const HOVER_LIFT: f64 = 4.0;
const LARGEST_TOTAL: f64 = 24.0;

/// One label's part of a dataset's whole.
pub struct Share {
    pub point: usize,
    value: f64,
    /// From 0 to 1.
    pub fraction: f64,
}

struct Ring {
    dataset: usize,
    shares: Vec<Share>,
}

struct Pie<'a> {
    scene: &'a Scene<'a>,
    centre: Point,
    outer_radius: f64,
    /// Of each ring.
    thickness: f64,
    ring_count: usize,
    fills: Vec<Shape>,
    /// Borders and percentages, which no later fill may cover.
    on_top: Vec<Shape>,
    slices: Vec<Slice>,
}

/// The shares of the labels that are on show.
pub fn shares(chart: &Chart, dataset: usize, hidden: &[usize]) -> Vec<Share> {
    let shown: Vec<Sample> =
        samples(chart, dataset).filter(|sample| sample.value > 0.0 && !hidden.contains(&sample.point)).collect();
    // Relative to the largest, so that the sum cannot overflow.
    let largest = shown.iter().map(|sample| sample.value).fold(0.0, f64::max);
    let total: f64 = shown.iter().map(|sample| sample.value / largest).sum();
    shown.into_iter().map(|Sample { point, value }| Share { point, value, fraction: value / largest / total }).collect()
}

pub fn plot(scene: &Scene<'_>) -> Plot {
    let rings = rings(scene);
    let centre = scene.size.centre();
    let outer_radius = centre.x.min(centre.y) - 8.0;
    let hole_radius = match scene.chart.chart_type {
        ChartType::Doughnut if rings.len() > 1 => outer_radius * 0.4,
        ChartType::Doughnut => outer_radius * 0.58,
        _ => 0.0,
    };
    let mut pie = Pie {
        scene,
        centre,
        outer_radius,
        thickness: (outer_radius - hole_radius) / rings.len().max(1) as f64,
        ring_count: rings.len(),
        fills: Vec::new(),
        on_top: Vec::new(),
        slices: Vec::new(),
    };
    for (index, ring) in rings.iter().enumerate() {
        pie.add_ring(index, ring);
    }
    if let [only] = &rings[..] {
        pie.add_total(only, hole_radius);
    }
    let shapes = pie.fills.into_iter().chain(pie.on_top).collect();
    Plot { shapes, targets: Targets::Slices { centre, slices: pie.slices } }
}

fn rings(scene: &Scene<'_>) -> Vec<Ring> {
    let datasets = 0..scene.chart.data.datasets.len();
    let rings = datasets.map(|dataset| Ring { dataset, shares: shares(scene.chart, dataset, scene.hidden) });
    rings.filter(|ring| !ring.shares.is_empty()).collect()
}

impl Pie<'_> {
    fn add_ring(&mut self, index: usize, ring: &Ring) {
        let dataset = ring.dataset;
        let outer = self.outer_radius - index as f64 * self.thickness;
        let inner = (outer - self.thickness).max(0.0);
        let has_borders = (ring.shares.len() > 1 || self.ring_count > 1) && self.thickness > SLIVER;
        let mut angle = 0.0;
        for &Share { point, fraction, .. } in &ring.shares {
            let slice = Slice { dataset, point, angles: angle..angle + fraction * TAU, radii: inner..outer };
            let is_lifted = index == 0 && self.scene.hover == Some(Hover { point, dataset: Some(dataset) });
            let is_sliver = fraction * TAU * outer <= SLIVER;
            let points = self.outline(&slice, is_lifted, is_sliver);
            if has_borders && !is_sliver {
                self.add_border(&slice, &points);
            }
            self.fills.push(Shape::Area { points, ink: Ink::Fill { dataset, point }, opacity: 1.0 });
            self.add_percentage(&slice, fraction);
            angle = slice.angles.end;
            self.slices.push(slice);
        }
    }

    fn outline(&self, Slice { angles, radii, .. }: &Slice, is_lifted: bool, is_sliver: bool) -> Vec<Point> {
        let outer = if is_lifted { radii.end + HOVER_LIFT } else { radii.end };
        // Slivers reach under their neighbour, or the seams between them would grey the whole pie.
        let end = if is_sliver { (angles.end + 0.02).min(TAU) } else { angles.end };
        let outer_arc = self.centre.arc(outer, angles.start, end);
        let inner_arc = self.centre.arc(radii.start, angles.start, end);
        outer_arc.chain(inner_arc.rev()).collect()
    }

    fn add_border(&mut self, &Slice { dataset, point, .. }: &Slice, outline: &[Point]) {
        let ink = if self.scene.has_border(dataset) { Ink::Stroke { dataset, point } } else { Ink::Surface };
        let closed = outline.iter().chain(outline.first()).copied().collect();
        self.on_top.push(Shape::Line { points: closed, ink, width: 2.0 });
    }

    /// Only where it fits.
    fn add_percentage(&mut self, slice: &Slice, fraction: f64) {
        let text =
            if (0.995..1.0).contains(&fraction) { ">99%".to_owned() } else { format!("{:.0}%", fraction * 100.0) };
        let reaches_centre = slice.radii.start < 1.0;
        let radius = if reaches_centre { slice.radii.end * 0.66 } else { slice.radii.end - self.thickness / 2.0 };
        let room = (fraction * TAU * radius).min(self.thickness);
        if room > self.scene.text_width(&text) + 8.0 {
            let at = self.centre.on_circle(radius, (slice.angles.start + slice.angles.end) / 2.0);
            let ink = Ink::Over { dataset: slice.dataset, point: slice.point };
            self.on_top.push(Shape::Text(Label { ink, ..Label::new(at, text, Align::Middle) }));
        }
    }

    /// In the hole, if there is one and the total fits.
    fn add_total(&mut self, ring: &Ring, hole_radius: f64) {
        let total: f64 = ring.shares.iter().map(|share| share.value).sum();
        // Further digits are the noise of a sum such as 0.1 + 0.2.
        let text = figure(format!("{total:.12e}").parse().unwrap_or(total));
        let size = (FONT_SIZE * hole_radius * 1.5 / self.scene.text_width(&text)).min(LARGEST_TOTAL);
        if total.is_finite() && size >= FONT_SIZE {
            let below = |pixels: f64| Point::new(self.centre.x, self.centre.y + pixels);
            self.on_top.push(Shape::label(below(size / 2.0 + 4.0), self.scene.total_word.to_owned(), Align::Middle));
            let label = Label::new(below(-FONT_SIZE / 2.0), text, Align::Middle);
            self.on_top.push(Shape::Text(Label { ink: Ink::Text, size, ..label }));
        }
    }
}
