//! The widgets of a permission prompt: what a tool call would do.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rendered::Rendered;
use crate::patch::Sides;
use crate::words::Words;

/// A shell command, and the simple commands that it is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub text: String,
    /// Empty until the host has coloured it.
    pub rendered: Arc<Rendered>,
    pub parts: Vec<CommandPart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandPart {
    pub text: String,
    /// The allow rule that covers it.
    pub rule: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileAction {
    Read,
    Edit,
    Create,
    Overwrite,
    Delete,
}

/// Why a diff is not the file's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FileCaveat {
    /// It is binary, too large, unreadable, or on the far side of HTTP.
    NotRead,
    TextNotFound,
    TextNotUnique,
}

impl FileCaveat {
    pub fn in_words(self, words: &Words) -> &'static str {
        match self {
            Self::NotRead => words.not_read,
            Self::TextNotFound => words.text_not_found,
            Self::TextNotUnique => words.text_not_unique,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: String,
    pub action: FileAction,
    /// Where the path really leads, if a link takes it elsewhere.
    pub leads_to: Option<String>,
    pub moves_to: Option<String>,
    /// Of what would be written.
    pub bytes: Option<u64>,
    pub caveat: Option<FileCaveat>,
    pub lines: Vec<ChangedLines>,
}

/// A stretch of a file that a call changes. Unchanged lines are left out between two of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangedLines {
    /// Says where in the file it is, if its lines have no numbers. It may be empty.
    pub caption: String,
    /// The numbers of its first line.
    pub starts: Option<Sides>,
    /// Each line has a sign, which is `+`, `-` or a space, and ends in a line feed.
    pub text: Arc<str>,
}

/// A URL as a browser would read it, split around the host that it really names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub before: String,
    pub host: String,
    pub after: String,
}
