//! One dialog's state in the page: its screen, what has been entered, and how far its answer has got.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;
use shared::answer::{DialogId, FieldError};
use shared::field::{self, Entries};
use shared::protocol::page::{Asker, Status, ToHost, Verdict, View};
use shared::reply::{self, COMMENTS, SECRETS};
use shared::screen::{Button, Manner, Screen, Sends};
use shared::words::{Words, fill};

use super::dom;

/// Where a sheet's messages go. Sending says whether the message left.
#[derive(Clone, Copy)]
pub struct Outlet {
    pub send: Callback<ToHost, bool>,
    pub connected: Signal<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Open,
    /// A press is on its way to the host.
    Sending,
    /// From the history: it only shows.
    Past,
}

/// The latest thing to tell the person about their own answer.
#[derive(Clone, PartialEq)]
pub enum Remark {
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
enum Draft {
    Saved,
    Saving,
    /// Typed since the last one was sent.
    Behind,
}

#[derive(Clone, Copy)]
pub struct Sheet {
    pub id: StoredValue<DialogId>,
    pub asker: StoredValue<Asker>,
    pub created_at: u64,
    pub screen: RwSignal<Arc<Screen>>,
    pub revision: RwSignal<u64>,
    pub entries: RwSignal<Entries>,
    pub status: RwSignal<Status>,
    /// On the clock of `dom::now`.
    pub deadline: RwSignal<Option<f64>>,
    pub phase: RwSignal<Phase>,
    pub remark: RwSignal<Option<Remark>>,
    /// How often a submit has failed. From the first time on, fields show their faults.
    pub refusals: RwSignal<u32>,
    /// What only the host can find wrong, until the field is changed.
    refused: RwSignal<Vec<FieldError>>,
    /// Files on their way to the host. An answer would go without them, so it waits.
    pub uploads: RwSignal<u32>,
    pub outlet: Outlet,
    draft: RwSignal<Draft>,
}

impl Sheet {
    pub fn new(view: View, outlet: Outlet) -> Self {
        Self {
            id: StoredValue::new(view.id),
            asker: StoredValue::new(view.asker),
            created_at: view.created_at,
            screen: RwSignal::new(Arc::new(view.screen)),
            revision: RwSignal::new(view.revision),
            entries: RwSignal::new(view.draft),
            status: RwSignal::new(view.status),
            deadline: RwSignal::new(deadline(view.remaining_ms)),
            phase: RwSignal::new(Phase::Open),
            remark: RwSignal::new(None),
            refusals: RwSignal::new(0),
            refused: RwSignal::default(),
            uploads: RwSignal::new(0),
            outlet,
            draft: RwSignal::new(Draft::Saved),
        }
    }

    pub fn is(&self, id: &DialogId) -> bool {
        self.id.with_value(|own| own == id)
    }

    pub fn words(&self) -> &'static Words {
        self.screen.with_untracked(|screen| screen.language.words())
    }

    pub fn is_past(&self) -> bool {
        self.phase.get_untracked() == Phase::Past
    }

    /// Whether a button would do anything.
    pub fn is_ready(&self) -> bool {
        self.phase.get() == Phase::Open && self.outlet.connected.get() && self.uploads.get() == 0
    }

    pub fn is_saved(&self) -> bool {
        self.draft.get() == Draft::Saved
    }

    /// Takes a patch, or the same dialog again after a reconnection. What was typed here stays.
    pub fn refresh(&self, view: View) {
        if view.revision != self.revision.get_untracked() {
            self.entries.update(|entries| self.screen.get_untracked().forget_stale_picks(&view.screen, entries));
            self.revision.set(view.revision);
            // The buttons of work in progress change as a matter of course.
            self.remark.set((view.screen.manner != Manner::Status).then_some(Remark::Changed));
        }
        self.screen.set(Arc::new(view.screen));
        self.status.set(view.status);
        self.deadline.set(deadline(view.remaining_ms));
        self.adopt(view.draft);
    }

    /// After a reconnection, nothing is in flight any more.
    pub fn resume(&self) {
        self.phase.set(Phase::Open);
        if self.draft.get_untracked() != Draft::Saved {
            self.send_draft();
        }
    }

    /// Takes what the host has, unless this page has something newer.
    pub fn adopt(&self, mut entries: Entries) {
        let saved_here = self.draft.get_untracked() == Draft::Saved;
        if saved_here && !entries.is_empty() && self.without_secrets() != entries {
            entries.extend(
                self.entries.read_untracked().get(SECRETS).map(|secrets| (SECRETS.to_owned(), secrets.clone())),
            );
            self.entries.set(entries);
        }
    }

