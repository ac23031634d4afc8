//! `custom`: a free layout of nodes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::action::{self, Action};
use super::dialog_type::{DialogType, Submission};
use crate::answer::{Answer, Unsent};
use crate::check::Check;
use crate::draft::Draft;
use crate::screen::{self, Screen};
use crate::widget::Widget;
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-unknown-keys" = "refuse", "required" = ["content"]))]
pub struct Custom {
    /// With none, there is one `ok` button that submits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    /// Accepted and kept. There is one version so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Version>")]
    pub schema_version: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Meta>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes `schemaVersion`")]
enum Version {
    Text(String),
    Number(f64),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_width: Option<MaxWidth>,
    /// With either value the body scrolls when it must, and the buttons stay in view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scroll: Option<Scroll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MaxWidth {
    Sm,
    Md,
    Lg,
    Xl,
    #[serde(rename = "2xl")]
    Xxl,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scroll {
    Auto,
    Content,
}

impl DialogType for Custom {
    fn name(&self) -> &'static str {
        "custom"
    }

    fn check(&self, check: &mut Check) {
        action::check(&self.actions, check);
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let width = self.meta.as_ref().and_then(|meta| meta.max_width).map_or(0, |width| match width {
            MaxWidth::Sm => 400,
            MaxWidth::Md => screen::NARROW,
            MaxWidth::Lg => 620,
            MaxWidth::Xl => screen::WIDE,
            MaxWidth::Xxl => 920,
        });
        Screen {
            title: words.title_custom.to_owned(),
            widgets: content,
            buttons: action::buttons(&self.actions, words),
            width,
            enter_presses: self.actions.is_empty(),
            ..Screen::default()
        }
    }

    /// Its fields are its `content`, so here they are the `data`.
    fn fill_answer(&self, _submission: Submission<'_>, answer: &mut Answer) {
        answer.data = answer.fields.take().into();
    }

    fn fill_unsent(&self, _draft: &Draft, _values: Map<String, Value>, unsent: &mut Unsent) {
        unsent.data = unsent.fields.take().map(Value::from);
    }
}
