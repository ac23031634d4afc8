//! `approval`: a gate before something risky.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Kind, label_or};
use crate::node::{Node, Pair, Pairs};
use crate::screen::{Button, Emblem, Manner, Screen, Sends, Severity, Variant};
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-unknown-keys" = "refuse"))]
pub struct Approval {
    /// Approving a `critical` one takes a second step.
    #[serde(default)]
    severity: Severity,
    /// Any JSON. It is shown whole.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    details: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    approve_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reject_text: Option<String>,
}

/// Any JSON as rows: one for each key of an object, else one with no key.
pub(super) fn evidence(details: &Value) -> Option<Node> {
    let row = |key: &str, value: &Value| {
        let value = match value {
            Value::String(text) if !text.is_empty() => text.clone(),
            other => format!("{other:#}"),
        };
        Pair { key: key.to_owned(), value }
    };
    let items: Vec<Pair> = match details {
        Value::Null => Vec::new(),
        Value::Object(fields) => fields.iter().map(|(key, value)| row(key, value)).collect(),
        other => vec![row("", other)],
    };
    (!items.is_empty()).then_some(Node::Evidence(Pairs { items }))
}

impl Kind for Approval {
    fn name(&self) -> &'static str {
        "approval"
    }

    fn manner(&self) -> Manner {
        Manner::Consent
    }

    fn lower(&self, words: &Words) -> Screen {
        let reject = Button::new("rejected", label_or(self.reject_text.as_ref(), words.reject), Variant::Outline);
        let approve = Button {
            variant: match self.severity {
                Severity::Low | Severity::Medium => Variant::Default,
                Severity::High | Severity::Critical => Variant::Destructive,
            },
            letter: Some('y'),
            deliberate: self.severity == Severity::Critical,
            ..Button::primary("approved", label_or(self.approve_text.as_ref(), words.approve))
        };
        Screen {
            title: words.title_approval.to_owned(),
            emblem: Some(Emblem::Risk(self.severity)),
            nodes: evidence(&self.details).into_iter().collect(),
            buttons: vec![Button { letter: Some('n'), sends: Sends::Anything, ..reject }, approve],
            ..Screen::default()
        }
    }
}
