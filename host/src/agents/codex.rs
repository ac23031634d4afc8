//! Codex. Its hooks have Claude Code's events and shapes, and take fewer of the answers.

use std::path::PathBuf;

use serde_json::Value;

use super::claude::{self, ClaudeCode, is_about_permission, is_pre_tool_use};
use super::hook::{EventError, HookCall, Outcome, Purpose, UNDECIDED, read_permission, tool_name};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Keys, Part, SERVER_NAME, Scope, command_entries, keys_below};
use crate::base::caller_env::{DISPLAY_VARIABLES, REMOTE_VARIABLES};
use crate::base::home;
use crate::base::time::{Millis, SECOND};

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

    fn folder(&self) -> Folder {
        Folder { in_home: ".codex", in_project: ".codex", variable: Some("CODEX_HOME") }
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join(match part {
            Part::McpServer => "config.toml",
            Part::Hook => "hooks.json",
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
        for name in DISPLAY_VARIABLES.iter().chain(&REMOTE_VARIABLES).chain(&settings_variables) {
            entries.push(Entry::Member(keys_below(&server, &["env_vars"]), name));
        }
        entries
    }

    fn hook_entries(&self, hook: &HookCommand) -> Vec<Entry> {
        ClaudeCode.hook_entries(hook)
    }

    fn install_note(&self, part: Part) -> Option<&'static str> {
        match part {
            Part::McpServer => None,
            Part::Hook => Some("Codex skips a new or changed hook until you trust it: run /hooks in Codex."),
        }
    }

    fn hook_timeout(&self) -> Millis {
        590 * SECOND
    }

    fn read_event(&self, event: &Value) -> Result<Option<HookCall>, EventError> {
        if !is_about_permission(event) {
            return Ok(None);
        }
        Ok(Some(HookCall {
            permission: read_permission(event, &tool_name(event)?)?,
            purpose: Purpose::Act,
            every_call: is_pre_tool_use(event),
            // On `PermissionRequest`, a changed input voids the whole answer.
            takes_edits: is_pre_tool_use(event),
            takes_note: false,
        }))
    }

    fn salvage_event(&self, input: &[u8]) -> Value {
        ClaudeCode.salvage_event(input)
    }

    fn hook_output(&self, event: &Value, outcome: Outcome) -> Option<Value> {
        let outcome = match outcome {
            // On `PreToolUse`, `ask` counts as a failed hook, which lets the call through.
            Outcome::Undecided if is_pre_tool_use(event) => Outcome::Deny(UNDECIDED.to_owned()),
            // On `PreToolUse`, `allow` needs a changed input.
            Outcome::Allow { input: None, .. } if is_pre_tool_use(event) => Outcome::NoOpinion,
            other => other,
        };
        claude::output(event, outcome)
    }
}
