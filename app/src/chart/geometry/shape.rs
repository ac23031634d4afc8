//! The plain shapes that every chart comes to.

use std::f64::consts::TAU;

/// The size of all text but a doughnut's total.
pub const FONT_SIZE: f64 = 12.0;
/// An arc is drawn in straight steps of at most so many radians.
const ARC_STEP: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

/// A colour, by its role. The page's theme and the caller's own colours decide what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Fill {
        dataset: usize,
        point: usize,
    },
    Stroke {
        dataset: usize,
        point: usize,
    },
    /// Black or white, whichever reads on that fill.
    Over {
        dataset: usize,
        point: usize,
    },
    Grid,
    Axis,
    Label,
    Text,
    Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Line { points: Vec<Point>, ink: Ink, width: f64 },
    Area { points: Vec<Point>, ink: Ink, opacity: f64 },
    Dot { at: Point, radius: f64, ink: Ink },
    Text(Label),
}

/// A text that is centred on `at` in height, and turned about it by `angle` radians.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: Point,
    pub text: String,
    pub align: Align,
    pub ink: Ink,
    pub size: f64,
    pub angle: f64,
}

impl Label {
    pub(super) fn new(at: Point, text: String, align: Align) -> Self {
        Self { at, text, align, ink: Ink::Label, size: FONT_SIZE, angle: 0.0 }
    }
}

impl Shape {
    pub(super) fn label(at: Point, text: String, align: Align) -> Self {
        Self::Text(Label::new(at, text, align))
    }

    /// The line of an axis's tick. The one at zero is stronger.
    pub(super) fn grid_line(points: Vec<Point>, tick: f64) -> Self {
        Self::Line { points, ink: if tick == 0.0 { Ink::Axis } else { Ink::Grid }, width: 1.0 }
    }
}

/// Angles are radians, clockwise from the top.
impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    pub(super) fn angle_to(self, other: Self) -> f64 {
        (other.x - self.x).atan2(self.y - other.y).rem_euclid(TAU)
    }

    /// The point on a circle around this one.
    pub(super) fn on_circle(self, radius: f64, angle: f64) -> Self {
        Self::new(self.x + radius * angle.sin(), self.y - radius * angle.cos())
    }

    /// An arc around this point.
    pub(super) fn arc(self, radius: f64, from: f64, to: f64) -> impl DoubleEndedIterator<Item = Self> {
        let steps = ((to - from) / ARC_STEP).ceil().max(1.0) as u32;
        (0..=steps).map(move |step| self.on_circle(radius, from + (to - from) * f64::from(step) / f64::from(steps)))
    }
}

impl Size {
    pub(super) fn centre(self) -> Point {
        Point::new(self.width / 2.0, self.height / 2.0)
    }
}

impl Rect {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }
}
