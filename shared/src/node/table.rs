//! Tables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::data_source::DataSource;
use crate::check::Check;
use crate::limits;
use crate::problem::Pointer;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-or-file" = ["columns", "rows"]))]
pub struct Table {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub columns: Vec<String>,
    #[serde(default)]
    #[schemars(length(max = limits::TABLE_ROWS))]
    pub rows: Vec<Vec<String>>,
    /// The person can sort by a column. Cells such as `45`, `2.3%` and `1,200` sort as numbers.
    #[serde(default)]
    pub sortable: bool,
    /// The person can filter it and pick rows, which come back as `selection`. One from a file always is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub selectable: bool,
    #[serde(flatten)]
    pub source: DataSource,
}

impl Table {
    /// Whether the person can filter it and pick rows. The host then keeps its rows.
    pub fn is_pickable(&self) -> bool {
        self.selectable || self.source.upload.is_given()
    }

    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        let inline = (!self.rows.is_empty()).then_some("rows").or((!self.columns.is_empty()).then_some("columns"));
        self.source.upload.check(check, at, inline);
        let columns = self.columns.len();
        if columns == 0 {
            return;
        }
        for (index, row) in self.rows.iter().enumerate() {
            let at = at.key("rows").index(index);
            let cells = row.len();
            if cells > columns {
                check.refuse(&at, format!("has {cells} cells for {columns} columns; add a column or remove a cell"));
            } else if cells < columns {
                check.warn(&at, format!("has {cells} cells for {columns} columns; the last are shown empty"));
            }
        }
    }
}
