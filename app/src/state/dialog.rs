//! One dialog's state in the page: its screen, what has been entered, and how far its answer has got.

use std::sync::Arc;

use leptos::prelude::*;
use shared::answer::FieldError;
use shared::draft::{Draft, Entry, Secrets};
use shared::id::DialogId;
use shared::protocol::page::{Asker, DialogStatus, PressResult, ShownDialog, ToHost};
use shared::screen::{Button, Manner, Screen, Sends};
use shared::widget::{Field, Inputs};
use shared::words::{Words, fill};

use crate::dom;

/// Where a dialog's messages go.
#[derive(Clone, Copy)]
pub struct Sender {
    /// Returns whether the message left.
    pub send: Callback<ToHost, bool>,
    pub connected: Signal<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Open,
    /// A press is on its way to the host.
    Sending,
    /// The dialog is from the history, and only shows.
    Past,
}

/// The latest thing to tell the person about their own answer.
#[derive(Clone, PartialEq)]
pub enum Notice {
    Changed,
    Sent,
    NotSaved(String),
    Forbidden(Vec<String>),
    /// Something that the person tried did not work, in these words.
    Failed(String),
    Done(String),
}

/// One draft is sent at a time, so that fast typing never queues up behind the disk.
#[derive(Clone, Copy, PartialEq)]
enum SaveState {
    Saved,
    Saving,
    /// More has been entered since the last draft was sent.
    Behind,
}

#[derive(Clone, Copy)]
pub struct DialogState {
    pub id: StoredValue<DialogId>,
    pub asker: StoredValue<Asker>,
    pub created_at: u64,
    pub screen: RwSignal<Arc<Screen>>,
    pub revision: RwSignal<u64>,
    pub status: RwSignal<DialogStatus>,
    /// On the clock of `dom::now`.
    pub deadline: RwSignal<Option<f64>>,
    pub notice: RwSignal<Option<Notice>>,
    /// From the first failed submit on, fields show their errors.
    pub failed_submits: RwSignal<u32>,
    /// Files on their way to the host. An answer would go without them, so it waits.
    pub uploads: RwSignal<u32>,
    sender: Sender,
    phase: RwSignal<Phase>,
    draft: RwSignal<Draft>,
    save_state: RwSignal<SaveState>,
    /// These stay in this page until a press sends them.
    secrets: RwSignal<Secrets>,
    /// What only the host can find wrong. Each error lasts until its field is changed.
    host_errors: RwSignal<Vec<FieldError>>,
}

impl DialogState {
    pub fn new(shown: ShownDialog, sender: Sender) -> Self {
        Self {
            id: StoredValue::new(shown.id),
            asker: StoredValue::new(shown.asker),
            created_at: shown.created_at,
            screen: RwSignal::new(Arc::new(shown.screen)),
            revision: RwSignal::new(shown.revision),
            status: RwSignal::new(shown.status),
            deadline: RwSignal::new(deadline(shown.remaining_ms)),
            notice: RwSignal::new(None),
            failed_submits: RwSignal::new(0),
            uploads: RwSignal::new(0),
            sender,
            phase: RwSignal::new(Phase::Open),
            draft: RwSignal::new(shown.draft),
            save_state: RwSignal::new(SaveState::Saved),
            secrets: RwSignal::default(),
            host_errors: RwSignal::default(),
        }
    }

    /// Of a dialog that has ended.
    pub fn past(shown: ShownDialog, sender: Sender) -> Self {
        let dialog = Self::new(shown, sender);
        dialog.phase.set(Phase::Past);
        dialog
    }

    /// Of the dialog whose frame is around the view that is being made.
    pub fn current() -> Self {
        expect_context()
    }

    pub fn has_id(&self, id: &DialogId) -> bool {
        *self.id.read_value() == *id
    }

