//! The options of a `confirm` or of a field.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::check::Check;
use crate::problem::{Pointer, quote};
use crate::suggest::one_of;

/// An option of a `confirm` or of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "GivenChoice")]
pub struct Choice {
    pub id: String,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub recommended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
}

/// A string is its own id and label, and either of those stands in for the other.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum GivenChoice {
    Plain(String),
    Full {
        id: Option<String>,
        label: Option<String>,
        /// A line below its label.
        description: Option<String>,
        /// It is marked, and picked to start with.
        recommended: Option<bool>,
        /// Markdown, shown beside the list.
        preview: Option<String>,
    },
}

impl Choice {
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Self {
        Self { id: id.into(), label: label.into(), description: None, recommended: false, preview: None }
    }
}

impl From<GivenChoice> for Choice {
    fn from(given: GivenChoice) -> Self {
        match given {
            GivenChoice::Plain(text) => Self::new(text.clone(), text),
            GivenChoice::Full { id, label, description, recommended, preview } => {
                let id = id.or_else(|| label.clone()).unwrap_or_default();
                Self {
                    label: label.unwrap_or_else(|| id.clone()),
                    id,
                    description,
                    recommended: recommended == Some(true),
                    preview,
                }
            }
        }
    }
}

/// An option that is its own label is written back as a plain string.
pub(super) fn as_given<S: Serializer>(options: &[Choice], serializer: S) -> Result<S::Ok, S::Error> {
    let is_plain = |option: &Choice| *option == Choice::new(&option.id, &option.id);
    if options.iter().all(is_plain) {
        serializer.collect_seq(options.iter().map(|option| &option.id))
    } else {
        options.serialize(serializer)
    }
}

pub(super) fn check_options(options: &[Choice], defaults: &[String], check: &mut Check, at: &Pointer) {
    let mut seen = HashSet::new();
    for (index, option) in options.iter().enumerate() {
        let at = at.key("options").index(index);
        if option.id.is_empty() {
            check.refuse(&at, "must not be empty; a field that is not required can be left empty as it is");
        } else if !seen.insert(&option.id) {
            check.refuse(&at, format!("{} is listed twice; remove one", quote(&option.id)));
        }
    }
    for default in defaults.iter().filter(|default| !default.is_empty() && !seen.is_empty() && !seen.contains(default))
    {
        check.refuse(&at.key("default"), not_an_option(default, options));
    }
}

pub(crate) fn check_recommended(options: &[Choice], recommended: Option<&str>, check: &mut Check, at: &Pointer) {
    if let Some(unknown) = recommended.filter(|id| !options.iter().any(|option| option.id == *id)) {
        check.refuse(&at.key("recommended"), not_an_option(unknown, options));
    }
}

pub(crate) fn not_an_option(given: &str, options: &[Choice]) -> String {
    let ids: Vec<&str> = options.iter().map(|option| option.id.as_str()).collect();
    format!("{} is not an option; {}", quote(given), one_of(given, &ids))
}
