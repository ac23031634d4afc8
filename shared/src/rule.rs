//! The syntax of a permission rule, which is Claude Code's: `Tool`, or `Tool(specifier)`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::Words;

use crate::problem::quote;

/// From the most lenient to the strictest, so that the greater of two wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Behavior {
    Allow,
    Ask,
    Deny,
}

impl Behavior {
    pub const ALL: [Self; 3] = [Self::Allow, Self::Ask, Self::Deny];

    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// How long a saved rule lasts, and where it applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Life {
    Session,
    Project,
    Everywhere,
}

impl Life {
    pub fn in_words(self, words: &Words) -> &'static str {
        match self {
            Self::Session => words.life_session,
            Self::Project => words.life_project,
            Self::Everywhere => words.life_everywhere,
        }
    }
}

/// Rules that come with one request, beside the saved ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RuleLists {
    pub allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
}

impl RuleLists {
    pub fn of(&self, behavior: Behavior) -> &[String] {
        match behavior {
            Behavior::Allow => &self.allow,
            Behavior::Ask => &self.ask,
            Behavior::Deny => &self.deny,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub tool: String,
    /// None: the whole tool.
    pub specifier: Option<String>,
    written: String,
}

impl Rule {
    pub fn parse(text: &str) -> Result<Self, String> {
        let written = text.trim();
        let bad = |fault: &str| {
            Err(format!("{} {fault}; write Tool or Tool(specifier), such as \"Bash(npm test *)\"", quote(text)))
        };
        let (tool, specifier) = match written.split_once('(') {
            Some((tool, rest)) => match rest.strip_suffix(')').map(str::trim) {
                None => return bad("lacks its closing bracket"),
                Some("") => return bad("has nothing in its brackets"),
                Some(specifier) => (tool, Some(specifier).filter(|specifier| *specifier != "*" || is_file_tool(tool))),
            },
            None => (written, None),
        };
        if tool.is_empty() || !tool.chars().all(|letter| letter.is_alphanumeric() || "_-.:/*".contains(letter)) {
            return bad("does not start with a tool's name");
        }
        Ok(Self {
            tool: tool_name(tool).to_owned(),
            specifier: specifier.map(str::to_owned),
            written: written.to_owned(),
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.written)
    }
}

/// For these, `*` is a pattern of one path segment, and not the whole tool.
fn is_file_tool(tool: &str) -> bool {
    matches!(tool_name(tool), "Edit" | "Write" | "Read")
}

/// A tool's usual name, for the few that have two.
pub fn tool_name(given: &str) -> &str {
    match given {
        "bash" | "Shell" => "Bash",
        "file_edit" => "Edit",
        "file_write" => "Write",
        "file_read" => "Read",
        other => other,
    }
}

/// A saved rule, as `rules list` and the inbox show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedRule {
    pub id: String,
    pub rule: String,
    pub behavior: Behavior,
    pub scope: Life,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent: Option<String>,
    /// Milliseconds since the epoch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<u64>,
}
