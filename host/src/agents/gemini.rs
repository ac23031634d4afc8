//! Gemini CLI. Its hook runs on `BeforeTool`, for every call.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::hook::{EventError, HookCall, Outcome, Purpose, event_name, read_permission, tool_name};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Part, SERVER_NAME, Scope, command_entries};
use crate::base::time::{Millis, SECOND};

const BEFORE_TOOL: &str = "BeforeTool";
/// The tools that the hook is registered for: those that `name_in_rules` translates.
const HOOKED_TOOLS: &str =
    "run_shell_command|write_file|replace|read_file|read_many_files|grep_search|web_fetch|mcp_.*";

pub(super) struct GeminiCli;

impl Profile for GeminiCli {
    fn name(&self) -> &'static str {
        "Gemini CLI"
    }

    fn program(&self) -> &'static str {
        "gemini"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["GEMINI_CLI"]
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".gemini", in_project: ".gemini", variable: None }
    }

    fn settings_file(&self, _part: Part, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join("settings.json")
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        let mut entries = command_entries(&self.server_keys(), program);
        // Gemini CLI takes any variable with AUTH in its name for a secret, and a window needs this one.
        entries.push(Entry::Member(vec!["security", "environmentVariableRedaction", "allowed"], "XAUTHORITY"));
        entries
    }

    fn hook_entries(&self, hook: &HookCommand) -> Vec<Entry> {
        let timeout = hook.timeout_seconds * SECOND;
        let handler = json!({"type": "command", "name": SERVER_NAME, "command": hook.line, "timeout": timeout});
        vec![Entry::Hook { event: BEFORE_TOOL, item: json!({"matcher": HOOKED_TOOLS, "hooks": [handler]}) }]
    }

    fn install_note(&self, part: Part) -> Option<&'static str> {
        Some(match part {
            Part::McpServer => "Gemini CLI starts MCP servers only in folders that you trust.",
            Part::Hook => "Gemini CLI still shows its own confirmation after a hook allows a call.",
        })
    }

    fn hook_timeout(&self) -> Millis {
        55 * SECOND
    }

    fn read_event(&self, event: &Value) -> Result<Option<HookCall>, EventError> {
        if event_name(event)? != BEFORE_TOOL {
            return Ok(None);
        }
        let permission = read_permission(event, &name_in_rules(&tool_name(event)?))?;
        Ok(Some(HookCall { permission, purpose: Purpose::Act, every_call: true, takes_edits: true, takes_note: false }))
    }

    /// There is always output: with none, Gemini CLI reads stderr in its place.
    fn hook_output(&self, _event: &Value, outcome: Outcome) -> Option<Value> {
        Some(match outcome {
            Outcome::Allow { input: None, .. } => json!({"decision": "allow"}),
            Outcome::Allow { input: Some(input), .. } => {
                json!({"decision": "allow", "hookSpecificOutput": {"tool_input": input}})
            }
            Outcome::Deny(message) => json!({"decision": "deny", "reason": message}),
            Outcome::NoOpinion => json!({}),
            // `{}` would leave the call to Gemini CLI's policy, which may allow it. This forces its own prompt.
            Outcome::Undecided => json!({"decision": "ask"}),
        })
    }
}

/// The name that our rules have for a tool.
fn name_in_rules(tool: &str) -> String {
    match tool {
        "run_shell_command" => "Bash".to_owned(),
        "write_file" => "Write".to_owned(),
        "replace" => "Edit".to_owned(),
        "read_file" | "read_many_files" => "Read".to_owned(),
        "grep_search" => "Grep".to_owned(),
        "web_fetch" => "WebFetch".to_owned(),
        // The name of an MCP server holds no underscore, so the first one ends it.
        _ => match tool.strip_prefix("mcp_").and_then(|rest| rest.split_once('_')) {
            Some((server, mcp_tool)) if !server.is_empty() => format!("mcp__{server}__{mcp_tool}"),
            _ => tool.to_owned(),
        },
    }
}
