//! Gemini CLI: `BeforeTool`, for every call.

use serde_json::{Value, json};

use super::{Hooked, Outcome, permission_of, tool_of};

pub(super) fn read(event: &Value) -> Result<Option<Hooked>, &'static str> {
    if event["hook_event_name"].as_str().ok_or("hook_event_name is missing")? != "BeforeTool" {
        return Ok(None);
    }
    let tool = match tool_of(event)? {
        "run_shell_command" => "Bash".to_owned(),
        "write_file" => "Write".to_owned(),
        "replace" => "Edit".to_owned(),
        "read_file" | "read_many_files" => "Read".to_owned(),
        "grep_search" => "Grep".to_owned(),
        "web_fetch" => "WebFetch".to_owned(),
        // Its servers' names hold no underscore.
        other => match other.strip_prefix("mcp_").and_then(|rest| rest.split_once('_')) {
            Some((server, tool)) if !server.is_empty() => format!("mcp__{server}__{tool}"),
            _ => other.to_owned(),
        },
    };
    Ok(Some(Hooked { permission: permission_of(event, &tool)?, every_call: true, takes_edits: true }))
}

/// There is always output: with none, Gemini reads stderr in its place.
pub(super) fn write(outcome: Outcome) -> Value {
    match outcome {
        Outcome::Allow(None) => json!({"decision": "allow"}),
        Outcome::Allow(Some(input)) => json!({"decision": "allow", "hookSpecificOutput": {"tool_input": input}}),
        Outcome::Deny(message) => json!({"decision": "deny", "reason": message}),
        Outcome::NoOpinion => json!({}),
        // `{}` would leave it to Gemini's policy, which may allow it. This forces Gemini's own prompt.
        Outcome::Undecided => json!({"decision": "ask"}),
    }
}
