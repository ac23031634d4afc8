//! Draws a plot's shapes with plotters, sharp at any pixel ratio.

use leptos::prelude::window;
use plotters::element::{Circle, Drawable, PathElement, Polygon, Text};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBColor};
use plotters_backend::BackendCoord;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::geometry::{Align, FONT_SIZE, Ink, Label, Point, Shape, Size};
use super::palette::Palette;
use crate::dom;

/// Plotters takes whole numbers only, so it draws in this many units to a CSS pixel, and curves stay smooth.
const UNITS: f64 = 16.0;
/// A line through more points is drawn in pieces: the time for one grows with the square of its zigzags.
const LONG_LINE: usize = 200;
const PIECE: usize = 16;

pub struct Surface {
    pub canvas: HtmlCanvasElement,
    pub context: CanvasRenderingContext2d,
    pub font_family: String,
}

impl Surface {
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        Some(Self { font_family: dom::style(&canvas, "font-family"), canvas, context })
    }

    /// A change of the canvas's size undoes this.
    pub fn use_label_font(&self) {
        self.context.set_font(&format!("{FONT_SIZE}px {}", self.font_family));
    }

    pub fn text_width(&self, text: &str) -> f64 {
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    pub fn draw(&self, shapes: &[Shape], size: Size, palette: &Palette) {
        let ratio = window().device_pixel_ratio();
        // Setting the size also clears the canvas.
        self.canvas.set_width((size.width * ratio).round() as u32);
        self.canvas.set_height((size.height * ratio).round() as u32);
        self.context.set_line_join("round");
        let Some(backend) = CanvasBackend::with_canvas_object(self.canvas.clone()) else { return };
        let bounds = ((size.width * UNITS) as u32, (size.height * UNITS) as u32);
        let mut painter = Painter { surface: self, backend, palette, bounds, ratio };
        for shape in shapes {
            painter.shape(shape);
        }
    }
}

/// A canvas call fails only for a bad argument, and then the other shapes should still be drawn. So errors are ignored.
struct Painter<'a> {
    surface: &'a Surface,
    backend: CanvasBackend,
    palette: &'a Palette,
    bounds: (u32, u32),
    /// Device pixels to a CSS pixel.
    ratio: f64,
}

impl Painter<'_> {
    fn shape(&mut self, shape: &Shape) {
        let scale = self.ratio / UNITS;
        let _ = self.surface.context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0);
        match shape {
            Shape::Line { points, ink, width } => {
                let line = PathElement::<BackendCoord>::new([], self.colour(*ink).stroke_width((width * UNITS) as u32));
                let step = if points.len() > LONG_LINE { PIECE } else { LONG_LINE };
                for start in (0..points.len()).step_by(step) {
                    let piece = points[start..].iter().take(step + 2).copied().map(in_units);
                    let _ = line.draw(piece, &mut self.backend, self.bounds);
                }
            }
            Shape::Area { points, ink, opacity } => {
                let area = Polygon::<BackendCoord>::new([], self.colour(*ink).mix(*opacity).filled());
                let _ = area.draw(points.iter().copied().map(in_units), &mut self.backend, self.bounds);
            }
            Shape::Dot { at, radius, ink } => {
                let dot = Circle::new(in_units(*at), (radius * UNITS) as i32, self.colour(*ink).filled());
                let _ = dot.draw([in_units(*at)].into_iter(), &mut self.backend, self.bounds);
            }
            Shape::Text(label) => self.text(label),
        }
    }

    /// Text is drawn at its true size, which keeps its hinting, about an origin of its own.
    fn text(&mut self, Label { at, text, align, ink, size, angle }: &Label) {
        let sin = angle.sin() * self.ratio;
        let cos = angle.cos() * self.ratio;
        let origin = Point::new((at.x * self.ratio).round(), (at.y * self.ratio).round());
        let _ = self.surface.context.set_transform(cos, sin, -sin, cos, origin.x, origin.y);
        let anchor = match align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        let weight = if *ink == Ink::Label { FontStyle::Normal } else { FontStyle::Bold };
        let font = FontDesc::new(FontFamily::Name(&self.surface.font_family), *size, weight);
        let style = font.color(&self.colour(*ink)).pos(Pos::new(anchor, VPos::Center));
        let _ = Text::new(text.as_str(), (0, 0), style).draw([(0, 0)].into_iter(), &mut self.backend, self.bounds);
    }

    fn colour(&self, ink: Ink) -> RGBColor {
        let [red, green, blue] = self.palette.colour(ink);
        RGBColor(red, green, blue)
    }
}

fn in_units(point: Point) -> BackendCoord {
    ((point.x * UNITS).round() as i32, (point.y * UNITS).round() as i32)
}
