//! `confirm`: choose among options.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Kind;
use crate::check::{Check, Ids};
use crate::node::{Choice, Choices, Node};
use crate::problem::Pointer;
use crate::screen::{Button, Screen};
use crate::words::Words;

/// The field that holds what is picked. No caller's id starts with `__`.
const PICKED: &str = "__picked";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Confirm {
    #[schemars(length(min = 1))]
    options: Vec<Choice>,
    #[serde(default)]
    allow_multiple: bool,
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
        let choices = Choices { id: PICKED.to_owned(), options: self.options.clone(), multiple: self.allow_multiple };
        Screen {
            title: words.title_confirm.to_owned(),
            nodes: vec![Node::Choices(choices)],
            buttons: vec![Button::cancel(words.cancel), Button::primary("confirm", words.confirm)],
            enter_presses: true,
            ..Screen::default()
        }
    }

    fn shape(&self, _button: &Button, fields: Option<Map<String, Value>>) -> (String, Value) {
        let picked = fields.and_then(|mut fields| fields.remove(PICKED)).unwrap_or_default();
        let action = match picked.as_array().map(Vec::as_slice) {
            Some([Value::String(only)]) => only.clone(),
            _ => "selected".to_owned(),
        };
        (action, if self.allow_multiple { picked } else { Value::Null })
    }
}
