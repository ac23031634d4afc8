//! Code, and the HTML that the host has made of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rendered::Rendered;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColouredCode {
    pub value: String,
    pub language: Option<String>,
    /// Empty until the host has coloured it.
    pub rendered: Arc<Rendered>,
}
