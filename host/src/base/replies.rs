//! The documented replies, other than an answer. The routes, the commands and the MCP tools all give these.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shared::answer::{Answer, Unsent};
use shared::dialog::Source;
use shared::id::DialogId;
use shared::problem::{Problem, Refusal};

use super::time::Millis;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum HostStatus {
    Running(RunningHost),
    Stopped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunningHost {
    pub port: u16,
    pub active_dialogs: usize,
    pub connected_clients: usize,
    pub pid: u32,
    pub version: String,
    pub token_file: String,
}

/// A line of `list`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DialogSummary {
    pub id: DialogId,
    #[serde(rename = "type")]
    pub type_name: String,
    pub title: String,
    /// One line that tells it from its like.
    #[serde(default)]
    pub subject: String,
    pub created_at: Millis,
    #[serde(default)]
    pub source: Source,
    #[serde(flatten)]
    pub origin: Origin,
}

/// Where a dialog was asked, beside its `source`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The agent's id for its conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
}

/// What `quiet` prints.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct QuietState {
    pub quiet: bool,
    /// None if it is off, or has no end.
    pub until: Option<Millis>,
}

/// A line of `history`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HistoryEntry {
    #[serde(flatten)]
    pub summary: DialogSummary,
    pub closed_at: Option<Millis>,
    pub answer: Option<Answer>,
    /// All that the person entered, if they went on after `answer` had gone out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entered_later: Option<Unsent>,
    /// Why it could not be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Refusal>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub submissions: Vec<Answer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Patched {
    pub patched: bool,
    pub dialog_id: DialogId,
    pub warnings: Vec<Problem>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cancelled {
    pub cancelled: bool,
    /// What the person had entered, and not sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<Unsent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredBlob {
    pub blob: String,
    pub size: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShownWindow {
    pub callback_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
}

/// A line of `window list`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WindowSummary {
    pub callback_id: String,
    pub title: String,
    pub recall_text: String,
    #[serde(rename = "createdAt")]
    pub created_at: Millis,
    #[serde(rename = "expiresAt")]
    pub expires_at: Option<Millis>,
    #[serde(default)]
    pub source: Source,
    #[serde(flatten)]
    pub origin: Origin,
}

/// The number of a message to a live window.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Written {
    pub seq: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WindowEvents {
    pub events: Vec<PageEvent>,
    /// The `after` that asks for the next ones.
    pub next: u64,
    pub open: bool,
    pub recall_text: String,
    /// The sites that the page has tried to reach, and that the person has yet to allow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageEvent {
    pub seq: u64,
    pub payload: Value,
}

/// How far a live window's events have been read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cursor {
    pub next: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Closed {
    pub closed: bool,
}

impl From<Answer> for ShownWindow {
    /// From what a wait of no time gave as it opened the window.
    fn from(answer: Answer) -> Self {
        Self { callback_id: answer.dialog_id.callback_id(), url: answer.url, warnings: answer.warnings }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reloaded {
    pub reloaded: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
}
