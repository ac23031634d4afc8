//! Where a dialog is shown.

use shared::protocol::window::Position;

use crate::base::time::{Millis, SECOND};

const FAILURES_IN_A_ROW: u32 = 3;
const FAILURES_A_MINUTE: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// The window that an earlier host gave it may still be on screen.
    Held,
    Queued,
    /// The system's notification service is being asked.
    Notifying,
    Window {
        position: Position,
        stage: Stage,
    },
    /// Only in the browser, which is opened at `browser_at` unless a tab is there by then.
    Inbox {
        browser_at: Option<Millis>,
    },
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Starting {
        give_up_at: Millis,
    },
    Loading {
        give_up_at: Millis,
    },
    /// A toast closes by itself.
    Shown {
        close_at: Option<Millis>,
    },
}

impl Placement {
    /// Whether it may still turn out that there can be no window.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Notifying | Self::Window { stage: Stage::Starting { .. }, .. })
    }

    pub fn is_shown(&self) -> bool {
        matches!(self, Self::Window { stage: Stage::Shown { .. }, .. })
    }

    pub fn deadline(&self) -> Option<Millis> {
        match *self {
            Self::Window { stage: Stage::Starting { give_up_at } | Stage::Loading { give_up_at }, .. } => {
                Some(give_up_at)
            }
            Self::Window { stage: Stage::Shown { close_at }, .. } => close_at,
            Self::Inbox { browser_at } => browser_at,
            Self::Held | Self::Queued | Self::Notifying | Self::Gone => None,
        }
    }
}

/// What has gone wrong in showing one dialog.
#[derive(Default)]
pub struct Failures {
    /// Since it was last on screen.
    pub in_a_row: u32,
    recent: Vec<Millis>,
    /// There is no notification service, so a notification is ours to show.
    pub no_service: bool,
}

impl Failures {
    pub fn count(&mut self, stage: Stage, now: Millis) {
        if !matches!(stage, Stage::Shown { .. }) {
            self.in_a_row += 1;
        }
        self.recent.retain(|at| at + 60 * SECOND > now);
        self.recent.push(now);
    }

    /// It may be what brings down the window that it shares.
    pub fn are_suspicious(&self) -> bool {
        self.in_a_row >= 2 || self.recent.len() >= FAILURES_A_MINUTE / 2
    }

    pub fn are_hopeless(&self) -> bool {
        self.in_a_row >= FAILURES_IN_A_ROW || self.recent.len() >= FAILURES_A_MINUTE
    }
}
