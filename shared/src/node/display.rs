//! Nodes that only show something.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Upload;
use crate::Real;
use crate::check::Check;
use crate::problem::{Pointer, quote};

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
pub struct Code {
    pub value: String,
    /// A language's name or file extension, such as `rust` or `py`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub spans: Vec<Span>,
}

/// What a stretch of code is, for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Token {
    Plain,
    Comment,
    Text,
    Constant,
    Keyword,
    Function,
    Name,
    Added,
    Removed,
}

impl Token {
    pub fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Comment => "token-comment",
            Self::Text => "token-text",
            Self::Constant => "token-constant",
            Self::Keyword => "token-keyword",
            Self::Function => "token-function",
            Self::Name => "token-name",
            Self::Added => "token-added",
            Self::Removed => "token-removed",
        })
    }
}

/// So many bytes of one token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(pub usize, pub Token);

impl Span {
    /// All of `code`, in pieces. What the spans do not cover is plain.
    pub fn cut<'code>(code: &'code str, spans: &[Self]) -> Vec<(&'code str, Token)> {
        let mut rest = code;
        let mut pieces = Vec::new();
        for Self(bytes, token) in spans {
            let Some((piece, after)) = rest.split_at_checked(*bytes) else { break };
            pieces.push((piece, *token));
            rest = after;
        }
        if !rest.is_empty() {
            pieces.push((rest, Token::Plain));
        }
        pieces
    }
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
    /// Only a lowered `progress` dialog leaves it out, for work of unknown length.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(description = "From 0 to 100. `value` is another name for it.")]
    #[schemars(required, range(min = 0, max = 100), extend("x-unit" = "percent", "x-aliases" = ["value"]))]
    pub percent: Option<Real>,
    /// When the work began, in epoch milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub since: Option<u64>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    pub steps: Vec<Step>,
}

/// Opens a live window in a tab of its own. The host fills in the link, for a paired browser alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub href: Option<String>,
}
