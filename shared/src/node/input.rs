//! Nodes that hold a value.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::intake::one_of;
use crate::limits;
use crate::problem::{Pointer, quote};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TextInput {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NumberInput {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<serde_json::Number>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Select {
    pub id: String,
    pub label: String,
    #[schemars(length(min = 1, max = limits::NODES))]
    pub options: Vec<String>,
    #[serde(default)]
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    /// One of `options`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

impl Select {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        let mut seen = HashSet::new();
        for (index, option) in self.options.iter().enumerate() {
            let at = at.key("options").index(index);
            if option.is_empty() {
                check.refuse(&at, "must not be empty; a select that is not required can be left empty as it is");
            } else if !seen.insert(option) {
                check.refuse(&at, format!("{} is listed twice; remove one", quote(option)));
            }
        }
        if let Some(default) = self.default.as_ref().filter(|default| !default.is_empty() && !seen.contains(default))
            && !seen.is_empty()
        {
            let options: Vec<&str> = self.options.iter().map(String::as_str).collect();
            check.refuse(
                &at.key("default"),
                format!("{} is not an option; {}", quote(default), one_of(default, &options)),
            );
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Checkbox {
    pub id: String,
    pub label: String,
    /// It must be ticked.
    #[serde(default)]
    pub required: bool,
    #[serde(default)]
    pub default: bool,
}

/// An option of a `confirm`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "GivenChoice")]
pub struct Choice {
    pub id: String,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// A string is its own id and label, and either of those stands in for the other.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum GivenChoice {
    Plain(String),
    Full { id: Option<String>, label: Option<String>, description: Option<String> },
}

impl From<GivenChoice> for Choice {
    fn from(given: GivenChoice) -> Self {
        match given {
            GivenChoice::Plain(text) => Self { id: text.clone(), label: text, description: None },
            GivenChoice::Full { id, label, description } => {
                let id = id.or_else(|| label.clone()).unwrap_or_default();
                Self { label: label.unwrap_or_else(|| id.clone()), id, description }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub id: String,
    pub options: Vec<Choice>,
    pub multiple: bool,
    /// The text field that may answer in place of an option.
    pub other: Option<String>,
}
