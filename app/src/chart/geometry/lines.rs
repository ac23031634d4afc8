//! A dataset as a line, in a chart with axes or in a radar.

use super::scene::Scene;
use super::shape::{Ink, Point, Shape};

/// A line through more points than this is thinner.
const MANY_VERTICES: usize = 200;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub point: usize,
    pub at: Point,
}

/// A gap breaks the line. A point on its own still shows, as a dot.
pub fn add(scene: &Scene<'_>, dataset: usize, vertices: &[Vertex], dotted: bool, shapes: &mut Vec<Shape>) {
    let width = if vertices.len() > MANY_VERTICES { 1.25 } else { 2.0 };
    for run in vertices.chunk_by(|vertex, next| scene.joins(vertex.point, next.point)) {
        let points = run.iter().map(|vertex| vertex.at).collect();
        shapes.push(Shape::Line { points, ink: Ink::Stroke { dataset, point: 0 }, width });
        for &Vertex { point, at } in run {
            let is_hovered = scene.is_hovered(point);
            let radius = if is_hovered { 4.5 } else { 3.0 };
            if is_hovered || dotted {
                shapes.push(Shape::Dot { at, radius: radius + 1.5, ink: Ink::Surface });
            }
            if is_hovered || dotted || run.len() == 1 {
                shapes.push(Shape::Dot { at, radius, ink: Ink::Stroke { dataset, point } });
            }
        }
    }
}
