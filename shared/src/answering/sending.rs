//! All that is said is sent: what each button carries of a draft, and what it leaves behind.

use crate::draft::{Draft, Secrets, trimmed};
use crate::reveal::one_line;
use crate::screen::{Button, Manner, Screen, Sends};
use crate::widget::Field;
use crate::words::{Words, fill};

const LIST_CHARACTERS: usize = 80;

/// What the screen must say before a press: these buttons do not send these fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftBehind {
    pub buttons: Vec<String>,
    pub fields: Vec<String>,
}

impl LeftBehind {
    pub fn in_words(&self, words: &Words) -> String {
        let list = |names: &[String]| one_line(&names.join(", "), LIST_CHARACTERS);
        format!("{} {}", fill(words.left_behind, list(&self.buttons)), list(&self.fields))
    }
}

impl Screen {
    /// Whether `write` has somewhere to put text.
    pub fn takes_text(&self) -> bool {
        self.takes_note || self.field(Field::FEEDBACK_ID).is_some()
    }

    /// Whether its caller is at work, and can be sent the note meanwhile.
    pub fn takes_messages(&self) -> bool {
        self.takes_note && self.manner == Manner::Status
    }

    /// Adds text to the end of the note, or in a permission prompt, of the feedback.
    pub fn write(&self, text: &str, draft: &mut Draft) {
        if self.takes_note {
            draft.note.get_or_insert_default().push_str(text);
        } else if self.takes_text() {
            // It has one line.
            draft.feedback.push_str(&text.replace(['\r', '\n'], " "));
        }
    }

    /// Moves into the note what was typed into fields that `next` no longer has, or has as another kind. Returns
    /// whether there was any.
    pub fn keep_words_of_removed_fields(&self, next: &Self, draft: &mut Draft) -> bool {
        let words = self.language.words();
        let is_removed =
            |field: &&Field| next.field(field.id()).is_none_or(|kept| kept.shown(draft) != field.shown(draft));
        let removed: Vec<&Field> =
            self.fields().into_iter().filter(|field| field.was_typed_in(draft)).filter(is_removed).collect();
        for field in &removed {
            let start = if draft.note.as_deref().is_none_or(str::is_empty) { "" } else { "\n" };
            next.write(&format!("{start}{}: {}", field.name(words), field.in_words(draft, words)), draft);
            field.reset(draft);
        }
        !removed.is_empty()
    }

    /// Whether the person has said something in their own words, which may be an objection. What a field requires is
    /// part of the answer.
    pub fn has_note(&self, draft: &Draft) -> bool {
        let is_remark = |field: &&Field| match field {
            Field::Text(input) | Field::Textarea(input) | Field::Feedback(input) => !input.required,
            _ => false,
        };
        draft.has_note()
            || draft.has_comments()
            || self.fields().into_iter().filter(is_remark).any(|field| field.was_typed_in(draft))
    }

    /// Y and Enter, as at a shell's prompt, leave a "y" in the note. Whoever then gives the answer of that letter has
    /// not meant it as a remark. None if the note is anything else.
    pub(crate) fn without_first_try(&self, letter: char, draft: &Draft) -> Option<Draft> {
        let note = if self.takes_note { draft.note.as_deref()? } else { &draft.feedback };
        if note.is_empty() || !note.chars().all(|typed| typed.eq_ignore_ascii_case(&letter)) {
            return None;
        }
        let mut cleared = draft.clone();
        cleared.clear_note();
        Some(cleared)
    }

    /// `note`, after what the person wrote beside those of the caller's fields in which they then picked an option.
    pub(crate) fn with_remarks(&self, note: Option<String>, draft: &Draft) -> Option<String> {
        let mut paragraphs = Vec::new();
        for field in self.fields().into_iter().filter(|field| field.is_remark(draft)) {
            if let Field::Other { owner: Some(owner), .. } = field
                && let Some(owner) = self.field(owner)
            {
                paragraphs.push(format!("{}: {}", owner.caption().label, field.shown(draft).text().trim()));
            }
        }
        paragraphs.extend(note);
        trimmed(&paragraphs.join("\n\n"))
    }

