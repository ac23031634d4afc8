//! Nodes that arrange other nodes. `N` is always `Node`, which is defined by these in turn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Gap {
    Sm,
    #[default]
    Md,
    Lg,
}

/// A row or a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stack<N> {
    pub children: Vec<N>,
    #[serde(default)]
    pub gap: Gap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grid<N> {
    pub children: Vec<N>,
    #[serde(default = "default_columns")]
    #[schemars(range(min = 2, max = 4))]
    pub columns: u8,
    #[serde(default)]
    pub gap: Gap,
}

fn default_columns() -> u8 {
    2
}

/// A bordered block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Section<N> {
    pub children: Vec<N>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Only its title shows until the person opens it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub collapsed: bool,
}

/// Small things, such as badges, that flow along a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group<N> {
    pub children: Vec<N>,
}
