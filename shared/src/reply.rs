//! What the person may add to any answer, and the entries that the page keeps it in. No caller's id starts with `__`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::field::Entries;

pub const NOTE: &str = "__note";
/// A list of `Attachment`s.
pub const ATTACHMENTS: &str = "__attachments";
/// What is typed into secret fields, by id. It is in no draft, and the host takes it out of a press.
pub const SECRETS: &str = "__secrets";
/// What the person points at: a `Pointing`.
pub const POINTING: &str = "__pointing";
/// What the host has found that to be: the answer's `selection`.
pub const SELECTED: &str = "__selected";
/// A review's `Comment`s.
pub const COMMENTS: &str = "__comments";
/// A review's unticked parts, each as `FILE.HUNK`, counted from 0.
pub const UNTICKED: &str = "__unticked";

/// A file that the person gave, as the host stored it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub path: String,
    pub name: String,
    pub media_type: String,
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    /// Null for Markdown that came with no name.
    pub file: Option<String>,
    /// From 1. It is 0 for a file that has no lines to show.
    pub line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u64>,
    /// In a patch, `old` where the lines were removed and are numbered as in the old file, else `new`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    pub quote: String,
    pub text: String,
}

/// A part of a patch that is not in the accepted one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeftOut {
    pub file: String,
    /// Its `@@` line. Null for a change that has no hunks.
    pub hunk: Option<String>,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reviewed {
    pub comments: Vec<Comment>,
    /// The accepted hunks, for `git apply`. It is empty if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
}

/// The items of an entry that is a list.
pub fn items<'entries>(entries: &'entries Entries, key: &str) -> &'entries [Value] {
    entries.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub fn note(entries: &Entries) -> Option<&str> {
    entries.get(NOTE)?.as_str().map(str::trim).filter(|note| !note.is_empty())
}
