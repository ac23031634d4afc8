//! Nodes that only show something.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::upload::Upload;
use crate::check::Check;
use crate::problem::{Pointer, quote};
use crate::real::Real;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Text {
    /// Plain text. Line breaks are kept.
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Heading {
    pub value: String,
    #[serde(default = "Heading::default_level")]
    #[schemars(range(min = 1, max = 4))]
    pub level: u8,
}

impl Heading {
    fn default_level() -> u8 {
        2
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    Info,
    Success,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub value: String,
    #[serde(default)]
    pub level: Level,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BadgeVariant {
    #[default]
    Default,
    Success,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Badge {
    pub value: String,
    #[serde(default)]
    pub variant: BadgeVariant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-or-file" = ["value"]))]
pub struct Code {
    #[serde(default)]
    pub value: String,
    #[serde(flatten)]
    pub upload: Upload,
    /// A language's name or file extension, such as `rust` or `py`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-or-file" = ["src"]))]
pub struct Image {
    /// An https URL.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub src: String,
    #[serde(flatten)]
    pub upload: Upload,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 10_000), extend("x-unit" = "pixels"))]
    pub width: Option<Real>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 10_000), extend("x-unit" = "pixels"))]
    pub height: Option<Real>,
}

impl Image {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        let secure = self.src.split_once("://").is_some_and(|(scheme, rest)| {
            scheme.eq_ignore_ascii_case("https")
                && rest.starts_with(|first: char| first.is_alphanumeric() || first == '[')
        });
        self.upload.check(check, at, (!self.src.is_empty()).then_some("src"));
        if !secure && !self.upload.is_given() {
            check.refuse(
                &at.key("src"),
                format!("must be an https:// URL, not {}; a local picture goes in \"file\"", quote(&self.src)),
            );
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pair {
    pub key: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pairs {
    pub items: Vec<Pair>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProgressBar {
    /// From 0 to 100. `value` is another name for it.
    #[schemars(range(min = 0, max = 100), extend("x-unit" = "percent", "x-aliases" = ["value"]))]
    pub percent: Real,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StepStatus {
    #[default]
    Pending,
    Running,
    Completed,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// Lets a patch name this step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub label: String,
    #[serde(default)]
    pub status: StepStatus,
}
