//! One dialog in the terminal: what has been entered, and how far its answer has got.

use std::collections::BTreeMap;
use std::sync::Arc;

use ratatui::style::Style;
use shared::answer::FieldError;
use shared::answering::{Context, Millis};
use shared::draft::{Draft, Entry, Secrets};
use shared::protocol::page::{PressResult, SaveResult, ShownDialog, ToHost};
use shared::screen::{Manner, Screen};
use shared::widget::{Field, Inputs};
use shared::words::{Words, fill};

use super::text::{ERROR, SUCCESS, WARNING};

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Open,
    Pressing,
    Cancelling,
    /// The person has ended it here.
    Answered,
    /// It has ended otherwise, and stays as a notice.
    Ended {
        has_timed_out: bool,
    },
    Dismissed,
}

pub struct Dialog {
    pub shown: ShownDialog,
    pub secrets: Secrets,
    pub phase: Phase,
    pub deadline: Option<Millis>,
    pub notice: Option<(String, Style)>,
    pub is_connected: bool,
    /// From the first failed submit on.
    pub shows_errors: bool,
    /// For the session to send.
    pub outbox: Vec<ToHost>,
    host_errors: Vec<FieldError>,
    /// The draft as the host has it, and the one that is on its way there. Only one is at a time.
    saved: Draft,
    saving: Option<Draft>,
    is_too_late_to_save: bool,
    /// What the press that is on its way carries, if it leaves the dialog open.
    submission: Option<Draft>,
    /// The id of the last button that was pressed.
    pressed: Option<String>,
    sent_fields: Option<BTreeMap<String, Entry>>,
}

impl Dialog {
    pub fn new(shown: ShownDialog, now: Millis) -> Self {
        Self {
            secrets: Secrets::default(),
            phase: Phase::Open,
            deadline: shown.remaining_ms.map(|remaining| now + remaining),
            notice: shown
                .screen
                .has_entries(&shown.draft)
                .then(|| (shown.screen.language.words().entered_before.to_owned(), WARNING)),
            is_connected: true,
            shows_errors: false,
            outbox: Vec::new(),
            host_errors: Vec::new(),
            saved: shown.draft.clone(),
            saving: None,
            is_too_late_to_save: false,
            submission: None,
            pressed: None,
            sent_fields: None,
            shown,
        }
    }

    pub fn screen(&self) -> Arc<Screen> {
        Arc::clone(&self.shown.screen)
    }

    pub fn words(&self) -> &'static Words {
        self.shown.screen.language.words()
    }

    pub fn is_saved(&self) -> bool {
        self.saved == self.shown.draft || self.phase == Phase::Answered
    }

    /// Whether to wait a moment for the host before the terminal is given back.
    pub fn is_saving(&self) -> bool {
        self.saving.is_some() && self.is_connected
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            screen: &self.shown.screen,
            draft: &self.shown.draft,
            secrets: &self.secrets,
            is_ready: self.phase == Phase::Open && self.is_connected,
            is_saved: self.is_saved(),
            are_fields_sent: self.sent_fields.as_ref() == Some(&self.shown.draft.fields),
        }
    }

    pub fn entry(&self, field: &Field) -> Entry {
        match field {
            Field::Secret(input) => Entry::Text(self.secrets.get(&input.id).to_owned()),
            _ => field.shown(&self.shown.draft),
        }
    }

    pub fn enter(&mut self, field: &Field, entry: Entry) {
        self.host_errors.retain(|error| error.field_id != field.id());
        match field {
            Field::Secret(input) => self.secrets.set(&input.id, entry.text().to_owned()),
            _ => field.enter(entry, &mut self.shown.draft),
        }
    }

    /// None until a submit has failed.
    pub fn errors(&self) -> Vec<FieldError> {
        if !self.shows_errors {
            return Vec::new();
        }
        let has_secret = |id: &str| self.secrets.has(id);
        let inputs = Inputs { draft: &self.shown.draft, has_secret: &has_secret, matcher: None, words: self.words() };
        [self.shown.screen.errors(inputs), self.host_errors.clone()].concat()
    }

    /// After anything that may have changed the draft.
    pub fn save(&mut self) {
        let is_due = !self.is_saved() && self.saving.is_none() && !self.is_too_late_to_save;
        if is_due && self.is_connected && !matches!(self.phase, Phase::Pressing | Phase::Cancelling) {
            self.saving = Some(self.shown.draft.clone());
            self.outbox.push(ToHost::Draft { id: self.shown.id.clone(), draft: self.shown.draft.clone() });
        }
    }

    pub fn press(&mut self, button: String) {
        let ShownDialog { id, revision, screen, draft, .. } = self.shown.clone();
        self.submission = screen.button(&button).filter(|it| !it.closes).map(|it| screen.sent_by(it, &draft));
        self.pressed = Some(button.clone());
        self.outbox.push(ToHost::Press { id, revision, button, draft, secrets: self.secrets.clone() });
        self.phase = Phase::Pressing;
    }

    pub fn send_note(&mut self) {
        let draft = self.shown.draft.clone();
        self.submission = Some(Draft { fields: self.sent_fields.clone().unwrap_or_default(), ..draft.clone() });
        self.outbox.push(ToHost::Send { id: self.shown.id.clone(), draft });
        self.phase = Phase::Pressing;
    }

    pub fn cancel(&mut self, draft: Draft) {
        if self.is_connected {
            self.outbox.push(ToHost::Cancel { id: self.shown.id.clone(), draft });
            self.phase = Phase::Cancelling;
            self.pressed = None;
        }
    }

    /// None unless the person has answered it here.
    pub fn outcome(&self) -> Option<String> {
        let (screen, draft) = (&self.shown.screen, &self.shown.draft);
        let button = screen.button(self.pressed.as_ref().filter(|_| self.phase == Phase::Answered)?)?;
        let Some(choices) = screen.choices() else { return screen.label_of(button, draft) };
        let picked = choices.picked(draft);
        let labels = choices.options.iter().filter(|option| picked.contains(&option.id)).map(|option| &*option.label);
        Some(labels.chain(Some(draft.other.trim()).filter(|other| !other.is_empty())).collect::<Vec<_>>().join(", "))
    }

    pub fn validate(&mut self) {
        self.shows_errors = true;
        self.outbox.push(ToHost::Validate { id: self.shown.id.clone(), draft: self.shown.draft.clone() });
    }
}

