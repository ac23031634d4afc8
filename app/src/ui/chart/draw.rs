//! Draws a plot's shapes with plotters, sharp at any pixel ratio.

use plotters::element::{Circle, Drawable, PathElement, Polygon, Text};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBColor};
use plotters_canvas::CanvasBackend;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::palette::Palette;
use crate::logic::plot::{Align, Ink, Point, Shape};

/// Plotters takes whole numbers only, so it draws in this many units to a CSS pixel, and curves stay smooth.
const UNITS: f64 = 16.0;

pub struct Surface {
    pub canvas: HtmlCanvasElement,
    pub context: CanvasRenderingContext2d,
    pub font_family: String,
}

impl Surface {
    pub fn draw(&self, shapes: &[Shape], (width, height): (f64, f64), palette: &Palette) {
        let ratio = leptos::prelude::window().device_pixel_ratio();
        // Setting the size also clears the canvas.
        self.canvas.set_width((width * ratio).round() as u32);
        self.canvas.set_height((height * ratio).round() as u32);
        self.context.set_line_join("round");
        let Some(mut backend) = CanvasBackend::with_canvas_object(self.canvas.clone()) else { return };
        let bounds = ((width * UNITS) as u32, (height * UNITS) as u32);
        let fine = |(x, y): Point| ((x * UNITS).round() as i32, (y * UNITS).round() as i32);
        let colour = |ink: Ink| {
            let [red, green, blue] = palette.colour(ink);
            RGBColor(red, green, blue)
        };
        for shape in shapes {
            let _ = self.context.set_transform(ratio / UNITS, 0.0, 0.0, ratio / UNITS, 0.0, 0.0);
            // A canvas call fails only for a bad argument, and then the other shapes should still be drawn.
            let _ = match shape {
                Shape::Line { points, ink, width } => {
                    let line = PathElement::<(i32, i32)>::new([], colour(*ink).stroke_width((width * UNITS) as u32));
                    line.draw(points.iter().copied().map(fine), &mut backend, bounds)
                }
                Shape::Area { points, ink, opacity } => {
                    let area = Polygon::<(i32, i32)>::new([], colour(*ink).mix(*opacity).filled());
                    area.draw(points.iter().copied().map(fine), &mut backend, bounds)
                }
                Shape::Dot { at, radius, ink } => {
                    let dot = Circle::new(fine(*at), (radius * UNITS) as i32, colour(*ink).filled());
                    dot.draw([fine(*at)].into_iter(), &mut backend, bounds)
                }
                Shape::Text { at, text, align, ink, size, angle } => {
                    // Text is drawn at its true size, which keeps its hinting, about an origin of its own.
                    let (sin, cos) = (angle.sin() * ratio, angle.cos() * ratio);
                    let _ =
                        self.context.set_transform(cos, sin, -sin, cos, (at.0 * ratio).round(), (at.1 * ratio).round());
                    let anchor = match align {
                        Align::Start => HPos::Left,
                        Align::Middle => HPos::Center,
                        Align::End => HPos::Right,
                    };
                    let weight = if *ink == Ink::Label { FontStyle::Normal } else { FontStyle::Bold };
                    let font = FontDesc::new(FontFamily::Name(&self.font_family), *size, weight);
                    let style = font.color(&colour(*ink)).pos(Pos::new(anchor, VPos::Center));
                    Text::new(text.as_str(), (0, 0), style).draw([(0, 0)].into_iter(), &mut backend, bounds)
                }
            };
        }
    }
}
