//! Moves each dialog to its place: the queue, a window or the browser; and on from there when a window fails.

use std::sync::Arc;

use serde_json::Value;
use shared::answer::Answer;
use shared::dialog::notification::{DELIVERED, Notification, QUEUED};
use shared::problem::Refusal;
use shared::protocol::window::Position;
use shared::screen::Manner;

use super::dialog::Dialog;
use super::event::{Effect, WindowEvent};
use super::placement::{Placement, Stage};
use crate::base::caller_env::CallerEnv;
use crate::base::settings::Ui;
use crate::base::time::{Millis, SECOND};
use crate::store::journal::Outcome;

/// Windows of questions on screen at once: the one that they share, and those of their own. Toasts have as many.
const PLACES: u32 = 4;
/// A window that has not shown by then has failed.
const LOADING: Millis = 20 * SECOND;
/// Time for a tab that is already open to reconnect, before another is opened.
const RECONNECTING: Millis = 1_500;
/// The same for an inbox that has just gone, and may only be reloading.
const COMING_BACK: Millis = 5 * SECOND;

fn inbox(now: Millis) -> Placement {
    Placement::Inbox { browser_at: Some(now + RECONNECTING) }
}

impl Dialog {
    /// Notes another caller's session, to try should the dialog's own have no display.
    pub fn offer_env(&mut self, offered: &CallerEnv) {
        let current = &self.record.caller_env;
        if offered.offers_windows() && current.ui.allows_windows() && offered.session != current.session {
            self.other_env = Some(offered.clone());
        }
    }

    pub fn move_to(&mut self, next: Placement, effects: &mut Vec<Effect>) {
        if matches!(self.placement, Placement::Window { .. }) {
            effects.push(Effect::CloseWindow(self.record.id.clone()));
        }
        self.placement = next;
    }

    fn notification(&self) -> Option<&Notification> {
        self.record.item.request()?.notification()
    }

    /// A notification's answer says how far it got.
    fn end_notification(&mut self, action: &str, now: Millis) {
        self.end_with(Answer::new(&self.record.id, action, Value::Null), now);
    }

    fn fail(&mut self, error: &str, advice: &str, now: Millis) {
        self.interrupt(Outcome::Error(Refusal::new(error, advice)), now);
    }

    pub fn on_notified(&mut self, taken: bool, now: Millis) {
        if self.placement != Placement::Notifying {
            return;
        }
        if taken {
            self.placement = Placement::Gone;
            self.end_notification(DELIVERED, now);
        } else {
            self.placement = Placement::Queued;
            self.failures.no_service = true;
        }
    }

    pub fn on_window_event(&mut self, event: WindowEvent, now: Millis, effects: &mut Vec<Effect>) {
        let Placement::Window { position, stage } = self.placement else { return };
        let is_toast = self.manner() == Manner::Toast;
        match event {
            WindowEvent::Started => {
                if let Stage::Starting { give_up_at } = stage {
                    self.placement = Placement::Window { position, stage: Stage::Loading { give_up_at } };
                }
                if is_toast {
                    self.end_notification(DELIVERED, now);
                }
            }
            WindowEvent::Shown => {
                let close_at = self.notification().and_then(Notification::auto_close_ms).map(|lasts| now + lasts);
                self.failures.in_a_row = 0;
                self.placement = Placement::Window { position, stage: Stage::Shown { close_at } };
            }
            WindowEvent::Dismissed => {
                self.begin_closing(now);
                if is_toast {
                    self.move_to(Placement::Gone, effects);
                }
            }
            WindowEvent::Impossible(cause) => {
                self.move_to(inbox(now), effects);
                if self.record.caller_env.ui == Ui::Window && self.other_env.is_none() && !is_toast {
                    let advice = format!("{cause}; set AGENT_INTERACT_UI=auto to use a browser");
                    self.fail("No window can be opened", &advice, now);
                }
            }
            WindowEvent::Failed(cause) => {
                self.failures.count(stage, now);
                if self.failures.are_hopeless() {
                    self.move_to(Placement::Gone, effects);
                    let advice = format!("{cause}; nobody answered, so ask again with AGENT_INTERACT_UI=browser");
                    self.fail("The dialog's window failed again and again", &advice, now);
                } else {
                    self.move_to(Placement::Queued, effects);
                }
            }
        }
    }

    /// A hook holds its agent up, so with no window and no inbox it hands back, unless a browser was asked for.
    fn needs_an_inbox(&self) -> bool {
        self.record.bound && self.record.caller_env.ui != Ui::Browser
    }

    pub fn on_last_inbox_gone(&mut self, now: Millis) {
        if matches!(self.placement, Placement::Inbox { .. }) && self.needs_an_inbox() && self.manner().asks() {
            self.placement = Placement::Inbox { browser_at: Some(now + COMING_BACK) };
        }
    }

