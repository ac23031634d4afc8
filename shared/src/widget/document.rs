//! Long texts, before the host has made HTML of them.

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
