//! Copilot CLI. Both of its permission events come whether or not it would prompt. `PreToolUse` has a call's real
//! arguments, so the prompt is shown then, and `permissionRequest` gets the same answer. But only that event tells an
//! MCP server's name from its tool's, so an MCP call prompts there.

use std::path::{Path, PathBuf};

use policy::{ToolAction, ToolCall};
use serde_json::{Value, json};
use shared::dialog::Permission;
use shared::rule::RuleLists;

use super::claude_format::{self, POST_TOOL_USE, PRE_TOOL_USE, STOP, USER_PROMPT_SUBMIT};
use super::hook::{
    EventError, HookCall, HookEvent, Occasion, Outcome, ToolInput, UNDECIDED, renamed, renamed_back, system_shell,
    text_at,
};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Part, Scope, command_entries, keys_below};
use super::surroundings::Surroundings;
use super::{own_calls, own_rules};
use crate::base::time::{Millis, SECOND};

const HOOKS_FILE: &str = "agent-interact.json";
const PERMISSION_REQUEST: &str = "permissionRequest";
/// Its names for arguments, and ours.
const KEYS: [(&str, &str); 4] =
    [("file_text", "content"), ("old_str", "old_string"), ("new_str", "new_string"), ("paths", "path")];
/// With any of these the person has said what needs no prompt, or there is no person.
const OWN_TERMS: [&str; 6] = ["--allow-all", "--allow-all-tools", "--allow-tool", "--yolo", "-p", "--prompt"];

pub(super) struct CopilotCli;

impl Profile for CopilotCli {
    fn name(&self) -> &'static str {
        "Copilot CLI"
    }

    fn program(&self) -> &'static str {
        "copilot"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["COPILOT_CLI"]
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".copilot", in_project: ".github/hooks", variable: Some("COPILOT_HOME") }
    }

    fn guarded_names(&self) -> Vec<&'static str> {
        vec![".github/hooks", ".github/mcp.json"]
    }

    /// With its folder moved, it does not read the one that agents share.
    fn skills_folder(&self, scope: &Scope) -> PathBuf {
        let moved = self.folder().moved_to().filter(|_| scope.project.is_none());
        moved.map_or_else(|| scope.shared_skills_folder(), |folder| folder.join("skills"))
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        let folder = self.folder().path(scope);
        match (part, scope.project.is_some()) {
            (Part::McpServer, false) => folder.join("mcp-config.json"),
            (Part::McpServer, true) => folder.with_file_name("mcp.json"),
            (Part::Hook | Part::OwnFile, false) => folder.join("hooks").join(HOOKS_FILE),
            (Part::Hook | Part::OwnFile, true) => folder.join(HOOKS_FILE),
        }
    }

    fn blank_settings(&self) -> &'static str {
        r#"{"version":1}"#
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        let server = self.server_keys();
        let mut entries = vec![Entry::Value(keys_below(&server, &["type"]), json!("local"))];
        entries.extend(command_entries(&server, program));
        entries.push(Entry::Default(keys_below(&server, &["tools"]), json!(["*"])));
        entries
    }

    fn hook_entries(&self, hook: &HookCommand, _: &Scope) -> Vec<Entry> {
        let item = || json!({"type": "command", "command": hook.line, "timeoutSec": hook.timeout_seconds});
        let further = [PERMISSION_REQUEST, POST_TOOL_USE, USER_PROMPT_SUBMIT, STOP, "SessionEnd"];
        let mut entries =
            vec![Entry::Default(vec!["version"], json!(1)), Entry::Hook { event: PRE_TOOL_USE, item: item() }];
        entries.extend(further.map(|event| Entry::FurtherHook { event, item: item() }));
        entries
    }

    fn read_limits(&self, _project: &Path, _: &dyn Surroundings) -> Option<RuleLists> {
        Some(RuleLists::default())
    }

    fn hook_timeout(&self) -> Millis {
        25 * SECOND
    }

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError> {
        let complete = |mut call: HookCall| {
            let allow = own_calls::rules(&self.skills_folder(around.scope()), &around.scope().home);
            call.permission.rules = Some(RuleLists { allow, deny: own_denials(around), ask: Vec::new() });
            let acts = call.permission.tool.starts_with("mcp__")
                || ["Bash", "Write", "Edit", "apply_patch", "WebFetch"].contains(&call.permission.tool.as_str());
            let may_prompt = acts && !self.has_own_terms(&call.permission, around);
            HookCall { occasion: if may_prompt { Occasion::MayPrompt } else { Occasion::EveryCall }, ..call }
        };
        if event["hookName"] == PERMISSION_REQUEST {
            let Some(call) = requested_call(event).map(complete) else { return Ok(HookEvent::Other) };
            let occasion = if call.permission.tool.starts_with("mcp__") { call.occasion } else { Occasion::Repeat };
            return Ok(HookEvent::Call(HookCall { occasion, comes_second: true, ..call }));
        }
        claude_format::read_event(&with_patch_as_object(event), |mut call| {
            call.permission.input = renamed(call.permission.input, &KEYS);
            call.permission.shell = system_shell();
            if call.permission.tool == "skill" {
                call.permission.tool = "Skill".to_owned();
            }
            Some(complete(HookCall { takes_edits: true, ..call }))
        })
    }

    /// `permissionRequest` names only the command, the address, or each file.
    fn call_keys(&self, call: &Permission) -> Vec<Value> {
        let absolute = |path: String| json!(Path::new(call.cwd.as_deref().unwrap_or_default()).join(path));
        match ToolCall::new(call).action {
            ToolAction::Shell { text, .. } => vec![json!(["command", text])],
            ToolAction::Write(paths) => paths.into_iter().flatten().map(absolute).collect(),
            ToolAction::Fetch(Some(url)) => vec![json!(["url", url.as_str()])],
            _ => vec![json!([call.tool, call.input])],
        }
    }

    fn salvage_event(&self, input: &[u8]) -> Value {
        claude_format::salvage_event(input)
    }

    fn hook_output(&self, event: &Value, outcome: Outcome, _: &dyn Surroundings) -> Option<Value> {
        let denial = |message: &str| Some(json!({"behavior": "deny", "message": message}));
        match (event["hookName"] == PERMISSION_REQUEST, outcome) {
            (true, Outcome::Allow { .. }) => Some(json!({"behavior": "allow"})),
            (true, Outcome::Deny(message)) => denial(&message),
            // This event cannot force a prompt. For all but an MCP call, `PreToolUse` has.
            (true, Outcome::Undecided) if event["toolName"].as_str().is_some_and(|name| name.contains('/')) => {
                denial(UNDECIDED)
            }
            (true, Outcome::Undecided | Outcome::NoOpinion | Outcome::Tell(_)) => None,
            (false, Outcome::Tell(note)) => Some(json!({"additionalContext": note})),
            (false, Outcome::Allow { input, note }) => {
                let input = input.map(|input| renamed_back(input, &KEYS, &event["tool_input"]));
                claude_format::output(event, Outcome::Allow { input, note })
            }
            (false, outcome) => claude_format::output(event, outcome),
        }
    }
}

