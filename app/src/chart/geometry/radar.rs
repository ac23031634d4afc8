//! Radar charts. The centre is the scale's low end, which is below zero where the data is.

use std::f64::consts::TAU;

use super::labels;
use super::lines::{self, Vertex};
use super::scale::Scale;
use super::scene::{Sample, Scene, extent, samples};
use super::shape::{Align, FONT_SIZE, Ink, Point, Rect, Shape};
use super::targets::{Plot, Targets};

/// With more labels than this, only some get a spoke.
const MOST_SPOKES: usize = 24;
const WIDEST_LABEL: f64 = 200.0;
const LABEL_DISTANCE: f64 = 13.0;

struct Radar<'a> {
    scene: &'a Scene<'a>,
    centre: Point,
    radius: f64,
    scale: &'a Scale,
    shapes: Vec<Shape>,
    /// The room that texts have taken.
    taken: Vec<Rect>,
}

pub fn plot(scene: &Scene<'_>) -> Plot {
    let count = scene.point_count();
    let centre = scene.size.centre();
    let radius = (centre.y - 26.0).min(centre.x * 0.5);
    let shown = scene.shown_datasets().flat_map(|dataset| samples(scene.chart, dataset));
    let (least, most) = extent(shown.map(|sample| sample.value)).unwrap_or(0.0..=1.0).into_inner();
    let scale = Scale::new(least.min(0.0), most.max(0.0), 4);

    let mut radar = Radar { scene, centre, radius, scale: &scale, shapes: Vec::new(), taken: Vec::new() };
    for &tick in &scale.ticks {
        radar.add_ring(tick);
    }
    let interval = count.div_ceil(MOST_SPOKES);
    let texts: Vec<String> = scene.chart.data.labels.iter().step_by(interval).cloned().collect();
    let room = (centre.x - radius - LABEL_DISTANCE).min(WIDEST_LABEL);
    for (index, text) in labels::fit_all(&texts, &|text| labels::shorten(text, room, scene.measure)).iter().enumerate()
    {
        radar.add_spoke(index * interval, text);
    }
    for dataset in scene.shown_datasets() {
        radar.add_dataset(dataset);
    }
    for &tick in scale.ticks.iter().skip(1) {
        radar.add_tick_label(tick);
    }
    Plot { shapes: radar.shapes, targets: Targets::Spokes { centre, radius, count } }
}

impl Radar<'_> {
    fn angle_of(&self, point: usize) -> f64 {
        TAU * point as f64 / self.scene.point_count() as f64
    }

    fn radius_of(&self, value: f64) -> f64 {
        self.scale.fraction(value) * self.radius
    }

    fn on_spoke(&self, point: usize, radius: f64) -> Point {
        self.centre.on_circle(radius, self.angle_of(point))
    }

    /// A polygon through the spokes, or with too few or too many of those, a circle.
    fn add_ring(&mut self, tick: f64) {
        let radius = self.radius_of(tick);
        let points = match self.scene.point_count() {
            count @ 3..=MOST_SPOKES => (0..=count).map(|point| self.on_spoke(point, radius)).collect(),
            _ => self.centre.arc(radius, 0.0, TAU).collect(),
        };
        self.shapes.push(Shape::grid_line(points, tick));
    }

    fn add_spoke(&mut self, point: usize, text: &str) {
        let ink = if self.scene.is_hovered(point) { Ink::Axis } else { Ink::Grid };
        self.shapes.push(Shape::Line { points: vec![self.centre, self.on_spoke(point, self.radius)], ink, width: 1.0 });

        let at = self.on_spoke(point, self.radius + LABEL_DISTANCE);
        let room_on_right = self.scene.size.width - at.x;
        let rightward = self.angle_of(point).sin();
        let (align, room) = if rightward > 0.1 {
            (Align::Start, room_on_right)
        } else if rightward < -0.1 {
            (Align::End, at.x)
        } else {
            (Align::Middle, 2.0 * at.x.min(room_on_right))
        };
        self.add_text(at, text, align, room.min(WIDEST_LABEL));
    }

    fn add_dataset(&mut self, dataset: usize) {
        let count = self.scene.point_count();
        let vertex = |Sample { point, value }| Vertex { point, at: self.on_spoke(point, self.radius_of(value)) };
        let mut vertices: Vec<Vertex> = samples(self.scene.chart, dataset).map(vertex).collect();
        if vertices.len() == count {
            let points = vertices.iter().map(|vertex| vertex.at).collect();
            self.shapes.push(Shape::Area { points, ink: Ink::Fill { dataset, point: 0 }, opacity: 0.14 });
        }
        // The last label's neighbour is the first.
        if let (Some(&first), Some(last)) = (vertices.first(), vertices.last())
            && first.point == 0
            && last.point + 1 == count
        {
            vertices.push(Vertex { point: count, at: first.at });
        }
        lines::add(self.scene, dataset, &vertices, count <= MOST_SPOKES, &mut self.shapes);
    }

    fn add_tick_label(&mut self, tick: f64) {
        let at = Point::new(self.centre.x + 8.0, self.centre.y - self.radius_of(tick) + 1.0);
        self.add_text(at, &self.scale.label(tick), Align::Start, self.scene.size.width - at.x);
    }

    /// A text that would touch an earlier one is left out.
    fn add_text(&mut self, at: Point, text: &str, align: Align, room: f64) {
        let text = labels::shorten(text, room, self.scene.measure);
        let width = self.scene.text_width(&text);
        let left = match align {
            Align::Start => at.x,
            Align::Middle => at.x - width / 2.0,
            Align::End => at.x - width,
        };
        let needed = Rect {
            left: left - 2.0,
            top: at.y - FONT_SIZE / 2.0,
            right: left + width + 2.0,
            bottom: at.y + FONT_SIZE / 2.0,
        };
        if !self.taken.iter().any(|taken| taken.overlaps(&needed)) {
            self.taken.push(needed);
            self.shapes.push(Shape::label(at, text, align));
        }
    }
}
