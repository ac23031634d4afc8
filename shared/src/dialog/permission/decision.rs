//! What came of a permission request: the `data` of its answer.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::answer::Answer;
use crate::id::DialogId;

/// The ids of a prompt's buttons, and so the actions of its answer.
pub const ALLOW: &str = "allow";
pub const ALWAYS_ALLOW: &str = "always_allow";
pub const DENY: &str = "deny";

/// Who or what decided a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    Person,
    Rule,
    Mode,
}

/// `rules` are those that decided the call, or that the person saved.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Allow {
        by: Decider,
        /// The whole input, if the person changed it.
        input: Option<Map<String, Value>>,
        rules: Vec<String>,
    },
    Deny {
        by: Decider,
        /// For the model: why it was denied.
        message: Option<String>,
        rules: Vec<String>,
    },
}

/// A decision as callers get it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct DecisionJson {
    allowed: bool,
    decided_by: Decider,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
}

impl Decision {
    /// None for an answer that decides nothing, such as a timeout.
    pub fn of(answer: &Answer) -> Option<Self> {
        let DecisionJson { allowed, decided_by: by, input, message, rules } =
            DecisionJson::deserialize(&answer.data).ok()?;
        Some(if allowed { Self::Allow { by, input, rules } } else { Self::Deny { by, message, rules } })
    }

    /// The answer to a request that nobody was asked about.
    pub fn into_answer(self, id: &DialogId) -> Answer {
        let action = match self {
            Self::Allow { .. } => ALLOW,
            Self::Deny { .. } => DENY,
        };
        Answer::new(id, action, self.into_data())
    }

    pub(super) fn into_data(self) -> Value {
        json!(match self {
            Self::Allow { by, input, rules } =>
                DecisionJson { allowed: true, decided_by: by, input, message: None, rules },
            Self::Deny { by, message, rules } =>
                DecisionJson { allowed: false, decided_by: by, input: None, message, rules },
        })
    }
}
