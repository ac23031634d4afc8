//! A file in place of inline content.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::problem::Pointer;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Upload {
    /// A local path. The commands and the MCP server upload it; over HTTP, give `blob`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub file: Option<String>,
    /// What `POST /api/blobs` returned for the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blob: Option<String>,
}

impl Upload {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.blob.is_some()
    }

    pub(super) fn check_beside_value(&self, value: &str, check: &mut Check, at: &Pointer) {
        self.check(check, at, (!value.is_empty()).then_some("value"));
    }

    /// `inline` is the key of the content that a file would stand for, if that is given too.
    pub(crate) fn check(&self, check: &mut Check, at: &Pointer, inline: Option<&str>) {
        let has_both = self.file.is_some() && self.blob.is_some();
        if let Some(key) = inline.filter(|_| self.is_given()).or(has_both.then_some("blob")) {
            check.refuse(&at.key(key), "does not go with a file; give one or the other");
        }
    }
}
