//! `form`: a list of fields.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog_type::{DialogType, Submission, label_or};
use crate::answer::Answer;
use crate::check::Check;
use crate::draft::Draft;
use crate::node::{Checkbox, DateInput, FileInput, MultiSelect, Node, NumberInput, SecretInput, Select, TextInput};
use crate::problem::Pointer;
use crate::screen::{Button, Screen};
use crate::widget::Widget;
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    #[schemars(length(min = 1))]
    pub fields: Vec<FormField>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submit_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cancel_text: Option<String>,
}

/// With no `type`, a field is text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[schemars(extend("x-default-tag" = "text"))]
pub enum FormField {
    Text(TextInput),
    Textarea(TextInput),
    Number(NumberInput),
    Select(Select),
    Checkbox(Checkbox),
    Slider(NumberInput),
    Date(DateInput),
    Radio(Select),
    MultiSelect(MultiSelect),
    File(FileInput),
    Secret(SecretInput),
}

impl FormField {
    fn node(&self) -> Node {
        match self.clone() {
            Self::Text(input) => Node::Input(input),
            Self::Textarea(input) => Node::Textarea(input),
            Self::Number(input) => Node::Number(input),
            Self::Select(select) => Node::Select(select),
            Self::Checkbox(checkbox) => Node::Checkbox(checkbox),
            Self::Slider(input) => Node::Slider(input),
            Self::Date(input) => Node::Date(input),
            Self::Radio(select) => Node::Radio(select),
            Self::MultiSelect(select) => Node::MultiSelect(select),
            Self::File(input) => Node::File(input),
            Self::Secret(input) => Node::Secret(input),
        }
    }
}

impl DialogType for Form {
    fn name(&self) -> &'static str {
        "form"
    }

    fn check(&self, check: &mut Check) {
        check.each(&self.fields, &Pointer::root().key("fields"), |check, field, at| field.node().check(check, at, 1));
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        Screen {
            title: words.title_form.to_owned(),
            widgets: content.into_iter().chain(self.fields.iter().map(|field| field.node().into())).collect(),
            buttons: vec![
                Button::cancel(label_or(self.cancel_text.as_ref(), words.cancel)),
                Button::primary("submitted", label_or(self.submit_text.as_ref(), words.submit)),
            ],
            enter_presses: true,
            ..Screen::default()
        }
    }

    fn fill_answer(&self, submission: Submission<'_>, answer: &mut Answer) {
        answer.data = submission.values.into();
    }

    fn outcome_in_words(&self, _button: &Button, _draft: &Draft, words: &Words) -> String {
        words.was_submitted.to_owned()
    }
}
