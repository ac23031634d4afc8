//! What each type of dialog provides.

use serde_json::{Map, Value};

use crate::answer::{Answer, Unsent};
use crate::check::Check;
use crate::draft::Draft;
use crate::screen::{Button, Manner, Screen};
use crate::widget::Widget;
use crate::words::Words;

pub(super) trait DialogType {
    /// The request's `type`.
    fn name(&self) -> &'static str;

    fn manner(&self) -> Manner {
        Manner::Question
    }

    /// Whether the person may add a note and attachments.
    fn takes_note(&self) -> bool {
        true
    }

    fn check(&self, _check: &mut Check) {}

    /// Its default title, its buttons, and its widgets with the request's `content` among them. A width of 0 is
    /// worked out from the widgets.
    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen;

    /// Adds what is its own to an answer that has the button's id as its `action`, no `data`, and, if the button sends
    /// them, the fields of the request's `content` as its `fields`.
    fn fill_answer(&self, _submission: Submission<'_>, _answer: &mut Answer) {}

    /// As `fill_answer`, for an ending with no press. `values` are those of `Submission` that the person has changed.
    fn fill_unsent(&self, _draft: &Draft, values: Map<String, Value>, unsent: &mut Unsent) {
        unsent.data = (!values.is_empty()).then(|| values.into());
    }

    /// What the person answered, for the history.
    fn outcome_in_words(&self, button: &Button, _draft: &Draft, _words: &Words) -> String {
        button.label.clone()
    }
}

/// A press that has been found valid.
pub(super) struct Submission<'press> {
    pub(super) button: &'press Button,
    pub(super) draft: &'press Draft,
    /// The values of the caller's fields outside `content`, by id.
    pub(super) values: Map<String, Value>,
    pub(super) patch_file: Option<&'press str>,
}

/// A caller's own wording for a built-in button, unless it is blank.
pub(super) fn label_or<'text>(given: Option<&'text String>, built_in: &'text str) -> &'text str {
    given.map(String::as_str).filter(|label| !label.trim().is_empty()).unwrap_or(built_in)
}
