//! Later and quiet, which take a dialog off the screen and leave it open.

use shared::answer::Deferral;
use shared::protocol::page::LATER_MINUTES;
use shared::screen::Manner;

use super::dialog::Dialog;
use super::event::Effect;
use super::placement::Placement;
use crate::base::time::{MINUTE, Millis};

impl Dialog {
    /// One that will time out is back with half of its time left.
    pub fn put_off(&mut self, now: Millis) {
        let half_left = self.record.deadline.map_or(Millis::MAX, |deadline| deadline.saturating_sub(now) / 2);
        if self.manner().asks() {
            self.back_at = Some(now + half_left.min(LATER_MINUTES * MINUTE));
        }
    }

    /// Sets `deferred`, and takes its window away if that is set.
    pub fn defer(&mut self, is_quiet: bool, now: Millis, effects: &mut Vec<Effect>) {
        self.back_at.take_if(|at| now >= *at);
        self.typing_until.take_if(|until| now >= *until);
        // These hold what would not come back with a new window.
        let holds_state = self.manner() == Manner::Live || self.may_hold_secret();
        let must_stay = self.placement.is_shown() && (holds_state || self.typing_until.is_some());
        self.deferred = match self.back_at {
            _ if !self.is_open() => None,
            _ if is_quiet && !must_stay => Some(Deferral::Quiet),
            back_at => back_at.map(|_| Deferral::Later),
        };
        if self.deferred.is_some() && matches!(self.placement, Placement::Window { .. }) {
            self.move_to(Placement::Queued, effects);
        }
    }
}
