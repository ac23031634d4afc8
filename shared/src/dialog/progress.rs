//! `progress`: steps and a bar, which patches move along.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action::{self, Action};
use super::dialog_type::DialogType;
use crate::check::{Check, Ids};
use crate::node::Step;
use crate::problem::Pointer;
use crate::real::Real;
use crate::screen::{Manner, Screen, Variant};
use crate::widget::{self, Widget};
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 100), extend("x-unit" = "percent"))]
    pub percent: Option<Real>,
    /// In epoch milliseconds. The time since then is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

impl DialogType for Progress {
    fn name(&self) -> &'static str {
        "progress"
    }

    fn manner(&self) -> Manner {
        Manner::Status
    }

    fn check(&self, check: &mut Check) {
        check.each(&self.steps, &Pointer::root().key("steps"), |check, step, at| {
            if let Some(id) = &step.id {
                check.id(Ids::Steps, id, at);
            }
        });
        action::check(&self.actions, check);
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let mut widgets = Vec::new();
        // With nothing else to show, the bar says that the work is of unknown length.
        let is_bare = self.steps.is_empty() && content.is_empty();
        if self.percent.is_some() || self.started_at.is_some() || is_bare {
            let bar = widget::Progress { percent: self.percent, since: self.started_at, label: None };
            widgets.push(Widget::Progress(bar));
        }
        if !self.steps.is_empty() {
            widgets.push(Widget::Steps(self.steps.clone()));
        }
        widgets.extend(content);
        let mut buttons = action::buttons(&self.actions, words);
        for button in buttons.iter_mut().filter(|button| button.stops_work()) {
            // Ctrl+Enter is for sending a message.
            button.primary = false;
            if button.variant == Variant::Default {
                button.variant = Variant::Destructive;
            }
        }
        Screen {
            title: words.title_progress.to_owned(),
            widgets,
            buttons,
            enter_presses: self.actions.is_empty(),
            ..Screen::default()
        }
    }
}
