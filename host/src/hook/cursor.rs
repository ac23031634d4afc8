//! Cursor: `beforeShellExecution`, `beforeMCPExecution` and `preToolUse`, each for every call.

use std::path::Path;

use serde_json::{Map, Value, json};
use shared::dialog::Permission;

use super::{Hooked, Outcome, UNDECIDED, text, tool_of};
use crate::secret;

pub(super) fn read(event: &Value) -> Result<Option<Hooked>, &'static str> {
    let mut permission = match event["hook_event_name"].as_str().ok_or("hook_event_name is missing")? {
        "beforeShellExecution" => {
            let command = text(event, "command").ok_or("command is missing")?;
            Permission::new("Bash", Map::from_iter([("command".to_owned(), command.into())]))
        }
        "beforeMCPExecution" => Permission::new(&mcp_tool(event, tool_of(event)?), input_of(event)),
        "preToolUse" => {
            let tool = match tool_of(event)? {
                "Shell" => "Bash".to_owned(),
                tool => tool.strip_prefix("MCP:").map_or_else(|| tool.to_owned(), |tool| mcp_tool(event, tool)),
            };
            Permission::new(&tool, input_of(event))
        }
        _ => return Ok(None),
    };
    // `cwd` is wherever the model has gone. Outside the workspace it must not become the rules' anchor.
    let roots: Vec<&str> =
        event["workspace_roots"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let is_inside = |cwd: &String| {
        roots.is_empty() || (!cwd.contains("..") && roots.iter().any(|root| Path::new(cwd).starts_with(root)))
    };
    let cwd = text(event, "cwd");
    if let Some(outside) = cwd.clone().filter(|cwd| !is_inside(cwd) && permission.tool == "Bash") {
        permission.input.entry("working_directory").or_insert(outside.into());
    }
    permission.cwd = cwd.filter(is_inside).or_else(|| roots.first().map(|root| (*root).to_owned()));
    permission.session = text(event, "conversation_id");
    Ok(Some(Hooked { permission, every_call: true, takes_edits: event["hook_event_name"] == "preToolUse" }))
}

/// An MCP tool's arguments come as a string that holds JSON.
fn input_of(event: &Value) -> Map<String, Value> {
    let given = &event["tool_input"];
    match given.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| given.clone()) {
        Value::Object(input) => input,
        Value::Null => Map::new(),
        other => Map::from_iter([("input".to_owned(), other)]),
    }
}

/// Older versions do not name the server. Its address or launch line then tells it from others, for the rules.
fn mcp_tool(event: &Value, tool: &str) -> String {
    let unnamed = || {
        text(event, "url")
            .or_else(|| text(event, "command"))
            .map(|launch| format!("server-{}", &secret::digest(&launch)[..8]))
    };
    let server = text(event, "mcp_server_name").or_else(unnamed).unwrap_or_else(|| "unnamed".to_owned());
    format!("mcp__{}__{tool}", server.replace(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter), "-"))
}

pub(super) fn write(event: &Value, outcome: Outcome) -> Value {
    let deny = |message: &str| json!({"permission": "deny", "user_message": "Not permitted by agent-interact", "agent_message": message});
    // `preToolUse` takes `ask`, and does not enforce it.
    let asks = matches!(event["hook_event_name"].as_str(), Some("beforeShellExecution" | "beforeMCPExecution"));
    match outcome {
        Outcome::Allow(None) => json!({"permission": "allow"}),
        Outcome::Allow(Some(input)) => json!({"permission": "allow", "updated_input": input}),
        Outcome::Deny(message) => deny(&message),
        Outcome::Undecided if !asks => deny(UNDECIDED),
        Outcome::Undecided | Outcome::NoOpinion => json!({"permission": "ask"}),
    }
}
