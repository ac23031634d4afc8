//! Nodes that hold a value.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::check::Check;
use crate::field::{Field, is_date, matches_whole};
use crate::intake::one_of;
use crate::problem::{Pointer, quote};
use crate::words::Language;
use crate::{Real, limits};

/// Declares an input, with the properties that every one has.
macro_rules! input {
    ($(#[$about:meta])* $name:ident { $($own:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        pub struct $name {
            pub id: String,
            pub label: String,
            #[serde(default)]
            pub required: bool,
            /// A line of advice under the field.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub help: Option<String>,
            $($own)*
        }
    };
}

input!(TextInput {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// A regular expression that the whole text must match, unless it is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
});

input!(
    /// A slider's bounds default to 0 and 100, and its step to 1.
    NumberInput {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<Real>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Real>,
    /// The value must be a whole number of these from `min`, or from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<Real>,
});

input!(
    /// Its dates are written `2026-01-31`.
    DateInput {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<String>,
});

input!(Select {
    #[schemars(length(min = 1, max = limits::NODES))]
    #[serde(serialize_with = "as_given")]
    pub options: Vec<Choice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    /// The id of one of `options`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
});

input!(MultiSelect {
    #[schemars(length(min = 1, max = limits::NODES))]
    #[serde(serialize_with = "as_given")]
    pub options: Vec<Choice>,
    /// The ids of some of `options`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub default: Vec<String>,
});

input!(
    /// If it is required, it must be ticked.
    Checkbox {
    #[serde(default)]
    pub default: bool,
});

input!(
    /// Its value is the path of a copy of the file, or with `multiple` a list of such paths.
    FileInput {
    #[serde(default)]
    pub multiple: bool,
    /// What the file chooser offers, such as `image/*,.pdf`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
});

input!(
    /// Its value is `{"file":"<path>"}`: a private file that holds what was typed, and expires.
    SecretInput {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
});

/// An option that is its own label is written back as a plain string.
fn as_given<S: Serializer>(options: &[Choice], serializer: S) -> Result<S::Ok, S::Error> {
    let is_plain = |option: &Choice| option.id == option.label && option.description.is_none() && !option.recommended;
    if options.iter().all(is_plain) {
        serializer.collect_seq(options.iter().map(|option| &option.id))
    } else {
        options.serialize(serializer)
    }
}

impl TextInput {
    pub(crate) fn new(id: &str, label: &str) -> Self {
        Self { id: id.to_owned(), label: label.to_owned(), ..Self::default() }
    }

    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        if let Some(Err(fault)) = self.pattern.as_ref().map(|pattern| matches_whole(pattern, "")) {
            check.refuse(&at.key("pattern"), format!("is not a regular expression: {fault}"));
        }
    }
}

impl NumberInput {
    /// A slider's least value, its greatest, and its step.
    pub fn slide(&self) -> [f64; 3] {
        [(self.min, 0.0), (self.max, 100.0), (self.step, 1.0)]
            .map(|(given, usual)| given.map_or(usual, |given| given.0))
    }

    pub(super) fn check(&self, check: &mut Check, at: &Pointer, slides: bool) {
        let [low, high, step] = self.slide();
        let (low, high) = if slides {
            (low, high)
        } else {
            (self.min.map_or(f64::MIN, |min| min.0), self.max.map_or(f64::MAX, |max| max.0))
        };
        if step <= 0.0 {
            check.refuse(&at.key("step"), "must be more than 0");
        }
        if low > high {
            check.refuse(&at.key("max"), format!("is {high}, which is below the min of {low}"));
        } else if self
            .default
            .as_ref()
            .and_then(serde_json::Number::as_f64)
            .is_some_and(|default| !(low..=high).contains(&default))
        {
            check.refuse(&at.key("default"), "must lie between min and max");
        } else if step > 0.0
            && Field::Number(self).read(&Default::default(), Language::En.words()).1.is_some()
            && self.default.is_some()
        {
            check.refuse(&at.key("default"), "must be a whole number of steps from min, or from 0");
        }
    }
}

impl DateInput {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        for (key, date) in [("default", &self.default), ("min", &self.min), ("max", &self.max)] {
            if let Some(date) = date.as_ref().filter(|date| !is_date(date) && (key != "default" || !date.is_empty())) {
                check.refuse(&at.key(key), format!("must be a date such as \"2026-01-31\", not {}", quote(date)));
            }
        }
        if self.min.as_ref().zip(self.max.as_ref()).is_some_and(|(min, max)| min > max) {
            check.refuse(&at.key("max"), "is before min");
        } else if let Some(default) = self.default.as_ref().filter(|default| is_date(default))
            && (self.min.as_ref().is_some_and(|min| default < min)
                || self.max.as_ref().is_some_and(|max| default > max))
        {
            check.refuse(&at.key("default"), "must lie between min and max");
        }
    }
}

pub(crate) fn check_options(options: &[Choice], defaults: &[String], check: &mut Check, at: &Pointer) {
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

pub(crate) fn not_an_option(given: &str, options: &[Choice]) -> String {
    let ids: Vec<&str> = options.iter().map(|option| option.id.as_str()).collect();
    format!("{} is not an option; {}", quote(given), one_of(given, &ids))
}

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
}

/// A string is its own id and label, and either of those stands in for the other.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum GivenChoice {
    Plain(String),
    Full { id: Option<String>, label: Option<String>, description: Option<String>, recommended: Option<bool> },
}

impl From<GivenChoice> for Choice {
    fn from(given: GivenChoice) -> Self {
        match given {
            GivenChoice::Plain(text) => Self { id: text.clone(), label: text, description: None, recommended: false },
            GivenChoice::Full { id, label, description, recommended } => {
                let id = id.or_else(|| label.clone()).unwrap_or_default();
                Self {
                    label: label.unwrap_or_else(|| id.clone()),
                    id,
                    description,
                    recommended: recommended == Some(true),
                }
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
