//! `wait`: the person does something elsewhere, and says when it is done.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog_type::{DialogType, label_or};
use crate::screen::{Button, Emblem, Screen};
use crate::widget::Widget;
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    /// The label of the main button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirm_text: Option<String>,
    /// The label of the button that cancels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cancel_text: Option<String>,
}

impl DialogType for Wait {
    fn name(&self) -> &'static str {
        "wait"
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        Screen {
            title: words.title_wait.to_owned(),
            emblem: Some(Emblem::Waiting),
            widgets: content,
            buttons: vec![
                Button::cancel(label_or(self.cancel_text.as_ref(), words.cancel)),
                Button::primary("confirmed", label_or(self.confirm_text.as_ref(), words.done)),
            ],
            enter_presses: true,
            ..Screen::default()
        }
    }
}
