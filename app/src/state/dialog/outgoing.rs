//! What goes from a dialog to the host.

use leptos::prelude::*;
use shared::draft::Draft;
use shared::protocol::page::ToHost;
use shared::protocol::window::{PageToWindow, Rescued};
use shared::site::Site;

use super::{DialogState, Ending, Phase, SaveState};
use crate::dom::native_window;
use crate::state::backup;

impl DialogState {
    pub(super) fn send_draft(&self) {
        let (id, draft) = (self.id.get_value(), self.draft.get_untracked());
        if self.ending.get_untracked() == Some(Ending::HostDied) {
            native_window::send(&PageToWindow::Keep(Box::new(Rescued::new(id, draft))));
            self.save_state.set(SaveState::Saved);
        } else if !self.is_done() {
            self.save_state.set(SaveState::Saving);
            if !self.sender.send.run(ToHost::Draft { id, draft }) {
                self.back_up();
            }
        }
    }

    /// Keeps in the browser what the host has not got.
    pub fn back_up(&self) {
        if self.save_state.get_untracked() != SaveState::Saved && !self.is_done() && !native_window::is_present() {
            backup::keep(self.id.get_value(), self.draft.get_untracked());
        }
    }

    /// Shows what is wrong with the fields. Only the host can check a pattern.
    pub fn validate(&self) {
        self.show_errors();
        self.sender.send.run(ToHost::Validate { id: self.id.get_value(), draft: self.draft.get_untracked() });
    }

    pub fn press(&self, button: String) {
        let draft = self.draft.get_untracked();
        let screen = self.screen.get_untracked();
        let stays_open = screen.button(&button).filter(|button| !button.closes);
        self.submission.set_value(stays_open.map(|button| screen.sent_by(button, &draft)));
        let (id, revision) = (self.id.get_value(), self.revision.get_untracked());
        self.notice.set(None);
        if self.sender.send.run(ToHost::Press { id, revision, button, draft, secrets: self.secrets.get_untracked() }) {
            self.phase.set(Phase::Sending);
        }
    }

    pub fn send_note(&self) {
        let draft = self.draft.get_untracked();
        let fields = self.sent_fields.get_value().unwrap_or_default();
        self.submission.set_value(Some(Draft { fields, ..draft.clone() }));
        if self.sender.send.run(ToHost::Send { id: self.id.get_value(), draft }) {
            self.phase.set(Phase::Sending);
        }
    }

    /// The note goes with it.
    pub fn cancel(&self) {
        self.end_by(ToHost::Cancel { id: self.id.get_value(), draft: self.draft.get_untracked() });
    }

    pub fn discard(&self) {
        self.end_by(ToHost::Cancel { id: self.id.get_value(), draft: Draft::default() });
    }

    /// Of a dialog that is closing.
    pub fn close_now(&self) {
        self.send_draft();
        self.end_by(ToHost::Dismiss { id: self.id.get_value() });
    }

    pub fn allow_site(&self, site: Site, for_good: bool) {
        self.allowed_sites.write().push(site.clone());
        if for_good {
            self.sender.send.run(ToHost::AllowSite { id: self.id.get_value(), site });
        }
    }

    pub fn put_off(&self) {
        self.sender.send.run(ToHost::PutOff { id: self.id.get_value() });
    }

    pub fn keep_open(&self) {
        self.sender.send.run(ToHost::KeepOpen { id: self.id.get_value() });
    }

    fn end_by(&self, message: ToHost) {
        if self.sender.send.run(message) {
            self.set_done();
        }
    }

    pub(super) fn set_done(&self) {
        self.phase.set(Phase::Done);
        backup::forget(&self.id.read_value());
    }
}