    pub fn words(&self) -> &'static Words {
        self.screen.read_untracked().language.words()
    }

    pub fn manner(&self) -> Manner {
        self.screen.read_untracked().manner
    }

    pub fn is_past(&self) -> bool {
        self.phase.get_untracked() == Phase::Past
    }

    /// Whether the dialog has closed and its signals are gone. What has waited for the host must ask this first.
    pub fn is_disposed(&self) -> bool {
        self.draft.is_disposed()
    }

    pub fn is_connected(&self) -> bool {
        self.sender.connected.get()
    }

    /// Whether a button would do anything.
    pub fn is_ready(&self) -> bool {
        self.phase.get() == Phase::Open && self.is_connected() && self.uploads.get() == 0
    }

    pub fn is_saved(&self) -> bool {
        self.save_state.get() == SaveState::Saved
    }

    pub fn notify(&self, notice: Notice) {
        self.notice.try_set(Some(notice));
    }
}

/// What the person enters.
impl DialogState {
    pub fn with_draft<T>(&self, read: impl FnOnce(&Draft) -> T) -> T {
        read(&self.draft.read())
    }

    /// Changes the draft, and has the host save it.
    pub fn change_draft(&self, change: impl FnOnce(&mut Draft)) {
        change(&mut self.draft.write());
        self.draft_changed();
    }

    fn draft_changed(&self) {
        let is_outdated = matches!(
            *self.notice.read_untracked(),
            Some(Notice::Sent | Notice::Forbidden(_) | Notice::Failed(_) | Notice::Done(_))
        );
        if is_outdated {
            self.notice.set(None);
        }
        match self.save_state.get_untracked() {
            SaveState::Saved => self.send_draft(),
            SaveState::Saving | SaveState::Behind => self.save_state.set(SaveState::Behind),
        }
    }

    /// What a field's control shows.
    pub fn entry(&self, field: &Field) -> Entry {
        if let Field::Secret(input) = field {
            Entry::Text(self.secrets.read().get(&input.id).to_owned())
        } else {
            field.shown(&self.draft.read())
        }
    }

    /// Takes what a field's control now holds.
    pub fn enter(&self, field: &Field, entry: Entry) {
        if let Field::Secret(input) = field {
            self.secrets.write().set(&input.id, entry.text().to_owned());
        } else {
            self.host_errors.write().retain(|error| error.field_id != field.id());
            self.change_draft(|draft| field.enter(entry, draft));
        }
    }

    pub fn error_of(&self, field: &Field) -> Option<String> {
        self.with_inputs(|inputs| field.read(inputs).error).or_else(|| {
            let errors = self.host_errors.read();
            errors.iter().find(|error| error.field_id == field.id()).map(|error| error.message.clone())
        })
    }

    fn with_inputs<T>(&self, read: impl FnOnce(Inputs<'_>) -> T) -> T {
        let draft = self.draft.read();
        let secrets = self.secrets.read();
        read(Inputs { draft: &draft, has_secret: &|id| secrets.has(id), matcher: None, words: self.words() })
    }

    /// Whether cancelling would lose anything: what has just been sent is not lost.
    pub fn was_typed_in(&self) -> bool {
        if self.notice.get_untracked() == Some(Notice::Sent) {
            return false;
        }
        let screen = self.screen.get_untracked();
        let draft = self.draft.read_untracked();
        let secrets = self.secrets.read_untracked();
        draft.comments.iter().any(|written| !written.comment.text.is_empty())
            || screen.fields().iter().any(|field| field.was_typed_in(&draft) || secrets.has(field.id()))
    }
}

/// What goes to the host.
impl DialogState {
    fn send_draft(&self) {
        self.save_state.set(SaveState::Saving);
        self.sender.send.run(ToHost::Draft { id: self.id.get_value(), draft: self.draft.get_untracked() });
    }

