//! Where the strip of jobs stands as it grows and shrinks: where the person has put it, or else in its corner.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use shared::protocol::window::Position;

use crate::geometry::{self, Area, Point, Size};
use crate::given_sizes::TOLERANCE;
use crate::preferences;

const FILE_NAME: &str = "strip.json";
/// For so long after we have moved it, it may still be at an earlier place, or off by its frame's size.
const SETTLING: Duration = Duration::from_secs(1);
const FRAME: f64 = 48.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StoredCorner {
    x: f64,
    y: f64,
}

pub struct StripPlace {
    chosen: Option<StoredCorner>,
    /// The corners that it has had or been given since it last stood still.
    recent: Vec<Point>,
    given_at: Instant,
}

impl StripPlace {
    pub fn new() -> Self {
        // A hidden window is at the screen's origin.
        Self { chosen: preferences::read(FILE_NAME), recent: vec![Point::new(0.0, 0.0)], given_at: Instant::now() }
    }

    pub fn corner_for(&mut self, size: Size, screen: Area) -> Point {
        let corner = match self.chosen {
            Some(StoredCorner { x, y }) => geometry::keep_on_screen(Point::new(x, y), size, screen),
            None => geometry::first_corner(Position::STRIP, size, screen, &[]),
        };
        self.recent.push(corner);
        self.given_at = Instant::now();
        corner
    }

    pub fn on_moved(&mut self, to: Point) {
        let is_settled = self.given_at.elapsed() > SETTLING;
        if is_settled {
            self.recent.drain(..self.recent.len() - 1);
        }
        let slack = if is_settled { TOLERANCE } else { FRAME };
        if self.recent.iter().all(|known| (known.x - to.x).abs().max((known.y - to.y).abs()) > slack) {
            self.recent.push(to);
            preferences::write(FILE_NAME, *self.chosen.insert(StoredCorner { x: to.x, y: to.y }));
        }
    }
}
