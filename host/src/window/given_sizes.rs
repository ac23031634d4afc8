//! Tells a size that we gave a window from one that the person gave it.
//!
//! Each request takes a moment to come true, and a new minimum stretches the window before its new size does. So the
//! window may have the width of one request and the height of another.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::geometry::Size;

/// How many pixels a window may be from the size or place that it was given, and still count as having it.
pub const TOLERANCE: f64 = 2.0;
/// More requests than these are not under way at once.
const REMEMBERED: usize = 32;
/// A change of size this long after our last request is the person's.
const SETTLING: Duration = Duration::from_secs(2);

pub struct GivenSizes {
    last: Size,
    given_at: Instant,
    earlier: VecDeque<Size>,
}

impl GivenSizes {
    /// `hidden` is the size that it had before it showed.
    pub fn new(hidden: Size, first: Size) -> Self {
        Self { last: first, given_at: Instant::now(), earlier: VecDeque::from([hidden]) }
    }

    pub fn last(&self) -> Size {
        self.last
    }

    pub fn give(&mut self, size: Size) {
        self.allow(self.last);
        self.last = size;
        self.given_at = Instant::now();
    }

    /// Notes a size that the window may have for a moment.
    pub fn allow(&mut self, size: Size) {
        self.earlier.truncate(REMEMBERED);
        self.earlier.push_front(size);
    }

    /// Whether the last request must be made again. GTK undoes it if news of an older size comes in between.
    pub fn has_fallen_behind(&self, actual: Size) -> bool {
        let distance = (actual.width - self.last.width).abs().max((actual.height - self.last.height).abs());
        distance > TOLERANCE && self.given_at.elapsed() < SETTLING && self.explain(actual)
    }

    /// Whether the window came by this size through us.
    pub fn explain(&self, actual: Size) -> bool {
        let is_ours = |length: fn(&Size) -> f64| {
            self.earlier.iter().chain([&self.last]).any(|given| (length(given) - length(&actual)).abs() <= TOLERANCE)
        };
        is_ours(|size| size.width) && is_ours(|size| size.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_that_is_still_catching_up_has_not_been_resized_by_the_person() {
        let mut sizes = GivenSizes::new(Size::new(480.0, 320.0), Size::new(480.0, 250.0));
        sizes.allow(Size::new(460.0, 360.0));
        sizes.give(Size::new(740.0, 400.0));
        let explained = [(480.0, 320.0), (480.0, 360.0), (740.0, 400.0), (900.0, 400.0), (740.0, 600.0)]
            .map(|(width, height)| sizes.explain(Size::new(width, height)));
        assert_eq!(explained, [true, true, true, false, false]);
        let behind = [(480.0, 360.0), (740.0, 400.0), (900.0, 400.0)]
            .map(|(width, height)| sizes.has_fallen_behind(Size::new(width, height)));
        assert_eq!(behind, [true, false, false]);
    }
}
