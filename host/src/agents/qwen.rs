//! Qwen Code. It has Claude Code's events in the other order: `PermissionRequest` when it would prompt, and then
//! `PreToolUse` for every call that is about to run.

use std::path::{Path, PathBuf};

use serde_json::Value;
use shared::rule::RuleLists;

use super::claude_format::{self, POST_TOOL_USE, POST_TOOL_USE_FAILURE, is_pre_tool_use};
use super::hook::{EventError, HookCall, HookEvent, Occasion, Outcome, system_shell};
use super::own_calls;
use super::own_rules::{self, Options};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Part, Scope, command_entries, members};
use super::surroundings::Surroundings;
use crate::base::time::{Millis, SECOND};

const OPTIONS: Options = Options {
    allow: &["--allowed-tools"],
    deny: &["--exclude-tools"],
    folders: &["--include-directories", "--add-dir"],
};

pub(super) struct QwenCode;

impl Profile for QwenCode {
    fn name(&self) -> &'static str {
        "Qwen Code"
    }

    fn program(&self) -> &'static str {
        "qwen"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["QWEN_CODE"]
    }

    fn loads_tools_on_demand(&self) -> bool {
        true
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".qwen", in_project: ".qwen", variable: Some("QWEN_HOME") }
    }

    fn settings_file(&self, _part: Part, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join("settings.json")
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        command_entries(&self.server_keys(), program)
    }

    fn hook_entries(&self, hook: &HookCommand, scope: &Scope) -> Vec<Entry> {
        let mut entries = claude_format::entries(hook, "*", &[POST_TOOL_USE, POST_TOOL_USE_FAILURE]);
        entries.extend(members(&["permissions", "allow"], own_calls::rules(&self.skills_folder(scope), &scope.home)));
        entries
    }

    fn read_limits(&self, project: &Path, around: &dyn Surroundings) -> Option<RuleLists> {
        Some(own_rules::for_reading(&self.all_settings(project, around)))
    }

    fn hook_timeout(&self) -> Millis {
        55 * SECOND
    }

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError> {
        claude_format::read_event(event, |mut call| {
            // These are answered in its own screen, which an allow would skip.
            if matches!(call.permission.tool.as_str(), "ask_user_question" | "exit_plan_mode") {
                return None;
            }
            call.permission.tool = name_in_rules(&call.permission.tool).to_owned();
            call.permission.shell = system_shell();
            call.permission.mode = (event["permission_mode"] == "plan").then(|| "plan".to_owned());
            if !is_pre_tool_use(event) {
                let project = own_rules::project_of(&call.permission, around);
                call.permission.rules = own_rules::for_asking(&self.all_settings(&project, around));
            }
            Some(match is_pre_tool_use(event) {
                true => HookCall { occasion: Occasion::Check, comes_second: true, ..call },
                false => HookCall { takes_edits: true, comes_second: false, ..call },
            })
        })
    }

    fn salvage_event(&self, input: &[u8]) -> Value {
        claude_format::salvage_event(input)
    }

    fn hook_output(&self, event: &Value, outcome: Outcome, _: &dyn Surroundings) -> Option<Value> {
        claude_format::output(event, outcome)
    }
}

impl QwenCode {
    fn all_settings(&self, project: &Path, around: &dyn Surroundings) -> Vec<Value> {
        let files = around.scope().and_of(project).map(|scope| self.settings_file(Part::Hook, &scope));
        files.iter().map(|file| around.settings_in(file)).chain([OPTIONS.as_settings(around)]).collect()
    }
}

fn name_in_rules(tool: &str) -> &str {
    match tool {
        "run_shell_command" | "monitor" => "Bash",
        "write_file" => "Write",
        "edit" => "Edit",
        "notebook_edit" => "NotebookEdit",
        "read_file" | "display_image" => "Read",
        "grep_search" => "Grep",
        "glob" => "Glob",
        "web_fetch" => "WebFetch",
        "web_search" => "WebSearch",
        "skill" => "Skill",
        "agent" => "Agent",
        other => other,
    }
}
