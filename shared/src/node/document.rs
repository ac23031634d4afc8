//! Markdown and diffs, and the HTML that the host makes of them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::problem::Pointer;
use crate::{limits, patch};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Markdown {
    /// GitHub's flavour. Raw HTML stays text.
    pub value: String,
}

impl Markdown {
    pub(crate) fn check(text: &str, check: &mut Check, at: &Pointer) {
        if text.len() > limits::MARKDOWN_BYTES {
            check.refuse(at, format!("is over {} MiB of Markdown; show it in parts", limits::MARKDOWN_BYTES >> 20));
        }
    }
}

/// Give `patch`, or `old` and `new`.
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
        match (&self.patch, &self.old, &self.new) {
            (Some(text), None, None) => {
                let flaw = Self::check_patch(text, check, &at.key("patch"));
                flaw.into_iter().for_each(|flaw| {
                    check.warn(&at.key("patch"), format!("is shown as far as it can be read: {flaw}"))
                });
            }
            (Some(_), ..) => {
                check.refuse(&at.key("patch"), "does not go with \"old\" and \"new\"; give one or the other")
            }
            (None, Some(old), Some(new)) => drop(Self::fits(old.len() + new.len(), check, &at.key("new"))),
            (None, None, None) => check.refuse(&at.key("patch"), "is required, or else \"old\" and \"new\""),
            (None, old, _) => {
                check.refuse(&at.key(if old.is_some() { "new" } else { "old" }), "is required too; it may be \"\"")
            }
        }
    }

    /// Refuses what is no patch, and gives the flaw of one that could not be applied.
    pub(crate) fn check_patch(text: &str, check: &mut Check, at: &Pointer) -> Option<String> {
        Self::fits(text.len(), check, at)?;
        patch::read(text).map_err(|fault| check.refuse(at, fault)).ok()?.flaw
    }

    fn fits(bytes: usize, check: &mut Check, at: &Pointer) -> Option<()> {
        if bytes > limits::DIFF_BYTES {
            check.refuse(
                at,
                format!("is over {} MiB; leave out generated files, or show it in parts", limits::DIFF_BYTES >> 20),
            );
        }
        (bytes <= limits::DIFF_BYTES).then_some(())
    }
}

/// What the host has made of a node. All of a caller's text in it is escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rendered {
    pub html: String,
    /// What fills each `data-block` of the HTML, or replaces each `data-part`, once that comes near the screen.
    pub blocks: Vec<String>,
    /// For a diff, whether it opens side by side.
    pub split: Option<bool>,
    /// The person comments on it, and unticks its hunks.
    pub reviewed: bool,
    pub hides_something: bool,
}
