//! Long texts, before and after the host has made HTML of them.

use serde::{Deserialize, Serialize};

use super::preview::FileChange;
use crate::node::Diff;

/// What takes a heavy library to draw. The host renders it before a page sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Document {
    Markdown(String),
    Diff(Diff),
    Log(String),
    /// What a tool call would do to a file.
    Change(FileChange),
}

impl Document {
    pub(super) fn is_wide(&self) -> bool {
        match self {
            Self::Markdown(text) => text.len() > 400 || text.contains("```") || text.contains("\n|"),
            Self::Diff(_) | Self::Log(_) | Self::Change(_) => true,
        }
    }
}

/// What the host has made of a document. All of a caller's text in it is escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rendered {
    /// Each `data-part` in it keeps the room of HTML that the host gives at `PARTS_PATH`.
    pub html: String,
    /// It is taller than any window.
    pub is_tall: bool,
    /// For a diff, whether it opens side by side.
    pub split: Option<bool>,
    /// The person comments on it, and unticks its hunks.
    pub reviewed: bool,
    pub hides_something: bool,
}
