//! `chart`: one chart.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action::{self, Action};
use super::dialog_type::DialogType;
use crate::check::Check;
use crate::node::Chart;
use crate::problem::Pointer;
use crate::screen::Screen;
use crate::widget::Widget;
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChartDialog {
    #[serde(flatten)]
    pub chart: Box<Chart>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

impl DialogType for ChartDialog {
    fn name(&self) -> &'static str {
        "chart"
    }

    fn check(&self, check: &mut Check) {
        self.chart.check(check, &Pointer::root());
        action::check(&self.actions, check);
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        Screen {
            title: words.title_chart.to_owned(),
            widgets: [Widget::Chart(self.chart.clone())].into_iter().chain(content).collect(),
            buttons: action::buttons(&self.actions, words),
            enter_presses: self.actions.is_empty(),
            ..Screen::default()
        }
    }
}
