//! A long text, as the page gets it.

use serde::{Deserialize, Serialize};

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
