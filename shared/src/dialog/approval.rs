//! `approval`: a gate before something risky.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dialog_type::{DialogType, label_or};
use crate::draft::Draft;
use crate::node::{Pair, Pairs};
use crate::screen::{Button, Emblem, Manner, Screen, Severity, Variant};
use crate::widget::Widget;
use crate::words::Words;

pub const APPROVED: &str = "approved";
pub const REJECTED: &str = "rejected";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-unknown-keys" = "refuse"))]
pub struct Approval {
    /// Approving a `critical` one takes a second step.
    #[serde(default)]
    pub severity: Severity,
    /// Any JSON. It is shown whole.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub details: Value,
    /// The label of the button that says yes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approve_text: Option<String>,
    /// The label of the button that says no.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reject_text: Option<String>,
}

/// Any JSON as rows: one for each key of an object, else one with no key.
pub(super) fn evidence(details: &Value) -> Option<Widget> {
    let row = |key: &str, value: &Value| {
        let value = match value {
            // With no quotes, these would pass for what they are not.
            Value::String(text) if !["", "null", "true", "false"].contains(&text.as_str()) => text.clone(),
            other => format!("{other:#}"),
        };
        Pair { key: key.to_owned(), value }
    };
    let items: Vec<Pair> = match details {
        Value::Null => Vec::new(),
        Value::Object(fields) => fields.iter().map(|(key, value)| row(key, value)).collect(),
        other => vec![row("", other)],
    };
    (!items.is_empty()).then_some(Widget::Evidence(Pairs { items }))
}

impl DialogType for Approval {
    fn name(&self) -> &'static str {
        "approval"
    }

    fn manner(&self) -> Manner {
        Manner::Consent
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let reject = Button::refusal(REJECTED, label_or(self.reject_text.as_ref(), words.reject));
        let approve = Button {
            variant: match self.severity {
                Severity::Low | Severity::Medium => Variant::Default,
                Severity::High | Severity::Critical => Variant::Destructive,
            },
            deliberate: self.severity == Severity::Critical,
            ..Button::consent(APPROVED, label_or(self.approve_text.as_ref(), words.approve))
        };
        Screen {
            title: words.title_approval.to_owned(),
            emblem: Some(Emblem::Risk(self.severity)),
            widgets: evidence(&self.details).into_iter().chain(content).collect(),
            buttons: vec![reject, approve],
            ..Screen::default()
        }
    }

    fn outcome_in_words(&self, button: &Button, _draft: &Draft, words: &Words) -> String {
        if button.id == APPROVED { words.was_approved } else { words.was_rejected }.to_owned()
    }
}
