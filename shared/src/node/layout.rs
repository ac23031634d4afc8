//! Nodes that arrange other nodes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Node;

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
pub struct Stack {
    pub children: Vec<Node>,
    #[serde(default)]
    pub gap: Gap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grid {
    pub children: Vec<Node>,
    #[serde(default = "Grid::default_columns")]
    #[schemars(range(min = 2, max = 4))]
    pub columns: u8,
    #[serde(default)]
    pub gap: Gap,
}

impl Grid {
    fn default_columns() -> u8 {
        2
    }
}

/// A bordered block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Section {
    pub children: Vec<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// Small things, such as badges, that flow along a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub children: Vec<Node>,
}
