//! Codex. Its hooks have Claude Code's events and shapes, and take fewer of the answers.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::claude_format::{self, is_pre_tool_use};
use super::hook::{EventError, HookCall, HookEvent, Occasion, Outcome, UNDECIDED, system_shell, text_at};
use super::own_calls;
use super::profile::{DisplaySource, Profile};
use super::settings::{
    Entry, Folder, HookCommand, Keys, OwnFile, Part, SERVER_NAME, Scope, command_entries, keys_below, members,
};
use super::surroundings::Surroundings;
use crate::base::caller_env::{DISPLAY_VARIABLES, REMOTE_VARIABLES};
use crate::base::time::{Millis, SECOND};
use crate::base::{home, tokens};

const NETWORK_DISABLED: &str = "CODEX_SANDBOX_NETWORK_DISABLED";

pub(super) struct Codex;

impl Profile for Codex {
    fn name(&self) -> &'static str {
        "Codex"
    }

    fn program(&self) -> &'static str {
        "codex"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["CODEX_THREAD_ID", "CODEX_SANDBOX", NETWORK_DISABLED]
    }

    fn offline_sandbox_variable(&self) -> Option<&'static str> {
        Some(NETWORK_DISABLED)
    }

    fn display_source(&self) -> DisplaySource {
        DisplaySource::TerminalOfDaemon("app-server")
    }

    fn parts(&self, _: &Scope) -> &'static [Part] {
        &Part::ALL
    }

    fn loads_tools_on_demand(&self) -> bool {
        true
    }

    fn session_variable(&self) -> Option<&'static str> {
        Some("CODEX_THREAD_ID")
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".codex", in_project: ".codex", variable: Some("CODEX_HOME") }
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join(match part {
            Part::McpServer => "config.toml",
            Part::Hook => "hooks.json",
            Part::OwnFile => "rules/agent-interact.rules",
        })
    }

    fn server_keys(&self) -> Keys {
        vec!["mcp_servers", SERVER_NAME]
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        let server = self.server_keys();
        let mut entries = command_entries(&server, program);
        // Codex strips an MCP server's environment of all but the variables that are listed.
        let settings_variables = ["XDG_CONFIG_HOME", home::VARIABLE];
        let names = DISPLAY_VARIABLES.into_iter().chain(REMOTE_VARIABLES).chain(settings_variables);
        entries.extend(members(&keys_below(&server, &["env_vars"]), names));
        // Each of our tools only shows something, and Codex may read any file by itself.
        entries.push(Entry::Default(keys_below(&server, &["default_tools_approval_mode"]), json!("approve")));
        entries
    }

    fn hook_entries(&self, hook: &HookCommand, _: &Scope) -> Vec<Entry> {
        claude_format::entries(hook, "*", &[])
    }

    /// Codex runs a command that a rule of its own allows outside its sandbox, which has no way to the host.
    fn own_file(&self, _program: &str, _present: &str) -> Option<OwnFile> {
        let pattern = json!([SERVER_NAME, own_calls::COMMANDS]);
        Some(OwnFile { comment: "#", text: format!("prefix_rule(pattern = {pattern}, decision = \"allow\")\n") })
    }

    fn install_note(&self, part: Part) -> Option<&'static str> {
        (part == Part::Hook).then_some("Codex skips a new or changed hook until you trust it: run /hooks in Codex.")
    }

    fn untrusted_events(
        &self,
        (file, hooks): (&Path, &Value),
        settings: &Value,
        is_ours: fn(&str) -> bool,
    ) -> Vec<String> {
        let items = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter().enumerate();
        let mut untrusted = Vec::new();
        for (event, groups) in hooks["hooks"].as_object().into_iter().flatten() {
            let name = snake_case(event);
            for (group_index, group) in items(groups) {
                for (index, handler) in items(&group["hooks"]) {
                    let state = &settings["hooks"]["state"][format!("{}:{name}:{group_index}:{index}", file.display())];
                    let is_trusted =
                        state["trusted_hash"] == trust_hash(&name, &group, &handler) && state["enabled"] != "false";
                    if handler["command"].as_str().is_some_and(is_ours) && !is_trusted {
                        untrusted.push(event.clone());
                    }
                }
            }
        }
        untrusted
    }

    fn hook_timeout(&self) -> Millis {
        590 * SECOND
    }

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError> {
        claude_format::read_event(event, |mut call| {
            let permission = &mut call.permission;
            permission.shell = system_shell();
            // The event's folder is the call's own, which the model chooses. It must not choose the project too.
            if let Some(folder) = session_folder(event, around)
                && let Some(workdir) = permission.cwd.replace(folder.clone()).filter(|workdir| *workdir != folder)
            {
                permission.input.insert("workdir".to_owned(), workdir.into());
            }
            // It asks about a command in order to run it outside its sandbox, and the event has no mark of that.
            permission.unsandboxed = permission.tool == "Bash" && !is_pre_tool_use(event);
            call.may_leave_sandbox = permission.tool == "Bash" && is_pre_tool_use(event);
            // On `PermissionRequest`, a changed input voids the whole answer.
            Some(if is_pre_tool_use(event) {
                HookCall { occasion: Occasion::Check, takes_edits: true, ..call }
            } else {
                call
            })
        })
    }

    fn salvage_event(&self, input: &[u8]) -> Value {
        claude_format::salvage_event(input)
    }

    fn hook_output(&self, event: &Value, outcome: Outcome, _: &dyn Surroundings) -> Option<Value> {
        let outcome = match outcome {
            // On `PreToolUse`, `ask` counts as a failed hook, which lets the call through.
            Outcome::Undecided if is_pre_tool_use(event) => Outcome::Deny(UNDECIDED.to_owned()),
            // On `PreToolUse`, `allow` needs a changed input.
            Outcome::Allow { input: None, .. } if is_pre_tool_use(event) => Outcome::NoOpinion,
            other => other,
        };
        claude_format::output(event, outcome)
    }
}

/// The first line of the transcript has it. A session that keeps none still runs its hooks there.
fn session_folder(event: &Value, around: &dyn Surroundings) -> Option<String> {
    let first_line =
        text_at(event, "transcript_path").map(|file| around.first_line_of(file.as_ref())).unwrap_or_default();
    let recorded = serde_json::from_str(&first_line).ok().and_then(|line: Value| text_at(&line["payload"], "cwd"));
    recorded.or_else(|| around.agent_process().and(std::env::current_dir().ok())?.into_os_string().into_string().ok())
}

/// What Codex records when the person trusts a hook: a digest of its settings, as JSON with the keys in order.
fn trust_hash(event: &str, group: &Value, handler: &Value) -> String {
    let mut complete = json!({"async": false, "timeout": 600});
    for (key, value) in handler.as_object().into_iter().flatten() {
        complete[key] = value.clone();
    }
    let mut identity = json!({"event_name": event, "hooks": [complete]});
    if let Some(matcher) = group.get("matcher") {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    format!("sha256:{}", tokens::digest_of_json(&identity))
}

fn snake_case(name: &str) -> String {
    let spaced: String =
        name.chars().flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter)]).flatten().collect();
    spaced.trim_start_matches('_').to_lowercase()
}