    pub fn give_up_if_unseen(&mut self, now: Millis) {
        let is_unseen = matches!(self.placement, Placement::Inbox { browser_at: Some(at) } if now >= at);
        if is_unseen && self.needs_an_inbox() {
            self.fail("There is nobody to show the prompt to", "there is no display, and no inbox is open", now);
        }
    }

    /// Moves it on where its own state or the time says so.
    pub fn move_on(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        if let Placement::Window { stage, .. } = self.placement
            && self.placement.deadline().is_some_and(|deadline| now >= deadline)
        {
            match stage {
                Stage::Shown { .. } => self.move_to(Placement::Gone, effects),
                Stage::Starting { .. } | Stage::Loading { .. } => {
                    self.on_window_event(WindowEvent::Failed("its page did not load in time".to_owned()), now, effects);
                }
            }
        }
        if matches!(self.placement, Placement::Inbox { .. })
            && self.is_open()
            && let Some(other) = self.other_env.take()
        {
            // It shows where the other caller is, and stays under its own caller's rules.
            self.edit().caller_env = CallerEnv { config: self.record.caller_env.config.clone(), ..other };
            self.placement = Placement::Queued;
        }
        if self.placement == Placement::Queued && !self.record.caller_env.ui.allows_windows() {
            self.placement = inbox(now);
        }
        if self.manner() == Manner::Toast {
            self.move_toast_on(now, effects);
            return;
        }
        // A window stays until its answer is on disk.
        let awaits_disk = matches!(self.placement, Placement::Window { .. }) && !self.disk_was_tried();
        let is_notice = self.notice_until.is_some() && self.placement.is_shown();
        if !self.is_open() && !awaits_disk && !is_notice {
            self.move_to(Placement::Gone, effects);
        }
    }

    fn move_toast_on(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        // The system's service cannot show nodes.
        let is_plain = self.record.item.request().is_some_and(|request| request.content().is_empty());
        match self.placement {
            Placement::Queued if self.deferred.is_some() => {
                self.end_notification(QUEUED, now);
                self.placement = Placement::Gone;
            }
            Placement::Queued if self.is_open() && is_plain && !self.failures.no_service => {
                self.placement = Placement::Notifying;
                effects.push(Effect::Notify(Arc::clone(&self.record)));
            }
            Placement::Inbox { .. } => {
                self.end_notification(QUEUED, now);
                self.placement = Placement::Gone;
            }
            Placement::Notifying if !self.is_open() => self.placement = Placement::Gone,
            // A toast outlasts its answer.
            Placement::Held | Placement::Queued | Placement::Window { .. } | Placement::Notifying | Placement::Gone => {
            }
        }
    }
}

/// A question or a job has a window of its own only if it could hold up the others, or bring them down.
fn free_position(dialog: &Dialog, dialogs: &[Dialog]) -> Option<Position> {
    let is_free = |wanted: &Position| {
        !dialogs
            .iter()
            .any(|other| matches!(other.placement, Placement::Window { position, .. } if position == *wanted))
    };
    let stays_apart = dialog.failures.are_suspicious() || dialog.record.item.needs_own_window();
    match dialog.manner() {
        Manner::Question | Manner::Consent if stays_apart => (1..PLACES).map(Position::Question).find(is_free),
        Manner::Question | Manner::Consent => Some(Position::QUESTIONS),
        Manner::Toast => (0..PLACES).map(Position::Toast).find(is_free),
        Manner::Status if stays_apart => (1..).map(Position::Status).find(is_free),
        Manner::Status => Some(Position::STRIP),
        Manner::Live => (0..).map(Position::Live).find(is_free),
    }
}

/// Gives the free places on screen to queued dialogs: approvals first, then the oldest.
pub fn fill_places(dialogs: &mut [Dialog], now: Millis, effects: &mut Vec<Effect>) {
    let mut queue: Vec<usize> =
        (0..dialogs.len()).filter(|index| dialogs[*index].placement == Placement::Queued).collect();
    queue.sort_by_key(|index| dialogs[*index].manner() != Manner::Consent);
    for index in queue {
        let free = dialogs[index].deferred.is_none().then(|| free_position(&dialogs[index], dialogs)).flatten();
        let dialog = &mut dialogs[index];
        let caller_env = &dialog.record.caller_env;
        if let Some(position) = free {
            dialog.placement = Placement::Window { position, stage: Stage::Starting { give_up_at: now + LOADING } };
            let record = Arc::clone(&dialog.record);
            effects.push(Effect::OpenWindow { record, position, failures: dialog.failures.in_a_row });
        } else if !caller_env.offers_windows() && caller_env.ui == Ui::Auto {
            // It would wait for a place only to find no display, and its caller needs the link now.
            dialog.placement = inbox(now);
            dialog.move_on(now, effects);
        } else if dialog.manner() == Manner::Toast {
            dialog.end_notification(DELIVERED, now);
        }
    }
}