    /// Whether a cancel, which carries only the note, would lose something that took the person some effort.
    pub fn was_typed_in(&self, draft: &Draft, secrets: &Secrets) -> bool {
        draft.has_comments() || self.fields().iter().any(|field| field.was_typed_in(draft) || secrets.has(field.id()))
    }

    /// Whether the person has entered more than a pick, which is soon made again.
    pub fn has_entries(&self, draft: &Draft) -> bool {
        let is_entered = |field: &&Field| !matches!(field, Field::Choices(_)) && field.is_changed(draft);
        self.has_note(draft) || !draft.unticked.is_empty() || self.fields().iter().any(is_entered)
    }

    pub fn has_secret_field(&self) -> bool {
        self.fields().iter().any(|field| matches!(field, Field::Secret(_)))
    }

    /// Whether this button sends this field. Whoever refuses their consent may give their reasons, but no secret.
    pub fn sends(&self, button: &Button, field: &Field) -> bool {
        let is_refusal = self.manner == Manner::Consent && !button.consents;
        button.sends != Sends::Nothing
            && !button.omits.iter().any(|id| id == field.id())
            && !(is_refusal && matches!(field, Field::Secret(_)))
    }

    /// The part of `draft` that this button sends, which is all that the history may show as sent.
    pub fn sent_by(&self, button: &Button, draft: &Draft) -> Draft {
        let mut sent = draft.clone();
        let hidden = self.hidden_fields(draft);
        for field in self.fields().into_iter().filter(|field| !self.sends(button, field) || hidden.contains(field.id()))
        {
            field.reset(&mut sent);
        }
        sent
    }

    /// What the person has entered that some of the buttons do not send. Cancel asks first, and is not among them.
    pub fn left_behind(&self, draft: &Draft, secrets: &Secrets) -> Vec<LeftBehind> {
        let mut entered = self.fields();
        entered.retain(|field| field.is_changed(draft) || secrets.has(field.id()));
        let hidden = self.hidden_fields(draft);
        let mut all: Vec<LeftBehind> = Vec::new();
        for button in self.buttons.iter().filter(|button| !button.cancels() && button.closes) {
            let Some(label) = self.label_of(button, draft) else { continue };
            let is_hidden_text = |field: &Field| hidden.contains(field.id()) && field.was_typed_in(draft);
            let unsent = entered.iter().filter(|field| !self.sends(button, field) || is_hidden_text(field));
            let fields: Vec<String> = unsent.map(|field| field.name(self.language.words()).to_owned()).collect();
            match all.iter_mut().find(|other| other.fields == fields) {
                Some(same) => same.buttons.push(label),
                None if fields.is_empty() => {}
                None => all.push(LeftBehind { buttons: vec![label], fields }),
            }
        }
        all
    }

    /// All that the person has entered, as plain text for them to copy. It holds no secret.
    pub fn in_words(&self, draft: &Draft) -> String {
        let words = self.language.words();
        let mut paragraphs = Vec::new();
        for field in self.fields().into_iter().filter(|field| field.is_changed(draft)) {
            paragraphs.push(format!("{}: {}", field.name(words), field.in_words(draft, words)));
        }
        for comment in draft.comments.iter().map(|written| &written.comment) {
            let place = comment.place();
            paragraphs.extend(trimmed(&comment.text).map(|text| format!("{place}: {text}")));
            paragraphs.extend(comment.suggestion.iter().map(|text| format!("{place}: {}\n{text}", words.suggestion)));
        }
        paragraphs.extend(draft.note.as_deref().and_then(trimmed));
        paragraphs.extend(draft.attachments.iter().map(|uploaded| uploaded.file.path.clone()));
        paragraphs.join("\n\n")
    }
}