impl CopilotCli {
    fn has_own_terms(&self, permission: &Permission, around: &dyn Surroundings) -> bool {
        let session = permission.session.as_deref().unwrap_or_default();
        let log = around
            .text_of(&self.folder().path(around.scope()).join("session-state").join(session).join("events.jsonl"));
        let last_change = log.lines().rfind(|line| line.starts_with(r#"{"type":"session.permissions_changed""#));
        match last_change {
            Some(change) => change.contains(r#""allowAllPermissions":true"#),
            None => {
                std::env::var("COPILOT_ALLOW_ALL").is_ok_and(|value| value == "true")
                    || around.agent_process().is_some_and(|agent| agent.has_option(&OWN_TERMS))
            }
        }
    }
}

/// A hook's allow comes before its own rules, so what it was told to deny counts as our rules too.
fn own_denials(around: &dyn Surroundings) -> Vec<String> {
    let sites = own_rules::in_options(&["--deny-url"], around).into_iter().map(|site| format!("url({site})"));
    own_rules::in_options(&["--deny-tool"], around)
        .into_iter()
        .chain(sites)
        .flat_map(|pattern| as_rules(&pattern))
        .collect()
}

/// `pattern` is `KIND` or `KIND(ARGUMENT)`.
fn as_rules(pattern: &str) -> Vec<String> {
    let (kind, argument) = pattern.strip_suffix(')').and_then(|rest| rest.split_once('(')).unwrap_or((pattern, ""));
    match (kind, argument) {
        ("shell", "") => vec!["Bash".to_owned()],
        ("shell", command) => vec![format!("Bash({} *)", command.trim_end_matches(":*"))],
        ("write", "") => vec!["Edit".to_owned()],
        ("write", path) if path.starts_with('/') => vec![format!("Edit(/{path})")],
        ("write", path) => vec![format!("Edit(//**/{path})")],
        ("url", "") => vec!["WebFetch".to_owned(), "Bash(*://*)".to_owned()],
        ("url", site) => {
            let host = site.split_once("://").map_or(site, |(_, rest)| rest);
            vec![format!("WebFetch({site})"), format!("Bash(*://{host}*)")]
        }
        (server, "") => vec![format!("mcp__{server}")],
        (server, tool) => vec![format!("mcp__{server}__{tool}")],
    }
}

fn requested_call(event: &Value) -> Option<HookCall> {
    let tool = match event["toolName"].as_str()? {
        "bash" | "powershell" => "Bash".to_owned(),
        "edit" => "Edit".to_owned(),
        "web_fetch" => "WebFetch".to_owned(),
        name => name.split_once('/').map(|(server, tool)| format!("mcp__{server}__{tool}"))?,
    };
    let input: ToolInput = event["toolInput"].as_object().cloned().unwrap_or_default();
    let mut permission = Permission::new(&tool, input);
    permission.cwd = text_at(event, "cwd");
    permission.session = text_at(event, "sessionId");
    permission.shell = system_shell();
    Some(HookCall::new(permission))
}

/// A patch comes as an `Edit` whose whole input is its text.
fn with_patch_as_object(event: &Value) -> Value {
    let mut event = event.clone();
    if event["tool_name"] == "Edit" && event["tool_input"].is_string() {
        event["tool_input"] = json!({"patch": event["tool_input"]});
        event["tool_name"] = "apply_patch".into();
    }
    event
}
