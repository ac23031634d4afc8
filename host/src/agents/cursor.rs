//! Cursor. Its hook runs on `beforeShellExecution`, `beforeMCPExecution` or `preToolUse`, each for every call.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::dialog::permission::Permission;

use super::hook::{
    EventError, HookCall, HookEvent, Occasion, Outcome, ToolInput, TurnChange, UNDECIDED, event_name, system_shell,
    text_at, tool_name,
};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Part, Scope, keys_below, stdio_entries};
use super::surroundings::Surroundings;
use crate::base::caller_env::DISPLAY_VARIABLES;
use crate::base::time::{Millis, SECOND};
use crate::base::tokens;

const BEFORE_PROMPT: &str = "beforeSubmitPrompt";
const STOP: &str = "stop";
const BEFORE_SHELL: &str = "beforeShellExecution";
const BEFORE_MCP: &str = "beforeMCPExecution";
const PRE_TOOL_USE: &str = "preToolUse";

pub(super) struct Cursor;

impl Profile for Cursor {
    fn name(&self) -> &'static str {
        "Cursor"
    }

    fn program(&self) -> &'static str {
        "cursor"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["CURSOR_AGENT"]
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".cursor", in_project: ".cursor", variable: None }
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join(match part {
            Part::McpServer => "mcp.json",
            Part::Hook | Part::OwnFile => "hooks.json",
        })
    }

    /// The hooks file needs its version, which says nothing by itself.
    fn blank_settings(&self) -> &'static str {
        r#"{"version":1}"#
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        let server = self.server_keys();
        let mut entries = stdio_entries(&server, program);
        // A window needs these variables, and Cursor may strip them from an MCP server.
        for name in DISPLAY_VARIABLES {
            entries.push(Entry::Default(keys_below(&server, &["env", name]), json!(format!("${{env:{name}}}"))));
        }
        entries
    }

    fn hook_entries(&self, hook: &HookCommand, _: &Scope) -> Vec<Entry> {
        let item = json!({"command": hook.line, "timeout": hook.timeout_seconds, "failClosed": true});
        vec![
            Entry::Default(vec!["version"], json!(1)),
            Entry::Hook { event: BEFORE_SHELL, item: item.clone() },
            Entry::Hook { event: BEFORE_MCP, item },
            Entry::FurtherHook { event: BEFORE_PROMPT, item: json!({"command": hook.line}) },
            Entry::FurtherHook { event: STOP, item: json!({"command": hook.line}) },
        ]
    }

    /// Cursor publishes no default of its own, so this is a cautious one.
    fn hook_timeout(&self) -> Millis {
        55 * SECOND
    }

    fn read_event(&self, event: &Value, _: &dyn Surroundings) -> Result<HookEvent, EventError> {
        let name = event_name(event)?;
        let mut permission = match name {
            BEFORE_SHELL => {
                let command = text_at(event, "command").ok_or(EventError("command is missing"))?;
                Permission::new("Bash", ToolInput::from_iter([("command".to_owned(), command.into())]))
            }
            BEFORE_MCP => Permission::new(&mcp_tool_name(event, &tool_name(event)?), tool_input(event)),
            PRE_TOOL_USE => Permission::new(&name_in_rules(event, &tool_name(event)?), tool_input(event)),
            BEFORE_PROMPT => return Ok(HookEvent::of_turn(event, TurnChange::Began)),
            STOP if event["status"] == "aborted" => return Ok(HookEvent::of_turn(event, TurnChange::BrokenOff)),
            STOP => return Ok(HookEvent::of_turn(event, TurnChange::Finished(None))),
            _ => return Ok(HookEvent::Other),
        };
        set_folder(&mut permission, event);
        permission.session = text_at(event, "conversation_id");
        permission.shell = system_shell();
        let (occasion, takes_edits) = (Occasion::EveryCall, name == PRE_TOOL_USE);
        Ok(HookEvent::Call(HookCall { occasion, takes_edits, ..HookCall::new(permission) }))
    }

    fn hook_output(&self, event: &Value, outcome: Outcome, _: &dyn Surroundings) -> Option<Value> {
        // `preToolUse` takes `ask`, and does not enforce it.
        let enforces_ask = matches!(event_name(event), Ok(BEFORE_SHELL | BEFORE_MCP));
        Some(match outcome {
            _ if event["hook_event_name"] == BEFORE_PROMPT => json!({"continue": true}),
            _ if event["hook_event_name"] == STOP => json!({}),
            Outcome::Allow { input: None, .. } => json!({"permission": "allow"}),
            Outcome::Allow { input: Some(input), .. } => json!({"permission": "allow", "updated_input": input}),
            Outcome::Deny(message) => denial(&message),
            Outcome::Undecided if !enforces_ask => denial(UNDECIDED),
            Outcome::Undecided | Outcome::NoOpinion | Outcome::Tell(_) => json!({"permission": "ask"}),
        })
    }
}

fn denial(message: &str) -> Value {
    json!({"permission": "deny", "user_message": "Not permitted by agent-interact", "agent_message": message})
}

/// The event's `cwd` is wherever the model has gone. Outside the workspace it must not become the rules' anchor, so
/// the workspace is the anchor then, and a command's own folder goes into its input.
fn set_folder(permission: &mut Permission, event: &Value) {
    let roots: Vec<String> = match event["workspace_roots"].as_array() {
        Some(roots) => {
            roots.iter().filter_map(Value::as_str).map(|root| policy::native_path(root).into_owned()).collect()
        }
        None => Vec::new(),
    };
    permission.cwd = roots.first().cloned();
    let Some(cwd) = text_at(event, "cwd").map(|cwd| policy::native_path(&cwd).into_owned()) else { return };
    let is_in_workspace = !cwd.contains("..") && roots.iter().any(|root| Path::new(&cwd).starts_with(root));
    if roots.is_empty() || is_in_workspace {
        permission.cwd = Some(cwd);
    } else if permission.tool == "Bash" {
        permission.input.entry("working_directory").or_insert(cwd.into());
    }
}

/// An MCP tool's arguments come as a string that holds JSON.
fn tool_input(event: &Value) -> ToolInput {
    let given = &event["tool_input"];
    let decoded = given.as_str().and_then(|text| serde_json::from_str(&shared::text::mend_surrogates(text)).ok());
    match decoded.unwrap_or_else(|| given.clone()) {
        Value::Object(input) => input,
        Value::Null => ToolInput::new(),
        other => ToolInput::from_iter([("input".to_owned(), other)]),
    }
}

/// The name that our rules have for a tool of `preToolUse`.
fn name_in_rules(event: &Value, tool: &str) -> String {
    match tool.strip_prefix("MCP:") {
        Some(mcp_tool) => mcp_tool_name(event, mcp_tool),
        None if tool == "Shell" => "Bash".to_owned(),
        None => tool.to_owned(),
    }
}

fn mcp_tool_name(event: &Value, tool: &str) -> String {
    let server =
        mcp_server_name(event).replace(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter), "-");
    format!("mcp__{server}__{tool}")
}

/// Older versions do not name the server. Its address or launch line then tells it from others, for the rules.
fn mcp_server_name(event: &Value) -> String {
    if let Some(name) = text_at(event, "mcp_server_name") {
        return name;
    }
    match text_at(event, "url").or_else(|| text_at(event, "command")) {
        Some(launch) => format!("server-{}", &tokens::digest(&launch)[..8]),
        None => "unnamed".to_owned(),
    }
}
