//! A caller's own buttons.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Ids};
use crate::problem::Pointer;
use crate::screen::{Button, Sends, Variant};
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    /// Returned as the answer's `action`.
    pub id: String,
    #[schemars(length(min = 1))]
    pub label: String,
    /// How it looks. By default the first is filled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
    /// The answer holds the fields.
    #[serde(default = "yes")]
    pub submit: bool,
    /// The button works only when every field is valid.
    #[serde(default)]
    pub require_valid: bool,
    /// If false, the caller gets a submission and the dialog stays open.
    #[serde(default = "yes")]
    pub close_on_submit: bool,
}

impl Action {
    pub fn new(id: &str, label: &str, variant: Variant) -> Self {
        Self {
            id: id.to_owned(),
            label: label.to_owned(),
            variant: Some(variant),
            submit: true,
            require_valid: false,
            close_on_submit: true,
        }
    }
}

fn yes() -> bool {
    true
}

pub(super) fn check(actions: &[Action], check: &mut Check) {
    check.each(actions, &Pointer::root().key("actions"), |check, action, at| check.id(Ids::Actions, &action.id, at));
}

/// The buttons for `actions`: one `ok` if there are none. The first is the primary one.
pub(super) fn buttons(actions: &[Action], words: &Words) -> Vec<Button> {
    if actions.is_empty() {
        return vec![Button { sends: Sends::Anything, ..Button::primary("ok", words.ok) }];
    }
    // One filled button stands out and several do not, so an unstyled one is filled only if no other is.
    let mut has_filled = actions.iter().any(|action| action.variant == Some(Variant::Default));
    let mut buttons = Vec::new();
    for action in actions {
        let variant = action.variant.unwrap_or(if has_filled { Variant::Outline } else { Variant::Default });
        has_filled |= matches!(variant, Variant::Default | Variant::Destructive);
        let sends = match (action.submit, action.require_valid) {
            (false, _) => Sends::Nothing,
            (true, false) => Sends::Anything,
            (true, true) => Sends::Valid,
        };
        let button = Button::new(&action.id, &action.label, variant);
        buttons.push(Button { sends, closes: action.close_on_submit, primary: buttons.is_empty(), ..button });
    }
    buttons
}
