//! The hook format that Claude Code began, and that Codex, Qwen Code and Copilot CLI follow, as does our OpenCode plugin.

use serde_json::{Value, json};

use super::hook::{EventError, HookCall, HookEvent, Outcome, TurnChange, read_permission, text_at, tool_name};
use super::settings::{Entry, HookCommand};

/// The agent is about to prompt.
pub(super) const PERMISSION_REQUEST: &str = "PermissionRequest";
/// It comes for every call.
pub(super) const PRE_TOOL_USE: &str = "PreToolUse";
pub(super) const POST_TOOL_USE: &str = "PostToolUse";
pub(super) const POST_TOOL_USE_FAILURE: &str = "PostToolUseFailure";
pub(super) const USER_PROMPT_SUBMIT: &str = "UserPromptSubmit";
pub(super) const STOP: &str = "Stop";

pub(super) fn is_pre_tool_use(event: &Value) -> bool {
    event["hook_event_name"] == PRE_TOOL_USE
}

/// `refine` gets the call as this format gives it, and adds what is particular to its agent. None leaves it alone.
pub(super) fn read_event(
    event: &Value,
    refine: impl FnOnce(HookCall) -> Option<HookCall>,
) -> Result<HookEvent, EventError> {
    let comes_second = !is_pre_tool_use(event);
    let call = || Ok(refine(HookCall { comes_second, ..HookCall::new(read_permission(event, &tool_name(event)?)?) }));
    Ok(match event["hook_event_name"].as_str().unwrap_or_default() {
        PRE_TOOL_USE | PERMISSION_REQUEST => call()?.map_or(HookEvent::Other, HookEvent::Call),
        POST_TOOL_USE | POST_TOOL_USE_FAILURE => {
            call()?.map_or(HookEvent::Other, |call| HookEvent::CallEnded(call.permission))
        }
        USER_PROMPT_SUBMIT => HookEvent::of_turn(event, TurnChange::Began),
        STOP => HookEvent::of_turn(event, TurnChange::Finished(text_at(event, "last_assistant_message"))),
        "SessionEnd" | "Interrupt" => HookEvent::of_turn(event, TurnChange::BrokenOff),
        _ => HookEvent::Other,
    })
}

/// The two events about permission take different answers, so the name is looked for.
pub(super) fn salvage_event(input: &[u8]) -> Value {
    let is_named = memchr::memmem::find(input, format!("\"{PRE_TOOL_USE}\"").as_bytes()).is_some();
    if is_named { json!({"hook_event_name": PRE_TOOL_USE}) } else { Value::Null }
}

/// Printing nothing hands the call back to the agent.
pub(super) fn output(event: &Value, outcome: Outcome) -> Option<Value> {
    let name = event["hook_event_name"].as_str()?;
    let mut output = match (name, outcome) {
        (_, Outcome::Tell(note)) => json!({"additionalContext": note}),
        (PRE_TOOL_USE, Outcome::Allow { input, note }) => {
            let mut output = json!({"permissionDecision": "allow"});
            if let Some(input) = input {
                output["updatedInput"] = input.into();
            }
            if let Some(note) = note {
                output["additionalContext"] = note.into();
            }
            output
        }
        (PRE_TOOL_USE, Outcome::Deny(message)) => {
            json!({"permissionDecision": "deny", "permissionDecisionReason": message})
        }
        // With no output, a call that the agent's own rules allow would run.
        (PRE_TOOL_USE, Outcome::Undecided) => {
            json!({"permissionDecision": "ask", "permissionDecisionReason": "agent-interact got no answer."})
        }
        (PERMISSION_REQUEST, Outcome::Allow { input: None, .. }) => json!({"decision": {"behavior": "allow"}}),
        (PERMISSION_REQUEST, Outcome::Allow { input: Some(input), .. }) => {
            json!({"decision": {"behavior": "allow", "updatedInput": input}})
        }
        (PERMISSION_REQUEST, Outcome::Deny(message)) => json!({"decision": {"behavior": "deny", "message": message}}),
        _ => return None,
    };
    output["hookEventName"] = name.into();
    Some(json!({"hookSpecificOutput": output}))
}

/// An item of an event's list, for the tools that `matcher` names.
pub(super) fn item(hook: &HookCommand, matcher: Option<&str>) -> Value {
    let handlers = json!([{"type": "command", "command": hook.line, "timeout": hook.timeout_seconds}]);
    match matcher {
        Some(matcher) => json!({"matcher": matcher, "hooks": handlers}),
        None => json!({"hooks": handlers}),
    }
}

/// The hook on `PermissionRequest`, on `PreToolUse` for the tools that `checked` names, on a turn's start and end, and on
/// these further events.
pub(super) fn entries(hook: &HookCommand, checked: &str, further: &[&'static str]) -> Vec<Entry> {
    let mut entries = vec![
        Entry::Hook { event: PERMISSION_REQUEST, item: item(hook, Some("*")) },
        Entry::FurtherHook { event: PRE_TOOL_USE, item: item(hook, Some(checked)) },
    ];
    entries.extend(
        further
            .iter()
            .chain(&[USER_PROMPT_SUBMIT, STOP])
            .map(|event| Entry::FurtherHook { event, item: item(hook, None) }),
    );
    entries
}
