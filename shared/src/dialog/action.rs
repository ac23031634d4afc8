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
    id: String,
    #[schemars(length(min = 1))]
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<Variant>,
    /// The answer holds the fields.
    #[serde(default = "yes")]
    submit: bool,
    /// The button works only when every field is valid.
    #[serde(default)]
    require_valid: bool,
    #[serde(default = "yes")]
    close_on_submit: bool,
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
    let mut filled = actions.iter().any(|action| action.variant == Some(Variant::Default));
    let lower = |(index, action): (usize, &Action)| {
        let variant = action.variant.unwrap_or(if filled { Variant::Outline } else { Variant::Default });
        filled |= matches!(variant, Variant::Default | Variant::Destructive);
        let sends = match (action.submit, action.require_valid) {
            (false, _) => Sends::Nothing,
            (true, false) => Sends::Anything,
            (true, true) => Sends::Valid,
        };
        let button = Button::new(&action.id, &action.label, variant);
        Button { sends, closes: action.close_on_submit, primary: index == 0, ..button }
    };
    actions.iter().enumerate().map(lower).collect()
}
