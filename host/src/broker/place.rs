//! Where each dialog is shown: the queue, its window, or the browser; and what follows when a window fails.

use std::sync::Arc;

use serde_json::Value;
use shared::answer::{Answer, Reason};
use shared::dialog;
use shared::problem::Refusal;
use shared::protocol::window::Spot;
use shared::screen::Manner;

use super::dialog::Dialog;
use super::event::{Effect, WindowNews};
use crate::desk::Desk;
use crate::journal::Outcome;
use crate::settings::Ui;
use crate::time::{Millis, SECOND};

/// Questions on screen at once. Toasts have as many places of their own.
pub const PLACES: u32 = 4;
/// A window that has not shown by then has failed.
const LOADING: Millis = 20 * SECOND;
/// Time for a tab that is already open to reconnect, before another is opened.
const RECONNECTING: Millis = 1_500;
const FAILURES_IN_A_ROW: u32 = 3;
const FAILURES_A_MINUTE: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Queued,
    /// The system's notification service is being asked.
    Notifying,
    Window {
        spot: Spot,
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

#[derive(Default)]
pub struct Failures {
    /// Since it was last on screen.
    in_a_row: u32,
    recent: Vec<Millis>,
    /// There is no notification service, so it is ours to show.
    no_service: bool,
}

impl Place {
    /// Whether it may still turn out that there can be no window.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Notifying | Self::Window { stage: Stage::Starting { .. }, .. })
    }

    pub fn deadline(&self) -> Option<Millis> {
        match *self {
            Self::Window { stage: Stage::Starting { give_up_at } | Stage::Loading { give_up_at }, .. } => {
                Some(give_up_at)
            }
            Self::Window { stage: Stage::Shown { close_at }, .. } => close_at,
            Self::Inbox { browser_at } => browser_at,
            Self::Queued | Self::Notifying | Self::Gone => None,
        }
    }
}

impl Dialog {
    pub fn offer_desk(&mut self, desk: &Desk) {
        let own = &self.record.desk;
        if desk.offers_windows() && own.ui != Ui::Browser && desk.session != own.session {
            self.other_desk = Some(desk.clone());
        }
    }

    pub fn leave_screen(&mut self, next: Place, effects: &mut Vec<Effect>) {
        if matches!(self.place, Place::Window { .. }) {
            effects.push(Effect::Dismiss(self.record.id.clone()));
        }
        self.place = next;
    }

    /// A notification's answer: how far it got.
    fn reached(&mut self, action: &str, now: Millis) {
        self.end_with(Answer::new(&self.record.id, action, Value::Null), now);
    }

    pub fn notified(&mut self, taken: bool, now: Millis) {
        if self.place == Place::Notifying {
            self.failures.no_service = !taken;
            self.place = if taken { Place::Gone } else { Place::Queued };
            if taken {
                self.reached("delivered", now);
            }
        }
    }

    pub fn hear(&mut self, news: WindowNews, now: Millis, effects: &mut Vec<Effect>) {
        let Place::Window { spot, stage } = self.place else { return };
        let toast = if let dialog::Dialog::Notification(toast) = &self.record.request.dialog {
            Some(toast.clone())
        } else {
            None
        };
        match news {
            WindowNews::Started => {
                if let Stage::Starting { give_up_at } = stage {
                    self.place = Place::Window { spot, stage: Stage::Loading { give_up_at } };
                }
                if toast.is_some() {
                    self.reached("delivered", now);
                }
            }
            WindowNews::Shown => {
                let close_at = toast.and_then(|toast| toast.auto_close_ms()).map(|lasts| now + lasts);
                self.failures.in_a_row = 0;
                self.place = Place::Window { spot, stage: Stage::Shown { close_at } };
            }
            WindowNews::Dismissed => {
                self.cancel(Reason::User, now);
                self.leave_screen(Place::Gone, effects);
            }
            WindowNews::Impossible(cause) => {
                self.leave_screen(Place::Inbox { browser_at: Some(now + RECONNECTING) }, effects);
                if self.record.desk.ui == Ui::Window && self.other_desk.is_none() && toast.is_none() {
                    self.fail(
                        "No window can be opened",
                        &format!("{cause}; set AGENT_INTERACT_UI=auto to use a browser"),
                        now,
                    );
                }
            }
            WindowNews::Failed(cause) => {
                let failures = &mut self.failures;
                failures.in_a_row += u32::from(!matches!(stage, Stage::Shown { .. }));
                failures.recent.retain(|at| at + 60 * SECOND > now);
                failures.recent.push(now);
                let hopeless = failures.in_a_row >= FAILURES_IN_A_ROW || failures.recent.len() >= FAILURES_A_MINUTE;
                self.leave_screen(if hopeless { Place::Gone } else { Place::Queued }, effects);
                if hopeless {
                    let advice = format!("{cause}; nobody answered, so ask again with AGENT_INTERACT_UI=browser");
                    self.fail("The dialog's window failed again and again", &advice, now);
                }
            }
        }
    }

