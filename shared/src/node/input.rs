//! Nodes that hold a value.

use super::choice::{Choice, as_given, check_options, check_recommended};
use super::input_macro::input;
use crate::check::{Check, Ids};
use crate::limits;
use crate::problem::{Pointer, quote};
use crate::real::Real;

input!(TextInput {
    /// Shown while it is empty.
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
    /// Shown while it is empty.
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
    /// What can be picked.
    #[schemars(length(min = 1, max = limits::NODES))]
    #[serde(serialize_with = "as_given")]
    pub options: Vec<Choice>,
    /// Shown while it is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    /// The id of one of `options`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// The id of the option that you recommend. It is marked, and picked to start with if there is no default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<String>,
    /// The person may write an answer of their own, which is then the value.
    #[serde(rename = "allowOther", default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_other: bool,
});

input!(MultiSelect {
    /// What can be picked.
    #[schemars(length(min = 1, max = limits::NODES))]
    #[serde(serialize_with = "as_given")]
    pub options: Vec<Choice>,
    /// The ids of some of `options`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub default: Vec<String>,
    /// The id of the option that you recommend. It is marked, and picked to start with if there is no default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<String>,
    /// The person may write an answer of their own, which is then the last of the values.
    #[serde(rename = "allowOther", default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_other: bool,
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
    /// Shown while it is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
});

impl TextInput {
    pub fn new(id: &str, label: &str) -> Self {
        Self { id: id.to_owned(), label: label.to_owned(), ..Self::default() }
    }

    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        check.id(Ids::Fields, &self.id, at);
        if let Some(pattern) = &self.pattern {
            check.patterns.push((at.key("pattern"), pattern.clone()));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

impl NumberInput {
    pub fn slider_bounds(&self) -> Bounds {
        self.bounds_or(0.0, 100.0)
    }

    fn bounds_or(&self, min: f64, max: f64) -> Bounds {
        let or = |given: Option<Real>, usual: f64| given.map_or(usual, |Real(given)| given);
        Bounds { min: or(self.min, min), max: or(self.max, max), step: or(self.step, 1.0) }
    }

    /// Whether `value` misses the `step`, if there is one.
    pub(crate) fn is_between_steps(&self, value: f64) -> bool {
        let Some(Real(step)) = self.step else { return false };
        let steps = (value - self.min.map_or(0.0, |Real(min)| min)) / step;
        // With a tolerance, since 0.3 is not quite three steps of 0.1.
        (steps - steps.round()).abs() > 1e-9 + steps.abs() * 1e-14
    }

    pub(super) fn check_as_number(&self, check: &mut Check, at: &Pointer) {
        self.check(self.bounds_or(f64::MIN, f64::MAX), check, at);
    }

    pub(super) fn check_as_slider(&self, check: &mut Check, at: &Pointer) {
        self.check(self.slider_bounds(), check, at);
    }

    fn check(&self, Bounds { min, max, step }: Bounds, check: &mut Check, at: &Pointer) {
        check.id(Ids::Fields, &self.id, at);
        if step <= 0.0 {
            check.refuse(&at.key("step"), "must be more than 0");
        }
        let default = self.default.as_ref().and_then(serde_json::Number::as_f64);
        if min > max {
            check.refuse(&at.key("max"), format!("is {max}, which is below the min of {min}"));
        } else if default.is_some_and(|default| !(min..=max).contains(&default)) {
            check.refuse(&at.key("default"), "must lie between min and max");
        } else if step > 0.0 && default.is_some_and(|default| self.is_between_steps(default)) {
            check.refuse(&at.key("default"), "must be a whole number of steps from min, or from 0");
        }
    }
}

impl DateInput {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        check.id(Ids::Fields, &self.id, at);
        let default = self.default.as_ref().filter(|default| !default.is_empty());
        for (key, date) in [("default", default), ("min", self.min.as_ref()), ("max", self.max.as_ref())] {
            if let Some(date) = date.filter(|date| !is_date(date)) {
                check.refuse(&at.key(key), format!("must be a date such as \"2026-01-31\", not {}", quote(date)));
            }
        }
        if self.min.as_ref().zip(self.max.as_ref()).is_some_and(|(min, max)| min > max) {
            check.refuse(&at.key("max"), "is before min");
        } else if let Some(default) = default.filter(|default| is_date(default))
            && (self.min.as_ref().is_some_and(|min| default < min)
                || self.max.as_ref().is_some_and(|max| default > max))
        {
            check.refuse(&at.key("default"), "must lie between min and max");
        }
    }
}

impl Select {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        check.id(Ids::Fields, &self.id, at);
        check_options(&self.options, self.default.as_slice(), check, at);
        check_recommended(&self.options, self.recommended.as_deref(), check, at);
    }
}

impl MultiSelect {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        check.id(Ids::Fields, &self.id, at);
        check_options(&self.options, &self.default, check, at);
        check_recommended(&self.options, self.recommended.as_deref(), check, at);
    }
}

/// Whether `text` is a day of the calendar, written `2026-01-31`. A date library would be large for the page.
pub(crate) fn is_date(text: &str) -> bool {
    let part =
        |range: std::ops::Range<usize>| text.get(range).filter(|part| !part.starts_with('+'))?.parse::<u32>().ok();
    let (Some(year), Some(month), Some(day)) = (part(0..4), part(5..7), part(8..10)) else { return false };
    let days = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    text.len() == 10 && text.matches('-').count() == 2 && (1..=days).contains(&day)
}
