//! `wait`: the person does something elsewhere, and says when it is done.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Kind, label_or};
use crate::screen::{Button, Emblem, Screen};
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    #[serde(skip_serializing_if = "Option::is_none")]
    confirm_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cancel_text: Option<String>,
}

impl Kind for Wait {
    fn name(&self) -> &'static str {
        "wait"
    }

    fn lower(&self, words: &Words) -> Screen {
        Screen {
            title: words.title_wait.to_owned(),
            emblem: Some(Emblem::Waiting),
            buttons: vec![
                Button::cancel(label_or(self.cancel_text.as_ref(), words.cancel)),
                Button::primary("confirmed", label_or(self.confirm_text.as_ref(), words.done)),
            ],
            enter_presses: true,
            ..Screen::default()
        }
    }
}
