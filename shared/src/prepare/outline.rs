//! The list beside a review: a patch's files, or a document's headings.

use crate::protocol::review::Spot;
use crate::words::Words;

/// Of the list, in CSS pixels, as the stylesheet has it.
pub(super) const WIDTH: u32 = 260;

pub(super) struct Entry {
    pub(super) spot: Spot,
    pub(super) depth: usize,
    pub(super) html: String,
    /// Since the round before.
    pub(super) is_edited: bool,
}

pub(super) fn html(entries: impl Iterator<Item = Entry>, words: &Words) -> String {
    let entry = |Entry { spot, depth, html, is_edited }| {
        let panel = spot.panel.map(|panel| format!(" data-to-panel={panel}")).unwrap_or_default();
        let edited = if is_edited {
            format!("<i role=img title='{0}' aria-label='{0}'></i>", words.edited_since)
        } else {
            String::new()
        };
        format!("<button tabindex=-1 data-to-line={}{panel} style=--depth:{depth}>{html}{edited}</button>", spot.line)
    };
    entries.map(entry).collect()
}
