//! One dialog's state in the page: its screen, what has been entered, and how far its answer has got.

mod incoming;
mod outgoing;

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use shared::answer::FieldError;
use shared::answering::Context;
use shared::draft::{Draft, Entry, Secrets};
use shared::id::DialogId;
use shared::protocol::Theme;
use shared::protocol::page::{Asker, DialogStatus, ShownDialog, ToHost};
use shared::screen::{Manner, Screen};
use shared::site::Site;
use shared::widget::{Field, Inputs};
use shared::words::Words;

use super::toggle::toggle;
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
    /// The person has ended it, in this page, or it has left this window.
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

/// Where the answers so far have led.
#[derive(PartialEq)]
pub struct Course {
    /// The ids of the fields whose `when` does not hold.
    pub hidden: Vec<String>,
    pub pages: Vec<usize>,
    pub page: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct DialogState {
    pub id: StoredValue<DialogId>,
    pub asker: StoredValue<Asker>,
    pub branch: StoredValue<Option<String>>,
    pub detail: StoredValue<Option<String>>,
    pub theme: Theme,
    pub created_at: u64,
    pub screen: RwSignal<Arc<Screen>>,
    pub course: Memo<Course>,
    pub revision: RwSignal<u64>,
    pub status: RwSignal<DialogStatus>,
    pub allowed_sites: RwSignal<Vec<Site>>,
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
        let (screen, draft) = (RwSignal::new(shown.screen), RwSignal::new(shown.draft));
        let course = Memo::new(move |_| {
            let (screen, draft) = (screen.read(), draft.read());
            let hidden = screen.hidden_fields(&draft).into_iter().map(str::to_owned).collect();
            Course { hidden, pages: screen.pages(&draft), page: screen.page(&draft) }
        });
        Self {
            id: StoredValue::new(shown.id),
            asker: StoredValue::new(shown.asker),
            branch: StoredValue::new(shown.branch),
            detail: StoredValue::new(shown.detail),
            theme: shown.theme,
            created_at: shown.created_at,
            screen,
            course,
            revision: RwSignal::new(shown.revision),
            status: RwSignal::new(shown.status),
            allowed_sites: RwSignal::new(shown.allowed_sites),
            deadline: RwSignal::new(deadline(shown.remaining_ms)),
            notice: RwSignal::new(None),
            failed_submits: RwSignal::new(0),
            uploads: RwSignal::new(0),
            ending: RwSignal::new(None),
            sender,
            phase: RwSignal::new(Phase::Open),
            submission: StoredValue::new(None),
            sent_fields: StoredValue::new(None),
            draft,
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

    fn are_fields_sent(&self, draft: &Draft) -> bool {
        self.sent_fields.read_value().as_ref() == Some(&draft.fields)
    }

    pub fn with_context<T>(&self, read: impl FnOnce(Context<'_>) -> T) -> T {
        let (screen, draft, secrets) = (self.screen.read(), self.draft.read(), self.secrets.read());
        read(Context {
            screen: &screen,
            draft: &draft,
            secrets: &secrets,
            is_ready: self.is_ready(),
            is_saved: self.is_saved(),
            are_fields_sent: self.are_fields_sent(&draft),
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

    /// What is in a secret field would be lost with this page.
    pub fn holds_secret(&self) -> bool {
        self.screen.read().fields().iter().any(|field| self.secrets.read().has(field.id()))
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

    pub fn search(&self, text: String) {
        if let Some(choices) = self.screen.get_untracked().choices() {
            self.change_draft(|draft| choices.search(text, draft));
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

    /// Shows what is wrong with the fields, on the page of the first that has a fault.
    fn show_errors(&self) {
        *self.failed_submits.write() += 1;
        let screen = self.screen.get_untracked();
        let mut errors = untrack(|| self.with_inputs(|inputs| screen.errors(inputs)));
        errors.extend(self.host_errors.get_untracked());
        let first = errors.iter().filter_map(|error| screen.page_of(&error.field_id)).min();
        if let Some(page) = first.filter(|page| *page < self.draft.read_untracked().page) {
            self.change_draft(|draft| draft.page = page);
        }
    }

    fn with_inputs<T>(&self, read: impl FnOnce(Inputs<'_>) -> T) -> T {
        let draft = self.draft.read();
        let secrets = self.secrets.read();
        read(Inputs { draft: &draft, has_secret: &|id| secrets.has(id), matcher: None, words: self.words() })
    }
}

fn deadline(remaining_ms: Option<u64>) -> Option<f64> {
    remaining_ms.map(|remaining| dom::now() + remaining as f64)
}
