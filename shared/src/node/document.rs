//! Markdown, diffs and logs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::upload::Upload;
use crate::check::Check;
use crate::problem::Pointer;
use crate::{limits, patch};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-or-file" = ["value"]))]
pub struct Markdown {
    /// GitHub's flavour. Mermaid blocks and formulas are drawn. Most raw HTML stays text.
    #[serde(default)]
    pub value: String,
    #[serde(flatten)]
    pub upload: Upload,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-or-file" = ["value"]))]
pub struct Log {
    /// A terminal's output. Its colours are kept.
    #[serde(default)]
    pub value: String,
    #[serde(flatten)]
    pub upload: Upload,
}

impl Markdown {
    pub(crate) fn check(text: &str, check: &mut Check, at: &Pointer) {
        if text.len() > limits::MARKDOWN_BYTES {
            check.refuse(at, format!("is over {} MiB of Markdown; show it in parts", limits::MARKDOWN_BYTES >> 20));
        }
    }
}

/// Give `patch`, a `file` that holds one, or `old` and `new`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    /// A unified diff, of any number of files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<String>,
    /// The name of the file that `old` and `new` are of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// For colouring, where no file's name tells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// How it opens. The person can switch.
    #[serde(default)]
    pub view: DiffView,
    #[serde(flatten)]
    pub upload: Upload,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DiffView {
    #[default]
    Unified,
    Split,
}

impl Diff {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        let patch_at = at.key("patch");
        let texts = [("patch", &self.patch), ("old", &self.old), ("new", &self.new)];
        self.upload.check(check, at, texts.iter().find(|(_, text)| text.is_some()).map(|(key, _)| *key));
        match (&self.patch, &self.old, &self.new) {
            _ if self.upload.is_given() => {}
            (Some(text), None, None) => {
                if let Some(flaw) = Self::check_patch(text, check, &patch_at) {
                    check.warn(&patch_at, format!("is shown as far as it can be read: {flaw}"));
                }
            }
            (Some(_), ..) => check.refuse(&patch_at, "does not go with \"old\" and \"new\"; give one or the other"),
            (None, Some(old), Some(new)) => {
                if old.len() + new.len() > limits::DIFF_BYTES {
                    check.refuse(&at.key("new"), too_large());
                }
            }
            (None, None, None) => check.refuse(&patch_at, "is required, or else \"file\", or \"old\" and \"new\""),
            (None, Some(_), None) => check.refuse(&at.key("new"), "is required too; it may be \"\""),
            (None, None, Some(_)) => check.refuse(&at.key("old"), "is required too; it may be \"\""),
        }
    }

    /// Refuses what is no patch, and gives the flaw of one that could not be applied.
    pub(crate) fn check_patch(text: &str, check: &mut Check, at: &Pointer) -> Option<String> {
        let read = if text.len() > limits::DIFF_BYTES { Err(too_large()) } else { patch::read(text) };
        match read {
            Ok(patch) => patch.flaw,
            Err(advice) => {
                check.refuse(at, advice);
                None
            }
        }
    }
}

fn too_large() -> String {
    format!("is over {} MiB; leave out generated files, or show it in parts", limits::DIFF_BYTES >> 20)
}
