//! `form`: a list of fields, or pages of them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog_type::{DialogType, Submission, label_or};
use crate::answer::Answer;
use crate::check::Check;
use crate::draft::Draft;
use crate::node::{Checkbox, DateInput, FileInput, MultiSelect, Node, NumberInput, SecretInput, Select, TextInput};
use crate::problem::Pointer;
use crate::screen::{Button, Screen};
use crate::widget::{Layout, LayoutStyle, Widget};
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FormField>,
    /// In place of `fields`: they come a page at a time, with Back and Next, and one answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<Page>,
    /// The label of the main button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submit_text: Option<String>,
    /// The label of the button that cancels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cancel_text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Page {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[schemars(length(min = 1))]
    pub fields: Vec<FormField>,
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
        let root = Pointer::root();
        match (self.fields.is_empty(), self.pages.is_empty()) {
            (true, true) => check.refuse(&root.key("fields"), "must hold at least one field; or give \"pages\""),
            (false, false) => check.refuse(&root.key("fields"), "cannot go with \"pages\"; move these to a page"),
            _ => {}
        }
        let check_fields = |check: &mut Check, fields: &[FormField], owner: &Pointer| {
            check.each(fields, &owner.key("fields"), |check, field, at| field.node().check(check, at, 1));
        };
        check_fields(check, &self.fields, &root);
        check.each(&self.pages, &root.key("pages"), |check, page, at| check_fields(check, &page.fields, at));
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let widgets = |fields: &[FormField]| Vec::from_iter(fields.iter().map(|field| Widget::from(field.node())));
        let pages = self.pages.iter().enumerate().map(|(index, page)| {
            Widget::Layout(Layout {
                style: LayoutStyle::Page { index, title: page.title.clone() },
                children: widgets(&page.fields),
            })
        });
        Screen {
            title: words.title_form.to_owned(),
            widgets: content.into_iter().chain(widgets(&self.fields)).chain(pages).collect(),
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
