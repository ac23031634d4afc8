//! OpenCode. It runs no hooks, so a plugin of ours, `host/skill/opencode-plugin.js`, runs the hook with Claude Code's
//! events and OpenCode's own names for tools.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::rule::RuleLists;

use super::claude_format::{self, is_pre_tool_use};
use super::hook::{EventError, HookCall, HookEvent, Occasion, Outcome, UNDECIDED, renamed, renamed_back, system_shell};
use super::own_calls;
use super::profile::Profile;
use super::settings::{Entry, Folder, Keys, OwnFile, Part, SERVER_NAME, Scope, keys_below};
use super::surroundings::Surroundings;
use crate::base::time::{Millis, SECOND};

const PLUGIN: &str = include_str!("../../skill/opencode-plugin.js");
/// Its names for arguments, and ours.
const KEYS: [(&str, &str); 6] = [
    ("filePath", "file_path"),
    ("oldString", "old_string"),
    ("newString", "new_string"),
    ("replaceAll", "replace_all"),
    ("patchText", "patch"),
    ("name", "skill"),
];

pub(super) struct OpenCode;

impl Profile for OpenCode {
    fn name(&self) -> &'static str {
        "OpenCode"
    }

    fn program(&self) -> &'static str {
        "opencode"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["OPENCODE"]
    }

    /// For a server with resources, it adds three tools of its own to every request.
    fn wants_resources(&self) -> bool {
        false
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".config/opencode", in_project: ".opencode", variable: Some("OPENCODE_CONFIG_DIR") }
    }

    fn guarded_names(&self) -> Vec<&'static str> {
        vec![".opencode", "opencode.json", "opencode.jsonc"]
    }

    fn parts(&self, _: &Scope) -> &'static [Part] {
        &[Part::McpServer, Part::OwnFile]
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        let moved = std::env::var_os("XDG_CONFIG_HOME").filter(|base| !base.is_empty() && scope.project.is_none());
        let folder = moved.map_or_else(|| self.folder().path(scope), |base| Path::new(&base).join("opencode"));
        folder.join(match part {
            Part::McpServer => "opencode.json",
            Part::Hook | Part::OwnFile => "plugins/agent-interact.js",
        })
    }

    fn server_keys(&self) -> Keys {
        vec!["mcp", SERVER_NAME]
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        let server = self.server_keys();
        vec![
            Entry::Value(keys_below(&server, &["type"]), json!("local")),
            Entry::Value(keys_below(&server, &["command"]), json!([program, "mcp"])),
        ]
    }

    fn server_program<'table>(&self, server: &'table Value) -> Option<&'table str> {
        server["command"][0].as_str()
    }

    fn own_file(&self, program: &str, _present: &str) -> Option<OwnFile> {
        let text = PLUGIN
            .replace("'{{program}}'", &json!(program).to_string())
            .replace("['{{patterns}}']", &json!(Vec::from_iter(own_calls::command_patterns())).to_string());
        Some(OwnFile { comment: "//", text })
    }

    fn read_limits(&self, project: &Path, around: &dyn Surroundings) -> Option<RuleLists> {
        let mut rules =
            RuleLists { ask: vec!["Read(*.env)".to_owned(), "Read(*.env.*)".to_owned()], ..RuleLists::default() };
        let in_folders = around.scope().and_of(project).map(|scope| self.settings_file(Part::McpServer, &scope));
        for file in in_folders.into_iter().chain([project.join("opencode.json")]) {
            for settings in [around.settings_in(&file), around.settings_in(&file.with_extension("jsonc"))] {
                let patterns = settings["permission"]["read"].as_object().into_iter().flatten();
                // A later pattern may allow what an earlier one denies, so these ask.
                rules.ask.extend(
                    patterns.filter(|(_, action)| *action != "allow").map(|(pattern, _)| format!("Read({pattern})")),
                );
            }
        }
        Some(rules)
    }

    /// The plugin sets no limit.
    fn hook_timeout(&self) -> Millis {
        900 * SECOND
    }

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError> {
        claude_format::read_event(event, |mut call| {
            let permission = &mut call.permission;
            permission.tool = name_in_rules(&permission.tool, &event["mcp_servers"]);
            if ["Write", "Edit", "Read", "Skill", "apply_patch"].contains(&permission.tool.as_str()) {
                permission.input = renamed(std::mem::take(&mut permission.input), &KEYS);
            }
            permission.shell = system_shell();
            permission.rules = own_calls::as_request_rules(&self.skills_folder(around.scope()), &around.scope().home);
            Some(match is_pre_tool_use(event) {
                true => HookCall { occasion: Occasion::EveryCall, takes_edits: true, takes_note: true, ..call },
                false => HookCall { takes_note: true, ..call },
            })
        })
    }

    fn salvage_event(&self, input: &[u8]) -> Value {
        claude_format::salvage_event(input)
    }

    /// The plugin is ours, so both events take one answer.
    fn hook_output(&self, event: &Value, outcome: Outcome, _: &dyn Surroundings) -> Option<Value> {
        Some(match outcome {
            Outcome::Allow { input, note } => {
                let input = input.map(|input| renamed_back(input, &KEYS, &event["tool_input"]));
                json!({"decision": "allow", "input": input, "message": note})
            }
            Outcome::Deny(message) => json!({"decision": "deny", "message": message}),
            // A plugin cannot force a prompt.
            Outcome::Undecided if is_pre_tool_use(event) => json!({"decision": "deny", "message": UNDECIDED}),
            Outcome::Undecided | Outcome::NoOpinion | Outcome::Tell(_) => json!({}),
        })
    }
}

/// An MCP tool is `server_tool`, and either may hold an underscore. The longest name of a server that fits counts.
fn name_in_rules(tool: &str, servers: &Value) -> String {
    let known = match tool {
        "bash" => "Bash",
        "write" => "Write",
        "edit" => "Edit",
        "read" => "Read",
        "grep" => "Grep",
        "glob" => "Glob",
        "webfetch" => "WebFetch",
        "websearch" => "WebSearch",
        "skill" => "Skill",
        "task" => "Agent",
        _ => {
            let servers = servers.as_array().into_iter().flatten().filter_map(Value::as_str);
            let splits = servers.filter_map(|server| Some((server, tool.strip_prefix(server)?.strip_prefix('_')?)));
            let longest = splits.max_by_key(|(server, _)| server.len());
            return longest.map_or_else(|| tool.to_owned(), |(server, name)| format!("mcp__{server}__{name}"));
        }
    };
    known.to_owned()
}
