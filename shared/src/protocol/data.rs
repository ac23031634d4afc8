//! What a page may ask about the data behind a table or a chart.

use serde::{Deserialize, Serialize};

use crate::draft::Pointing;
use crate::id::DialogId;

/// Takes a `Query`.
pub const DATA_PATH: &str = "/api/data";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub id: DialogId,
    pub pointing: Pointing,
    pub want: Want,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Want {
    /// A `Rows`, in JSON.
    Rows { from: usize, count: usize },
    /// The numbers of the rows that are shown from one to the other, in JSON. Null if they are too many to pick.
    Between { first: usize, second: usize },
    /// A `Chart` for so many pixels across, in JSON.
    Plot { pixels: usize },
    /// A `ChartData`, in JSON, with so many points of the range and none left out.
    Points { from: usize, count: usize },
    /// The cells of the row with this number, whole, in JSON.
    Row { number: usize },
    /// How many rows are meant.
    Count,
    /// Those rows, as a file.
    Csv,
    /// Those rows, tab-separated, for the clipboard.
    Copy,
}
