//! What is wrong with a request, and where.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A JSON pointer (RFC 6901). The empty one is the whole request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Pointer(String);

impl Pointer {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn key(&self, key: &str) -> Self {
        Self(format!("{}/{}", self.0, key.replace('~', "~0").replace('/', "~1")))
    }

    pub fn index(&self, index: usize) -> Self {
        Self(format!("{}/{index}", self.0))
    }

    /// Whether `other` is this place or lies below it.
    pub fn holds(&self, other: &Self) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// One fault in a request, or one thing that was corrected in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub path: Pointer,
    pub message: String,
}

impl Problem {
    pub fn new(path: &Pointer, message: impl Into<String>) -> Self {
        Self { path: path.clone(), message: message.into() }
    }

    /// About the request as a whole.
    pub fn general(message: impl Into<String>) -> Self {
        Self::new(&Pointer::root(), message)
    }
}

/// The body of every error, over HTTP and from a command alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Refusal {
    pub error: String,
    #[serde(default)]
    pub details: Vec<Problem>,
}

impl Refusal {
    pub fn new(error: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::at(error, &Pointer::root(), advice)
    }

    pub fn at(error: impl Into<String>, path: &Pointer, advice: impl Into<String>) -> Self {
        Self { error: error.into(), details: vec![Problem::new(path, advice)] }
    }

    /// As `to_string`, for a place that takes one line.
    pub fn one_line(&self) -> String {
        self.joined(": ")
    }

    fn joined(&self, separator: &str) -> String {
        let mut parts = vec![self.error.clone()];
        parts.extend(self.details.iter().map(|problem| match problem.path.as_str() {
            "" => problem.message.clone(),
            path => format!("{path}: {}", problem.message),
        }));
        parts.join(separator)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.joined("\n  "))
    }
}

impl std::error::Error for Refusal {}

/// A caller's text as it may stand in a one-line message: quoted, escaped and short.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 60;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
