//! Codex: Claude Code's shapes, with fewer of the answers.

use serde_json::Value;

use super::claude::{self, is_before_use, is_ours};
use super::{Hooked, Outcome, UNDECIDED, permission_of, tool_of};

pub(super) fn read(event: &Value) -> Result<Option<Hooked>, &'static str> {
    if !is_ours(event) {
        return Ok(None);
    }
    // On `PermissionRequest`, a changed input voids the whole answer.
    let before_use = is_before_use(event);
    Ok(Some(Hooked {
        permission: permission_of(event, tool_of(event)?)?,
        every_call: before_use,
        takes_edits: before_use,
    }))
}

pub(super) fn write(event: &Value, outcome: Outcome) -> Option<Value> {
    let outcome = match outcome {
        // Before use, `ask` counts as a failed hook and lets the call through, and `allow` needs a changed input.
        Outcome::Undecided if is_before_use(event) => Outcome::Deny(UNDECIDED.to_owned()),
        Outcome::Allow(None) if is_before_use(event) => Outcome::NoOpinion,
        other => other,
    };
    claude::write(event, outcome)
}