    fn fail(&mut self, error: &str, advice: &str, now: Millis) {
        self.end(Outcome::Error(Refusal::new(error, advice)), None, now);
    }

    /// A hook holds its agent up, so with no window and no tab it hands back, unless a browser was asked for.
    pub fn give_up_if_unseen(&mut self, now: Millis) {
        let unseen = matches!(self.place, Place::Inbox { browser_at: Some(at) } if now >= at);
        if unseen && self.record.bound && self.record.desk.ui != Ui::Browser {
            self.fail("There is nobody to show the prompt to", "there is no display, and no inbox is open", now);
        }
    }

    /// Moves it on where its own state or the time says so.
    pub fn move_on(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        let is_toast = self.manner() == Manner::Toast;
        if let Place::Window { stage, .. } = self.place
            && self.place.deadline().is_some_and(|deadline| now >= deadline)
        {
            match stage {
                Stage::Shown { .. } => self.leave_screen(Place::Gone, effects),
                Stage::Starting { .. } | Stage::Loading { .. } => {
                    self.hear(WindowNews::Failed("its page did not load in time".to_owned()), now, effects);
                }
            }
        }
        if matches!(self.place, Place::Inbox { .. })
            && self.is_open()
            && let Some(desk) = self.other_desk.take()
        {
            self.edit().desk = desk;
            self.place = Place::Queued;
        }
        if self.place == Place::Queued && self.record.desk.ui == Ui::Browser {
            self.place = Place::Inbox { browser_at: Some(now + RECONNECTING) };
        }
        match self.place {
            // The system's service cannot show nodes.
            Place::Queued
                if is_toast
                    && self.is_open()
                    && !self.failures.no_service
                    && self.record.request.content().is_empty() =>
            {
                self.place = Place::Notifying;
                effects.push(Effect::Notify(Arc::clone(&self.record)));
            }
            Place::Inbox { .. } if is_toast => {
                self.reached("queued", now);
                self.place = Place::Gone;
            }
            // A toast outlasts its answer. Any other window stays until its answer is on disk.
            Place::Window { .. } | Place::Queued if is_toast => {}
            Place::Window { .. } if !self.is_settled() => {}
            _ if !self.is_open() => self.leave_screen(Place::Gone, effects),
            _ => {}
        }
    }
}

/// Gives the free places on screen to queued dialogs: approvals first, then the oldest.
pub fn fill_places(dialogs: &mut [Dialog], now: Millis, effects: &mut Vec<Effect>) {
    let mut queue: Vec<usize> = (0..dialogs.len()).filter(|index| dialogs[*index].place == Place::Queued).collect();
    queue.sort_by_key(|index| dialogs[*index].manner() != Manner::Consent);
    for index in queue {
        let (area, places): (fn(u32) -> Spot, u32) = match dialogs[index].manner() {
            Manner::Question | Manner::Consent => (Spot::Question, PLACES),
            Manner::Status => (Spot::Status, u32::MAX),
            Manner::Toast => (Spot::Toast, PLACES),
            Manner::Live => (Spot::Live, u32::MAX),
        };
        let taken = |wanted: &Spot| {
            dialogs.iter().any(|other| matches!(other.place, Place::Window { spot, .. } if spot == *wanted))
        };
        let free = (0..places).map(area).find(|spot| !taken(spot));
        let dialog = &mut dialogs[index];
        if let Some(spot) = free {
            dialog.place = Place::Window { spot, stage: Stage::Starting { give_up_at: now + LOADING } };
            effects.push(Effect::Present {
                record: Arc::clone(&dialog.record),
                spot,
                failures: dialog.failures.in_a_row,
            });
        } else if !dialog.record.desk.offers_windows() && dialog.record.desk.ui == Ui::Auto {
            // It would wait for a place only to find no display, and its caller needs the link now.
            dialog.place = Place::Inbox { browser_at: Some(now + RECONNECTING) };
            dialog.move_on(now, effects);
        } else if dialog.manner() == Manner::Toast {
            dialog.reached("delivered", now);
        }
    }
}
