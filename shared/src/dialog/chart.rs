//! `chart`: one chart.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;
use super::action::{self, Action};
use crate::check::Check;
use crate::node::{Chart, Node};
use crate::problem::Pointer;
use crate::screen::Screen;
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChartDialog {
    #[serde(flatten)]
    chart: Box<Chart>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    actions: Vec<Action>,
}

impl Kind for ChartDialog {
    fn name(&self) -> &'static str {
        "chart"
    }

    fn check(&self, check: &mut Check) {
        self.chart.check(check, &Pointer::root());
        action::check(&self.actions, check);
    }

    fn lower(&self, words: &Words) -> Screen {
        Screen {
            title: words.title_chart.to_owned(),
            nodes: vec![Node::Chart(self.chart.clone())],
            buttons: action::buttons(&self.actions, words),
            enter_presses: self.actions.is_empty(),
            ..Screen::default()
        }
    }
}
