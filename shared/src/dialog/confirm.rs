//! `confirm`: choose among options.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Kind;
use crate::answer::Answer;
use crate::check::{Check, Ids};
use crate::field::Entries;
use crate::node::{Choice, Choices, Node, TextInput, not_an_option};
use crate::problem::Pointer;
use crate::screen::{Button, Screen};
use crate::words::Words;

/// The field that holds what is picked. No caller's id starts with `__`.
const PICKED: &str = "__picked";
const OTHER: &str = "__other";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Confirm {
    #[schemars(length(min = 1))]
    options: Vec<Choice>,
    #[serde(default)]
    allow_multiple: bool,
    /// The person may write an answer of their own, which comes back as `other`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    allow_other: bool,
    /// The id of the option that you recommend. It is marked, and picked to start with.
    #[serde(skip_serializing_if = "Option::is_none")]
    recommended: Option<String>,
}

impl Kind for Confirm {
    fn name(&self) -> &'static str {
        "confirm"
    }

    fn content_goes_first(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Check) {
        let list = Pointer::root().key("options");
        check.each(&self.options, &list, |check, option, at| check.id(Ids::Actions, &option.id, at));
        if let Some(unknown) =
            self.recommended.as_ref().filter(|id| !self.options.iter().any(|option| option.id == **id))
        {
            check.refuse(&Pointer::root().key("recommended"), not_an_option(unknown, &self.options));
        }
    }

    fn lower(&self, words: &Words) -> Screen {
        let other = self.allow_other.then(|| OTHER.to_owned());
        let marked = |option: &Choice| Choice {
            recommended: option.recommended || self.recommended.as_ref() == Some(&option.id),
            ..option.clone()
        };
        let choices = Choices {
            id: PICKED.to_owned(),
            options: self.options.iter().map(marked).collect(),
            multiple: self.allow_multiple,
            other: other.clone(),
        };
        let placeholder = Some(words.other_hint.to_owned());
        let other = other.map(|id| Node::Input(TextInput { placeholder, ..TextInput::new(&id, words.other) }));
        Screen {
            title: words.title_confirm.to_owned(),
            nodes: [Node::Choices(choices)].into_iter().chain(other).collect(),
            buttons: vec![Button::cancel(words.cancel), Button::primary("confirm", words.confirm)],
            enter_presses: true,
            ..Screen::default()
        }
    }

    fn shape(&self, _button: &Button, fields: Option<Map<String, Value>>) -> (String, Value) {
        let picked = fields.and_then(|mut fields| fields.remove(PICKED)).unwrap_or_default();
        let action = match picked.as_array().map(Vec::as_slice) {
            Some([Value::String(only)]) => only.clone(),
            Some([]) => "other".to_owned(),
            _ => "selected".to_owned(),
        };
        (action, if self.allow_multiple { picked } else { Value::Null })
    }

    fn complete(&self, answer: &mut Answer, entries: &Entries) {
        let counts = self.allow_multiple || answer.action == "other";
        let written = entries.get(OTHER).and_then(Value::as_str).map(str::trim);
        answer.other = written.filter(|text| self.allow_other && counts && !text.is_empty()).map(str::to_owned);
    }
}
