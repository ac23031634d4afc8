//! The id of a dialog or a live window.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::problem::quote;

const PREFIX: &str = "d-";
/// Callers know a live window by its id with this prefix instead.
const CALLBACK_PREFIX: &str = "nimble_";

/// Names a dialog. It is no secret: anyone who can list the dialogs sees it.
// It becomes a file's name and part of a URL, so every way to make one, JSON included, goes through a check.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct DialogId(String);

impl DialogId {
    /// Ids sort by the time they were made.
    pub fn new(epoch_ms: u64, random: u32) -> Self {
        Self(format!("{PREFIX}{epoch_ms:011x}{random:08x}"))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::of_suffix(text.strip_prefix(PREFIX)?)
    }

    pub fn from_callback_id(text: &str) -> Option<Self> {
        Self::of_suffix(text.strip_prefix(CALLBACK_PREFIX)?)
    }

    fn of_suffix(suffix: &str) -> Option<Self> {
        let is_plain = (1..=64).contains(&suffix.len()) && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_plain.then(|| Self(format!("{PREFIX}{suffix}")))
    }

    pub fn callback_id(&self) -> String {
        self.0.replacen(PREFIX, CALLBACK_PREFIX, 1)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for DialogId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("{} is not a dialog's id", quote(&text)))
    }
}

impl fmt::Display for DialogId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_gives_no_id_that_could_leave_a_folder() {
        for text in ["../../x", "d-../x", "d-", "d-a/b", "d-a.b", ""] {
            assert!(serde_json::from_value::<DialogId>(text.into()).is_err(), "{text}");
        }
        let id = DialogId::new(1, 2);
        assert_eq!(serde_json::from_value::<DialogId>(serde_json::json!(id)).unwrap(), id);
        assert_eq!(DialogId::from_callback_id(&id.callback_id()), Some(id));
    }
}
