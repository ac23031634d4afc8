//! A stretch of a table whose rows stay in the host.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// The table's place in `Screen::data_nodes`.
    pub slot: usize,
    pub columns: Vec<ColumnHead>,
    pub total: usize,
    /// How many pass the filter.
    pub matching: usize,
    /// A word of the filter that may be why none does.
    pub unfit_word: Option<String>,
    /// The place of the first of `rows` among those.
    pub from: usize,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnHead {
    pub name: String,
    /// In characters.
    pub width: usize,
    pub numeric: bool,
    /// Cells such as `failed` get a colour.
    pub is_status: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its place in the file, from 1.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Rows {
    /// In pixels, as in the stylesheet: beside a cell's text, and beside a row's number.
    pub const CELL_PADDING: usize = 26;
    pub const HEAD_PADDING: usize = 72;

    /// Whether it is too long to be shown whole.
    pub fn is_long(&self) -> bool {
        self.total > 20
    }

    /// With columns that are this wide, it needs so many characters, and so many pixels.
    pub fn width(&self, of_column: fn(&ColumnHead) -> usize) -> (usize, usize) {
        let characters = self.total.to_string().len() + self.columns.iter().map(of_column).sum::<usize>();
        (characters, Self::HEAD_PADDING + Self::CELL_PADDING * self.columns.len())
    }
}
