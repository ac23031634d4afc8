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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its place in the file, from 1.
    pub number: usize,
    pub cells: Vec<String>,
}
