//! The short sound for a question that has come without the focus.

use std::time::{Duration, Instant};

use crate::platform;

/// Questions that come together make one sound.
const PAUSE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Sound {
    played_at: Option<Instant>,
}

impl Sound {
    pub fn play(&mut self) {
        if self.played_at.is_none_or(|at| at.elapsed() >= PAUSE) {
            self.played_at = Some(Instant::now());
            platform::chime();
        }
    }
}
