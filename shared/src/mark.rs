//! What a comment on a picture or a page points at.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In a picture's own pixels, as it stands upright. On a page, in CSS pixels from the document's corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    /// A pin has no size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
}

/// The size that a page had, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

/// The element under a pin, or the smallest that holds a box.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageElement {
    /// It finds this element, and no other.
    pub selector: String,
    pub text: String,
    /// Its opening tag.
    pub tag: String,
}

impl Region {
    /// The pixel that holds this point.
    pub fn pin([x, y]: [f64; 2]) -> Self {
        Self { x: x as u32, y: y as u32, width: None, height: None }
    }

    /// The box between two corners, within `bounds`. Its edges go to the nearest edges of pixels.
    pub fn between(one: [f64; 2], other: [f64; 2], bounds: [f64; 2]) -> Self {
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let edge = |at: f64| at.min(bounds[axis]).round() as u32;
            let (start, end) = (edge(one[axis].min(other[axis])), edge(one[axis].max(other[axis])));
            (start.min(edge(bounds[axis] - 1.0)), Some((end - start).max(1)))
        });
        Self { x, y, width, height }
    }

    /// Where it is once its picture is `factor` times as large and cut to `bounds`. None if it is then outside.
    pub fn scaled(self, factor: f64, bounds: [f64; 2]) -> Option<Self> {
        let corner = [self.x, self.y].map(|at| f64::from(at) * factor);
        (corner[0] < bounds[0] && corner[1] < bounds[1]).then(|| match self.size() {
            Some((width, height)) => {
                let far = [corner[0] + f64::from(width) * factor, corner[1] + f64::from(height) * factor];
                Self::between(corner, far, bounds)
            }
            None => Self::pin(corner),
        })
    }

    /// None for a pin.
    pub fn size(self) -> Option<(u32, u32)> {
        self.width.zip(self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_stays_on_its_picture_and_holds_a_pixel_at_least() {
        let boxed = |one, other| {
            let region = Region::between(one, other, [100.0, 50.0]);
            (region.x, region.y, region.size().unwrap())
        };
        assert_eq!(boxed([30.2, 20.0], [9.8, 5.4]), (10, 5, (20, 15)));
        assert_eq!(boxed([-9.0, -9.0], [900.0, 900.0]), (0, 0, (100, 50)));
        assert_eq!(boxed([100.0, 10.0], [120.0, 10.1]), (99, 10, (1, 1)));
    }
}