    fn without_secrets(&self) -> Entries {
        let mut entries = self.entries.get_untracked();
        entries.shift_remove(SECRETS);
        entries
    }

    /// It stays in this page until a button sends it.
    pub fn enter_secret(&self, field: &str, value: Value) {
        self.entries.update(|entries| entries.entry(SECRETS).or_insert(Value::Null)[field] = value);
    }

    pub fn refusal_of(&self, field: &str) -> Option<String> {
        self.refused.read().iter().find(|error| error.field_id == field).map(|error| error.message.clone())
    }

    pub fn enter(&self, field: &str, value: Value) {
        self.entries.update(|entries| drop(entries.insert(field.to_owned(), value)));
        self.refused.update(|errors| errors.retain(|error| error.field_id != field));
        if self.remark.with_untracked(|remark| {
            matches!(remark, Some(Remark::Sent | Remark::Forbidden(_) | Remark::Failed(_) | Remark::Done(_)))
        }) {
            self.remark.set(None);
        }
        match self.draft.get_untracked() {
            Draft::Saved => self.send_draft(),
            Draft::Saving | Draft::Behind => self.draft.set(Draft::Behind),
        }
    }

    fn send_draft(&self) {
        self.draft.set(Draft::Saving);
        self.outlet.send.run(ToHost::Draft { id: self.id.get_value(), entries: self.without_secrets() });
    }

    pub fn draft_saved(&self, trouble: Option<String>) {
        if trouble.is_some() || self.remark.with_untracked(|remark| matches!(remark, Some(Remark::NotSaved(_)))) {
            self.remark.set(trouble.map(Remark::NotSaved));
        }
        match self.draft.get_untracked() {
            Draft::Behind => self.send_draft(),
            Draft::Saving | Draft::Saved => self.draft.set(Draft::Saved),
        }
    }

    /// Whether cancelling would lose anything: what has just been sent is not lost.
    pub fn was_typed_in(&self) -> bool {
        self.remark.get_untracked() != Some(Remark::Sent)
            && self.entries.with_untracked(|entries| {
                reply::items(entries, COMMENTS).iter().any(|comment| comment["text"] != "")
                    || self.screen.get_untracked().fields().iter().any(|field| field.was_typed_in(entries))
            })
    }

    /// Whether the fields let this button through. If not, they show why.
    pub fn admits(&self, button: &Button) -> bool {
        let (screen, entries) = (self.screen.get_untracked(), self.entries.get_untracked());
        let admitted =
            button.sends != Sends::Valid || field::read_all(&screen.fields(), &entries, self.words()).1.is_empty();
        if !admitted {
            self.refusals.update(|count| *count += 1);
        }
        admitted
    }

    pub fn press(&self, button: &Button) {
        let (id, revision, entries) =
            (self.id.get_value(), self.revision.get_untracked(), self.entries.get_untracked());
        self.phase.set(Phase::Sending);
        self.remark.set(None);
        if !self.outlet.send.run(ToHost::Press { id, revision, button: button.id.clone(), entries }) {
            self.phase.set(Phase::Open);
        }
    }

    pub fn cancel(&self) {
        // A note goes with a cancel too, and the host takes it from the draft.
        if self.draft.get_untracked() == Draft::Behind {
            self.send_draft();
        }
        self.outlet.send.run(ToHost::Cancel { id: self.id.get_value() });
    }

    pub fn hear(&self, verdict: Verdict) {
        self.phase.set(Phase::Open);
        match verdict {
            // A dialog that closes is gone before this could be read.
            Verdict::Taken => {
                let stays = self.screen.with_untracked(|screen| screen.buttons.iter().any(|button| !button.closes));
                self.remark.set(stays.then_some(Remark::Sent));
            }
            Verdict::TakenUnsaved(cause) => self.remark.set(Some(Remark::NotSaved(cause))),
            Verdict::Stale => self.remark.set(Some(Remark::Changed)),
            Verdict::Invalid(errors) => {
                self.refused.set(errors);
                self.refusals.update(|count| *count += 1);
            }
            Verdict::Failed(cause) => self.remark.set(Some(Remark::Failed(fill(self.words().not_sent, cause)))),
            Verdict::Forbidden(rules) => self.remark.set(Some(Remark::Forbidden(rules))),
            Verdict::TooLate => {}
        }
    }
}

fn deadline(remaining_ms: Option<u64>) -> Option<f64> {
    remaining_ms.map(|remaining| dom::now() + remaining as f64)
}
