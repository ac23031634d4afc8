//! `progress`: steps and a bar, which patches move along.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;
use super::action::{self, Action};
use crate::Real;
use crate::check::{Check, Ids};
use crate::node::{Node, ProgressBar, Step, Steps};
use crate::problem::Pointer;
use crate::screen::{Manner, Screen};
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 100), extend("x-unit" = "percent"))]
    percent: Option<Real>,
    /// In epoch milliseconds. The time since then is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    started_at: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    actions: Vec<Action>,
}

impl Kind for Progress {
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

    fn lower(&self, words: &Words) -> Screen {
        let mut nodes = Vec::new();
        if self.percent.is_some() || self.started_at.is_some() {
            nodes.push(Node::Progress(ProgressBar { percent: self.percent, since: self.started_at, label: None }));
        }
        if !self.steps.is_empty() {
            nodes.push(Node::Steps(Steps { steps: self.steps.clone() }));
        }
        Screen {
            title: words.title_progress.to_owned(),
            nodes,
            buttons: action::buttons(&self.actions, words),
            enter_presses: self.actions.is_empty(),
            ..Screen::default()
        }
    }
}
