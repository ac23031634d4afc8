//! `confirm`: choose among options.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Kind;
use crate::check::{Check, Ids};
use crate::node::{Choice, Choices, Node, TextInput};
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
}

impl Kind for Confirm {
    fn name(&self) -> &'static str {
        "confirm"
    }

    fn check(&self, check: &mut Check) {
        let list = Pointer::root().key("options");
        check.each(&self.options, &list, |check, option, at| check.id(Ids::Actions, &option.id, at));
    }

    fn lower(&self, words: &Words) -> Screen {
        let other = self.allow_other.then(|| OTHER.to_owned());
        let choices = Choices {
            id: PICKED.to_owned(),
            options: self.options.clone(),
            multiple: self.allow_multiple,
            other: other.clone(),
        };
        let placeholder = Some(words.other_hint.to_owned());
        let other = other.map(|id| {
            Node::Input(TextInput { id, label: words.other.to_owned(), required: false, placeholder, default: None })
        });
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

    fn other(&self, fields: &Map<String, Value>) -> Option<String> {
        let counts = self.allow_multiple || fields.get(PICKED)?[0].is_null();
        Some(fields.get(OTHER)?.as_str()?.trim().to_owned()).filter(|text| counts && !text.is_empty())
    }
}
