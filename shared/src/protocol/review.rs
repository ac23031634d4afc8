//! What a page asks about the document under review, of which it has only the parts that it has come near.

use serde::{Deserialize, Serialize};

use crate::answer::Side;
use crate::draft::DraftComment;

/// With a dialog's id, takes a `ReviewQuery`.
pub const REVIEW_PATH: &str = "/api/review";
/// The panel of Markdown's source. Its rendered text is in none.
pub const SOURCE_PANEL: usize = 0;
/// A search stops at so many lines.
pub const MOST_FOUND: usize = 1_000;

/// A line of the document. Line 0 is its panel as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub panel: Option<usize>,
    pub line: usize,
    /// The number is that of the old file.
    pub is_old: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ReviewQuery {
    /// Gives the items that hold it, the outermost first. Each is the start of a `data-part`, and an index.
    Locate(Spot),
    /// Gives the `Spot` of each line that holds this, in any letter case.
    Find(String),
    /// Gives the text of the lines from here to the one with this number.
    Source(Spot, usize),
    /// Gives the HTML that replaces the button for a file's lines from here up to this number, which the patch lacks.
    Context(Spot, usize),
}

impl DraftComment {
    pub fn first_line(&self) -> Spot {
        Spot { panel: self.panel, line: self.comment.line as usize, is_old: self.comment.side == Some(Side::Old) }
    }

    pub fn last_line(&self) -> Spot {
        Spot { line: self.comment.end_line.unwrap_or(self.comment.line) as usize, ..self.first_line() }
    }
}
