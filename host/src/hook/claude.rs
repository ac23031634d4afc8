//! Claude Code: `PermissionRequest`, or `PreToolUse` for every call.

use serde_json::{Value, json};

use super::{Hooked, Outcome, permission_of, tool_of};

pub(super) fn read(event: &Value) -> Result<Option<Hooked>, &'static str> {
    // Cursor also runs the hooks in Claude Code's settings, and has a hook of its own for the same call.
    if event.get("cursor_version").is_some() || !is_ours(event) {
        return Ok(None);
    }
    let mut permission = permission_of(event, tool_of(event)?)?;
    // Of the agent's modes, only the one that holds allow rules back is carried over.
    if event["permission_mode"] == "plan" {
        permission.mode = Some("plan".to_owned());
    }
    Ok(Some(Hooked { permission, every_call: is_before_use(event), takes_edits: true }))
}

pub(super) fn is_before_use(event: &Value) -> bool {
    event["hook_event_name"] == "PreToolUse"
}

pub(super) fn is_ours(event: &Value) -> bool {
    is_before_use(event) || event["hook_event_name"] == "PermissionRequest"
}

/// Printing nothing hands the call back.
pub(super) fn write(event: &Value, outcome: Outcome) -> Option<Value> {
    let output = if is_before_use(event) {
        let mut output = match outcome {
            Outcome::NoOpinion => return None,
            Outcome::Allow(None) => json!({"permissionDecision": "allow"}),
            Outcome::Allow(Some(input)) => json!({"permissionDecision": "allow", "updatedInput": input}),
            Outcome::Deny(message) => json!({"permissionDecision": "deny", "permissionDecisionReason": message}),
            // With no output, a call that the agent's own rules allow would run.
            Outcome::Undecided => {
                json!({"permissionDecision": "ask", "permissionDecisionReason": "agent-interact got no answer."})
            }
        };
        output["hookEventName"] = "PreToolUse".into();
        output
    } else {
        let decision = match outcome {
            Outcome::NoOpinion | Outcome::Undecided => return None,
            Outcome::Allow(None) => json!({"behavior": "allow"}),
            Outcome::Allow(Some(input)) => json!({"behavior": "allow", "updatedInput": input}),
            Outcome::Deny(message) => json!({"behavior": "deny", "message": message}),
        };
        json!({"hookEventName": "PermissionRequest", "decision": decision})
    };
    Some(json!({"hookSpecificOutput": output}))
}
