//! The condition under which an input shows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct When {
    /// The id of an earlier field.
    pub field: String,
    /// A value of that field, such as an option's id or `true`; or a list, of which any will do.
    pub is: Value,
}

/// `3` and `"3"` are the same, and a list is any of its items.
fn texts(value: &Value) -> impl Iterator<Item = String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned))
}

impl When {
    pub fn wanted(&self) -> impl Iterator<Item = String> {
        texts(&self.is)
    }

    pub fn holds_for(&self, value: &Value) -> bool {
        texts(value).any(|text| self.wanted().any(|wanted| wanted == text))
    }
}