    /// Returns whether the fields let this button through. If not, they show why.
    pub fn validate_for(&self, button: &Button) -> bool {
        if button.sends != Sends::Valid {
            return true;
        }
        let is_valid = untrack(|| self.with_inputs(|inputs| self.screen.read().errors(inputs).is_empty()));
        if !is_valid {
            *self.failed_submits.write() += 1;
        }
        is_valid
    }

    pub fn press(&self, button: &Button) {
        let press = ToHost::Press {
            id: self.id.get_value(),
            revision: self.revision.get_untracked(),
            button: button.id.clone(),
            draft: self.draft.get_untracked(),
            secrets: self.secrets.get_untracked(),
        };
        self.phase.set(Phase::Sending);
        self.notice.set(None);
        if !self.sender.send.run(press) {
            self.phase.set(Phase::Open);
        }
    }

    pub fn cancel(&self) {
        // A note goes with a cancel too, and the host takes it from the draft.
        if self.save_state.get_untracked() == SaveState::Behind {
            self.send_draft();
        }
        self.sender.send.run(ToHost::Cancel { id: self.id.get_value() });
    }
}

/// What comes from the host.
impl DialogState {
    /// Takes a patch, or the same dialog again after a reconnection. What was typed here stays.
    pub(super) fn on_shown_again(&self, shown: ShownDialog) {
        if shown.revision != self.revision.get_untracked() {
            self.screen.get_untracked().forget_stale_picks(&shown.screen, &mut self.draft.write());
            self.revision.set(shown.revision);
            // The buttons of work in progress change as a matter of course.
            self.notice.set((shown.screen.manner != Manner::Status).then_some(Notice::Changed));
        }
        self.screen.set(Arc::new(shown.screen));
        self.status.set(shown.status);
        self.deadline.set(deadline(shown.remaining_ms));
        // An empty draft here may only mean that the host has none, as after a restart with no disk.
        if !shown.draft.is_empty() {
            self.on_draft(shown.draft);
        }
    }

    /// After a reconnection, nothing is in flight any more.
    pub(super) fn on_reconnected(&self) {
        self.phase.set(Phase::Open);
        if self.save_state.get_untracked() != SaveState::Saved {
            self.send_draft();
        }
    }

    /// Takes the host's draft, unless this page has something newer.
    pub(super) fn on_draft(&self, draft: Draft) {
        if self.save_state.get_untracked() == SaveState::Saved {
            dom::set_if_changed(self.draft, draft);
        }
    }

    pub fn on_draft_saved(&self, error: Option<String>) {
        let had_failed = matches!(*self.notice.read_untracked(), Some(Notice::NotSaved(_)));
        if error.is_some() || had_failed {
            self.notice.set(error.map(Notice::NotSaved));
        }
        match self.save_state.get_untracked() {
            SaveState::Behind => self.send_draft(),
            SaveState::Saving | SaveState::Saved => self.save_state.set(SaveState::Saved),
        }
    }

    pub fn on_pressed(&self, result: PressResult) {
        self.phase.set(Phase::Open);
        match result {
            PressResult::Taken => {
                // A dialog that closes is gone before the notice could be read.
                let may_stay = self.screen.read_untracked().buttons.iter().any(|button| !button.closes);
                self.notice.set(may_stay.then_some(Notice::Sent));
            }
            PressResult::TakenUnsaved(cause) => self.notify(Notice::NotSaved(cause)),
            PressResult::Stale => self.notify(Notice::Changed),
            PressResult::Invalid(errors) => {
                self.host_errors.set(errors);
                *self.failed_submits.write() += 1;
            }
            PressResult::Failed(cause) => self.notify(Notice::Failed(fill(self.words().not_sent, cause))),
            PressResult::Forbidden(rules) => self.notify(Notice::Forbidden(rules)),
            PressResult::TooLate => {}
        }
    }
}

fn deadline(remaining_ms: Option<u64>) -> Option<f64> {
    remaining_ms.map(|remaining| dom::now() + remaining as f64)
}
