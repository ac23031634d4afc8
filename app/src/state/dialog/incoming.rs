//! What comes to a dialog from the host.

use leptos::prelude::*;
use shared::answer::FieldError;
use shared::draft::Draft;
use shared::protocol::page::{PressResult, SaveResult, ShownDialog};
use shared::screen::Manner;
use shared::words::fill;

use super::{DialogState, Ending, Notice, Phase, SaveState, deadline};
use crate::dom;
use crate::state::backup;

/// The host's clock and the page's may differ by so many milliseconds.
const CLOCK_SLACK: f64 = 500.0;

impl DialogState {
    /// Takes a patch, or the same dialog again after a reconnection. What was typed here stays.
    pub fn on_shown_again(&self, shown: ShownDialog) {
        if shown.revision != self.revision.get_untracked() {
            self.screen.get_untracked().forget_stale_picks(&shown.screen, &mut self.draft.write());
            self.revision.set(shown.revision);
            // The buttons of work in progress change as a matter of course, and a changed file has its own warning.
            self.notice.set((shown.screen.manner == Manner::Question).then_some(Notice::Changed));
        }
        let before = self.screen.get_untracked();
        let mut draft = self.draft.get_untracked();
        let has_moved_words =
            !self.are_fields_sent(&draft) && before.keep_words_of_removed_fields(&shown.screen, &mut draft);
        self.screen.set(shown.screen);
        if has_moved_words {
            self.change_draft(|current| *current = draft);
        }
        self.detail.set_value(shown.detail);
        self.status.set(shown.status);
        for site in shown.allowed_sites {
            if !self.allowed_sites.read_untracked().contains(&site) {
                self.allowed_sites.write().push(site);
            }
        }
        self.deadline.set(deadline(shown.remaining_ms));
        // An empty draft here may only mean that the host has none, as after a restart with no disk.
        if !shown.draft.is_empty() {
            self.on_draft(shown.draft);
        }
    }

    pub fn on_site_not_saved(&self, cause: &str) {
        self.notify(Notice::Failed(fill(self.words().site_not_saved, cause)));
    }

    /// After a reconnection, nothing is in flight any more.
    pub fn on_reconnected(&self, is_open: bool) {
        if is_open {
            self.phase.set(Phase::Open);
        }
        if matches!(self.save_state.get_untracked(), SaveState::Saving | SaveState::Behind) {
            self.send_draft();
        }
    }

    pub fn on_closed(&self) {
        if !self.is_done() {
            let is_due = self.deadline.get_untracked().is_some_and(|deadline| dom::now() + CLOCK_SLACK >= deadline);
            self.deadline.set(None);
            self.ending.set(Some(if is_due { Ending::TimedOut } else { Ending::Elsewhere }));
        }
    }

    /// It has left this window, and leaves no notice.
    pub fn on_withdrawn(&self) {
        if self.save_state.get_untracked() == SaveState::Behind {
            self.send_draft();
        }
        self.set_done();
    }

    /// In a window. From now on, the window program keeps the draft.
    pub fn on_host_died(&self) {
        self.ending.set(Some(Ending::HostDied));
        self.send_draft();
    }

    /// What the page finds wrong by itself is left to it, since it also sees when that is mended.
    pub fn on_validated(&self, mut errors: Vec<FieldError>) {
        let own = untrack(|| self.with_inputs(|inputs| self.screen.read().errors(inputs)));
        errors.retain(|error| !own.contains(error));
        self.host_errors.set(errors);
    }

    /// Takes the host's draft, unless this page has something newer.
    pub fn on_draft(&self, draft: Draft) {
        if self.save_state.get_untracked() == SaveState::Saved && !self.has_ended() {
            dom::set_if_changed(self.draft, draft);
        }
    }

    pub fn on_draft_saved(&self, result: SaveResult) {
        match &result {
            SaveResult::NotOnDisk(cause) => self.notify(Notice::NotSaved(cause.clone())),
            _ if matches!(self.notice.get_untracked(), Some(Notice::NotSaved(_))) => self.notice.set(None),
            SaveResult::Saved | SaveResult::TooLate => {}
        }
        if self.save_state.get_untracked() == SaveState::Behind {
            self.send_draft();
        } else {
            self.save_state.set(if result == SaveResult::TooLate { SaveState::TooLate } else { SaveState::Saved });
            backup::forget(&self.id.read_value());
        }
    }

    fn on_taken(&self) {
        match self.submission.write_value().take() {
            Some(sent) => {
                self.sent_fields.set_value(Some(sent.fields.clone()));
                self.change_draft(|draft| draft.forget_sent(&sent));
                self.notify(Notice::Sent);
            }
            None => self.set_done(),
        }
    }

    pub fn on_pressed(&self, result: PressResult) {
        if self.is_done() {
            return;
        }
        self.phase.set(Phase::Open);
        match result {
            PressResult::Taken => self.on_taken(),
            PressResult::TakenUnsaved(cause) => {
                self.on_taken();
                self.notify(Notice::NotSaved(cause));
            }
            PressResult::Stale if self.manner() == Manner::Consent => {}
            PressResult::Stale => self.notify(Notice::Changed),
            PressResult::Invalid(errors) => {
                self.on_validated(errors);
                self.show_errors();
            }
            PressResult::Failed(cause) => self.notify(Notice::Failed(fill(self.words().not_sent, cause))),
            PressResult::Forbidden(rules) => self.notify(Notice::Forbidden(rules)),
            PressResult::TooLate => {}
        }
    }
}
