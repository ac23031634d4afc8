//! From the press of a button, or an ending with none, to the answer.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::dialog_type::Submission;
use super::request::Request;
use crate::answer::{Answer, FieldError, Reason, Unsent};
use crate::draft::{Draft, trimmed};
use crate::id::DialogId;
use crate::screen::Sends;
use crate::widget::{Field, Inputs, PatternMatcher, Reading, Widget};
use crate::words::Language;

/// A button that was pressed, with what the person had entered and what the host has made of that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Press {
    pub button: String,
    pub draft: Draft,
    /// For each secret field that is sent, the path of the file that holds its text.
    pub secret_files: BTreeMap<String, String>,
    /// What the draft's pointing comes to.
    pub selection: Option<Value>,
    /// The path of the file that holds a review's accepted patch, if it is to be in one.
    pub patch_file: Option<String>,
    /// Each `pattern` with a text that was found to match it.
    pub matches: BTreeSet<(String, String)>,
}

/// Why a press gave no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum PressError {
    NoSuchButton,
    Invalid(Vec<FieldError>),
}

impl Request {
    pub fn answer(
        &self,
        id: &DialogId,
        press: &Press,
        language: Language,
        matcher: PatternMatcher<'_>,
    ) -> Result<Answer, PressError> {
        let screen = self.screen(language);
        let button = screen.button(&press.button).filter(|button| screen.label_of(button, &press.draft).is_some());
        let button = button.ok_or(PressError::NoSuchButton)?;
        let draft = &screen.sent_by(button, &press.draft);
        if button.cancels() {
            return Ok(draft.add_note_to(Answer::cancelled(id, Reason::User)));
        }

        let mut answer = draft.add_note_to(Answer::new(id, &button.id, Value::Null));
        answer.open = !button.closes;
        answer.selection.clone_from(&press.selection);
        let mut values = Map::new();
        if button.sends != Sends::Nothing {
            let has_secret = |id: &str| press.secret_files.contains_key(id);
            let inputs = Inputs { draft, has_secret: &has_secret, matcher: Some(matcher), words: language.words() };
            answer.errors = screen.errors(inputs);
            answer.valid = answer.errors.is_empty();
            if button.sends == Sends::Valid && !answer.valid {
                return Err(PressError::Invalid(answer.errors));
            }
            let hidden = screen.hidden_fields(draft);
            for field in screen.fields().into_iter().filter(|field| !field.is_built_in()) {
                let value = match press.secret_files.get(field.id()) {
                    _ if hidden.contains(field.id()) => Value::Null,
                    Some(path) => json!({"file": path}),
                    None => field.read(Inputs { matcher: None, ..inputs }).value,
                };
                values.insert(field.id().to_owned(), value);
            }
            answer.fields = Some(self.take_content_fields(&mut values));
        }
        self.dialog_type()
            .fill_answer(Submission { button, draft, values, patch_file: press.patch_file.as_deref() }, &mut answer);
        answer.fields.take_if(|fields| fields.is_empty());
        answer.note = screen.with_remarks(answer.note, draft);
        Ok(answer)
    }

    /// What the person has entered, for an ending with no press. None if that is nothing. A value that `last_sent`,
    /// the latest submission, has carried is left out.
    pub fn unsent(&self, draft: &Draft, last_sent: Option<&Answer>, language: Language) -> Option<Unsent> {
        let screen = self.screen(language);
        let inputs = Inputs { draft, has_secret: &|_| false, matcher: None, words: language.words() };
        let sent_value =
            |id: &str| last_sent.and_then(|sent| sent.data.get(id).or_else(|| sent.fields.as_ref()?.get(id)));
        let mut values = Map::new();
        let is_entered = |field: &&Field| field.is_changed(draft) || field.other_text(draft).is_some();
        for field in screen.fields().into_iter().filter(|field| !field.is_built_in()).filter(is_entered) {
            let value = match field.read(inputs) {
                Reading { value: Value::Null, .. } => trimmed(field.shown(draft).text()).into(),
                Reading { value, .. } => value,
            };
            if sent_value(field.id()) != Some(&value) {
                values.insert(field.id().to_owned(), value);
            }
        }
        let mut unsent = Unsent {
            note: screen.with_remarks(draft.note.as_deref().and_then(trimmed), draft),
            attachments: draft.attachments.iter().map(|uploaded| uploaded.file.clone()).collect(),
            fields: Some(self.take_content_fields(&mut values)).filter(|fields| !fields.is_empty()),
            ..Unsent::default()
        };
        self.dialog_type().fill_unsent(draft, values, &mut unsent);
        (unsent != Unsent::default()).then_some(unsent)
    }

    /// The inputs that were added to a type stay out of its `data`, whose shape never changes.
    fn take_content_fields(&self, values: &mut Map<String, Value>) -> Map<String, Value> {
        let content = self.content_widgets();
        let fields = Widget::all(content.iter()).into_iter().filter_map(Widget::field);
        fields.filter_map(|field| values.shift_remove_entry(field.id())).collect()
    }
}