/// What comes from the host.
impl Dialog {
    /// Takes a patch, or the same dialog after a reconnection. What was typed here stays.
    pub fn on_shown_again(&mut self, mut shown: ShownDialog, now: Millis) {
        let is_ahead = !self.is_saved() || shown.draft.is_empty();
        self.saved = shown.draft.clone();
        if is_ahead {
            shown.draft = self.shown.draft.clone();
        }
        if shown.revision != self.shown.revision {
            self.shown.screen.forget_stale_picks(&shown.screen, &mut shown.draft);
            let is_question = shown.screen.manner == Manner::Question;
            self.notice = is_question.then(|| (self.words().changed.to_owned(), WARNING));
        }
        if !self.context().are_fields_sent {
            self.shown.screen.keep_words_of_removed_fields(&shown.screen, &mut shown.draft);
        }
        self.deadline = shown.remaining_ms.map(|remaining| now + remaining);
        self.shown = shown;
    }

    /// Nothing is on its way any more.
    pub fn on_connection(&mut self, is_connected: bool) {
        self.is_connected = is_connected;
        self.saving = None;
    }

    /// The host has not got the press or the cancel.
    pub fn on_still_open(&mut self) {
        if matches!(self.phase, Phase::Pressing | Phase::Cancelling) {
            self.phase = Phase::Open;
        }
    }

    pub fn on_closed(&mut self, now: Millis) {
        self.phase = match self.phase {
            Phase::Cancelling => Phase::Answered,
            Phase::Open | Phase::Pressing => {
                Phase::Ended { has_timed_out: self.deadline.take().is_some_and(|deadline| now + 500 >= deadline) }
            }
            over @ (Phase::Answered | Phase::Ended { .. } | Phase::Dismissed) => over,
        };
    }

    /// What was typed somewhere else.
    pub fn on_draft(&mut self, draft: Draft) {
        if self.is_saved() && self.saving.is_none() && self.phase == Phase::Open {
            self.saved = draft.clone();
            self.shown.draft = draft;
        }
    }

    pub fn on_draft_saved(&mut self, result: SaveResult) {
        let saving = self.saving.take();
        self.is_too_late_to_save = result == SaveResult::TooLate;
        if let Some(draft) = saving.filter(|_| !self.is_too_late_to_save) {
            self.saved = draft;
        }
        if let SaveResult::NotOnDisk(cause) = result {
            self.notice = Some((fill(self.words().not_saved, cause), ERROR));
        }
    }

    /// What the terminal finds wrong by itself is left to it, since it also sees when that is mended.
    pub fn on_validated(&mut self, mut errors: Vec<FieldError>) {
        self.shows_errors = true;
        self.host_errors.clear();
        let own = self.errors();
        errors.retain(|error| !own.contains(error));
        self.host_errors = errors;
    }

    pub fn on_pressed(&mut self, result: PressResult) {
        let words = self.words();
        self.on_still_open();
        self.notice = None;
        match result {
            PressResult::Taken | PressResult::TakenUnsaved(_) => match self.submission.take() {
                Some(sent) => {
                    self.shown.draft.forget_sent(&sent);
                    self.sent_fields = Some(sent.fields);
                    self.notice = (!self.shown.screen.takes_messages()).then(|| (words.sent.to_owned(), SUCCESS));
                }
                None => self.phase = Phase::Answered,
            },
            PressResult::Stale => self.notice = Some((words.changed.to_owned(), WARNING)),
            PressResult::Invalid(errors) => self.on_validated(errors),
            PressResult::Failed(cause) => self.notice = Some((fill(words.not_sent, cause), ERROR)),
            PressResult::Forbidden(rules) => self.notice = Some((fill(words.forbidden, rules.join(", ")), ERROR)),
            PressResult::TooLate => {}
        }
    }
}
