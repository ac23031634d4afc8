//! A long text, as the page gets it.

use serde::{Deserialize, Serialize};

use crate::draft::DraftComment;

/// What the host has made of a document. All of a caller's text in it is escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rendered {
    /// Each `data-part` in it keeps the room of HTML that the host gives at `PARTS_PATH`.
    pub html: String,
    /// It is taller than any window.
    pub is_tall: bool,
    /// For a diff, whether it opens side by side.
    pub split: Option<bool>,
    /// Set if the person comments on it, and unticks its hunks.
    pub review: Option<ReviewAids>,
    pub hides_something: bool,
}

/// What helps the person through a document under review.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReviewAids {
    /// The HTML of the list of its files or headings. A short one has none.
    pub outline: String,
    /// None in the first.
    pub round: Option<u32>,
    /// The comments of the round before, where they apply now.
    pub earlier: Vec<DraftComment>,
    /// The places of the files that were viewed in that round, and have not changed since.
    pub viewed: Vec<usize>,
}
