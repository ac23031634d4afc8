//! One dialog's state in the page: its screen, what has been entered, and how far its answer has got.

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use shared::answer::FieldError;
use shared::answering::Context;
use shared::draft::{Draft, Entry, Secrets};
use shared::id::DialogId;
use shared::protocol::page::{Asker, DialogStatus, PressResult, SaveResult, ShownDialog, ToHost};
use shared::protocol::window::{PageToWindow, Rescued};
use shared::screen::{Manner, Screen};
use shared::widget::{Field, Inputs};
use shared::words::{Words, fill};

use super::backup;
use super::toggle::toggle;
use crate::dom::{self, native_window};

/// The host's clock and the page's may differ by so many milliseconds.
const CLOCK_SLACK: f64 = 500.0;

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
    /// The person has ended it, in this page.
    Done,
    /// The dialog is from the history, and only shows.
    Past,
}

/// How a dialog has ended that the person did not end in this page.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    TimedOut,
    Elsewhere,
    /// Only its window ends. The dialog comes back with the next host.
    HostDied,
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
    /// The dialog was answered elsewhere before this was entered.
    TooLate,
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
    pub ending: RwSignal<Option<Ending>>,
    sender: Sender,
    phase: RwSignal<Phase>,
    /// What the press that is on its way carries, if its button leaves the dialog open.
    submission: StoredValue<Option<Draft>>,
    sent_fields: StoredValue<Option<BTreeMap<String, Entry>>>,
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
            ending: RwSignal::new(None),
            sender,
            phase: RwSignal::new(Phase::Open),
            submission: StoredValue::new(None),
            sent_fields: StoredValue::new(None),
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

    pub fn has_ended(&self) -> bool {
        self.ending.read_untracked().is_some()
    }

    /// Whether the person has ended it in this page.
    pub fn is_done(&self) -> bool {
        self.phase.get_untracked() == Phase::Done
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
        self.phase.get() == Phase::Open
            && self.is_connected()
            && self.uploads.get() == 0
            && self.ending.read().is_none()
    }

    pub fn is_saved(&self) -> bool {
        self.save_state.get() == SaveState::Saved
    }

    pub fn can_be_kept(&self) -> bool {
        self.save_state.get() != SaveState::TooLate && self.is_connected()
    }

    pub fn with_context<T>(&self, read: impl FnOnce(Context<'_>) -> T) -> T {
        let (screen, draft, secrets) = (self.screen.read(), self.draft.read(), self.secrets.read());
        let are_fields_sent = self.sent_fields.read_value().as_ref() == Some(&draft.fields);
        read(Context {
            screen: &screen,
            draft: &draft,
            secrets: &secrets,
            is_ready: self.is_ready(),
            is_saved: self.is_saved(),
            are_fields_sent,
        })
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
            SaveState::Saving | SaveState::Behind => {
                self.save_state.set(SaveState::Behind);
                self.back_up();
            }
            SaveState::TooLate => {}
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
            // So that the host knows that somebody is typing.
            self.draft_changed();
        } else {
            self.host_errors.write().retain(|error| error.field_id != field.id());
            self.change_draft(|draft| field.enter(entry, draft));
        }
    }

    /// Says whether a field's control shows something that is no value.
    pub fn set_unfinished(&self, field_id: &str, is_unfinished: bool) {
        if self.draft.read_untracked().unfinished.iter().any(|id| id == field_id) != is_unfinished {
            self.change_draft(|draft| toggle(&mut draft.unfinished, field_id.to_owned()));
        }
    }

    /// All that has been entered, for the person to copy.
    pub fn entered_text(&self) -> String {
        self.screen.read().in_words(&self.draft.read())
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
}

/// What goes to the host.
impl DialogState {
    fn send_draft(&self) {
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
    pub(super) fn back_up(&self) {
        if self.save_state.get_untracked() != SaveState::Saved && !self.is_done() && !native_window::is_present() {
            backup::keep(self.id.get_value(), self.draft.get_untracked());
        }
    }

    /// Shows what is wrong with the fields. Only the host can check a pattern.
    pub fn validate(&self) {
        *self.failed_submits.write() += 1;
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

    pub fn keep_open(&self) {
        self.sender.send.run(ToHost::KeepOpen { id: self.id.get_value() });
    }

    fn end_by(&self, message: ToHost) {
        if self.sender.send.run(message) {
            self.set_done();
        }
    }

    fn set_done(&self) {
        self.phase.set(Phase::Done);
        backup::forget(&self.id.read_value());
    }
}

/// What comes from the host.
impl DialogState {
    /// Takes a patch, or the same dialog again after a reconnection. What was typed here stays.
    pub(super) fn on_shown_again(&self, shown: ShownDialog) {
        if shown.revision != self.revision.get_untracked() {
            self.screen.get_untracked().forget_stale_picks(&shown.screen, &mut self.draft.write());
            self.revision.set(shown.revision);
            // The buttons of work in progress change as a matter of course, and a changed file has its own warning.
            self.notice.set((shown.screen.manner == Manner::Question).then_some(Notice::Changed));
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
    pub(super) fn on_reconnected(&self, is_open: bool) {
        if is_open {
            self.phase.set(Phase::Open);
        }
        if matches!(self.save_state.get_untracked(), SaveState::Saving | SaveState::Behind) {
            self.send_draft();
        }
    }

    pub(super) fn on_closed(&self) {
        if !self.is_done() {
            let is_due = self.deadline.get_untracked().is_some_and(|deadline| dom::now() + CLOCK_SLACK >= deadline);
            self.deadline.set(None);
            self.ending.set(Some(if is_due { Ending::TimedOut } else { Ending::Elsewhere }));
        }
    }

    /// In a window. From now on, the window program keeps the draft.
    pub fn on_host_died(&self) {
        if self.is_done() {
            native_window::send(&PageToWindow::Leave);
            return;
        }
        self.ending.set(Some(Ending::HostDied));
        self.send_draft();
    }

    /// What the page finds wrong by itself is left to it, since it also sees when that is mended.
    pub(super) fn on_validated(&self, mut errors: Vec<FieldError>) {
        let own = untrack(|| self.with_inputs(|inputs| self.screen.read().errors(inputs)));
        errors.retain(|error| !own.contains(error));
        self.host_errors.set(errors);
    }

    /// Takes the host's draft, unless this page has something newer.
    pub(super) fn on_draft(&self, draft: Draft) {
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
