//! Gemini CLI. Its hook runs on `BeforeTool`, for every call, and is not told whether Gemini CLI would prompt.
//!
//! Nor does a hook's allow spare that prompt: only its policies can. A policy that allowed every call would let all
//! through wherever hooks are off, as in a folder that is not trusted. So ours allows only a call that carries a secret
//! pass, which the hook adds to a call that it allows and takes out of any other.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::rule::RuleLists;

use super::hook::{
    EventError, HookCall, HookEvent, Occasion, Outcome, Sign, ToolInput, TurnChange, UNDECIDED, event_name,
    read_permission, system_shell, text_at, tool_name,
};
use super::own_calls;
use super::profile::{DisplaySource, Profile};
use super::settings::{Entry, Folder, HookCommand, OwnFile, Part, SERVER_NAME, Scope, command_entries, members};
use super::surroundings::Surroundings;
use crate::base::time::{Millis, SECOND};
use crate::base::tokens;

const BEFORE_TOOL: &str = "BeforeTool";
const AFTER_TOOL: &str = "AfterTool";
const BEFORE_AGENT: &str = "BeforeAgent";
const AFTER_AGENT: &str = "AfterAgent";
const SHELL: &str = "run_shell_command";
/// The other tools that take the pass. An MCP tool does not, since its server would get it.
const PASS_TOOLS: [&str; 3] = ["write_file", "replace", "web_fetch"];
const PASS_KEY: &str = "allowed_by";
const PASS_START: &str = "agent-interact-pass-";
/// It asks about a change to one of these whatever its policies say.
const BUILD_FILES: &str = "BUILD WORKSPACE .bazelrc .blazerc Makefile makefile GNUmakefile CMakeLists.txt package.json \
    package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg pyproject.toml go.mod go.sum Cargo.toml \
    Cargo.lock pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts Dockerfile Containerfile";
const BUILD_EXTENSIONS: [&str; 5] = [".bzl", ".bazel", ".bzlmod", ".mk", ".cmake"];

const POLICY: &str = r#"
[[rule]]
mcpName = "agent-interact"
toolName = "*"
decision = "allow"
priority = 0

[[rule]]
toolName = "activate_skill"
argsPattern = '\x00"name":"agent-interact"\x00'
decision = "allow"
priority = 0

# The hook adds this pass to a call that you or your rules have allowed, so that you are not asked twice.
# A command carries it in its folder, since that is all that its parts are checked with.
[[rule]]
toolName = "run_shell_command"
argsPattern = '\x00"dir_path":"[^"]*/PASS/\.\."\x00'
allowRedirection = true
allowCommandSubstitution = true
modes = ["default", "autoEdit"]
decision = "allow"
priority = 0

[[rule]]
toolName = ["write_file", "replace", "web_fetch"]
argsPattern = '\x00"allowed_by":"PASS"\x00'
modes = ["default", "autoEdit"]
interactive = true
decision = "allow"
priority = 0
"#;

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

    fn display_source(&self) -> DisplaySource {
        DisplaySource::AgentIfEmptied
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".gemini", in_project: ".gemini", variable: None }
    }

    /// A pass in a project's files would be no secret.
    fn parts(&self, scope: &Scope) -> &'static [Part] {
        if scope.project.is_some() { &[Part::McpServer, Part::Hook] } else { &Part::ALL }
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join(match part {
            Part::McpServer | Part::Hook => "settings.json",
            Part::OwnFile => "policies/agent-interact.toml",
        })
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        let mut entries = command_entries(&self.server_keys(), program);
        // Gemini CLI takes any variable with AUTH in its name for a secret, and a window needs this one.
        entries.extend(members(&["security", "environmentVariableRedaction", "allowed"], ["XAUTHORITY"]));
        entries
    }

    fn hook_entries(&self, hook: &HookCommand, _: &Scope) -> Vec<Entry> {
        let timeout = hook.timeout_seconds * SECOND;
        let handlers = json!([{"type": "command", "name": SERVER_NAME, "command": hook.line, "timeout": timeout}]);
        vec![
            Entry::Hook { event: BEFORE_TOOL, item: json!({"matcher": "*", "hooks": handlers}) },
            Entry::FurtherHook { event: AFTER_TOOL, item: json!({"hooks": handlers}) },
            Entry::FurtherHook { event: BEFORE_AGENT, item: json!({"hooks": handlers}) },
            Entry::FurtherHook { event: AFTER_AGENT, item: json!({"hooks": handlers}) },
        ]
    }

    /// Sessions that are running have read the present pass, so it stays.
    fn own_file(&self, _program: &str, present: &str) -> Option<OwnFile> {
        let pass = pass_in(present).unwrap_or_else(|| format!("{PASS_START}{}", tokens::new()));
        Some(OwnFile { comment: "#", text: POLICY.replace("PASS", &pass) })
    }

    fn install_note(&self, part: Part) -> Option<&'static str> {
        (part != Part::OwnFile).then_some("Gemini CLI starts MCP servers and hooks only in folders that you trust.")
    }

    /// Its own tools do not read what these files list.
    fn read_limits(&self, project: &Path, around: &dyn Surroundings) -> Option<RuleLists> {
        let ignored = [".gitignore", ".geminiignore"].map(|name| around.text_of(&project.join(name))).join("\n");
        let patterns = ignored.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '!']));
        Some(RuleLists { ask: patterns.map(|pattern| format!("Read({pattern})")).collect(), ..RuleLists::default() })
    }

    fn hook_timeout(&self) -> Millis {
        55 * SECOND
    }

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError> {
        let name = event_name(event)?;
        match name {
            BEFORE_TOOL | AFTER_TOOL => {}
            BEFORE_AGENT => return Ok(HookEvent::of_turn(event, TurnChange::Began)),
            AFTER_AGENT => {
                return Ok(HookEvent::of_turn(event, TurnChange::Finished(text_at(event, "prompt_response"))));
            }
            _ => return Ok(HookEvent::Other),
        }
        let tool = tool_name(event)?;
        let mut permission = read_permission(event, &name_in_rules(&tool))?;
        permission.input = without_pass(permission.input);
        if name == AFTER_TOOL {
            return Ok(HookEvent::CallEnded(permission));
        }
        permission.shell = system_shell();
        let has_policy = self.pass(around).is_some();
        if has_policy {
            permission.rules = own_calls::as_request_rules(&self.skills_folder(around.scope()), &around.scope().home);
        }
        let takes_pass = tool == SHELL || (PASS_TOOLS.contains(&tool.as_str()) && !is_build_file(&permission.input));
        let occasion = match has_policy && self.would_prompt(&tool, around) {
            true if takes_pass => Occasion::MayPrompt,
            true => Occasion::PromptsAnyway,
            false => Occasion::EveryCall,
        };
        // Escape does not end a hook.
        let sign = text_at(event, "transcript_path")
            .map(|file| Sign::Appended { file: file.into(), text: r#""type":"info","content":"Request cancelled.""# });
        Ok(HookEvent::Call(HookCall { occasion, takes_edits: true, sign, ..HookCall::new(permission) }))
    }

    /// There is always output: with none, Gemini CLI reads stderr in its place.
    fn hook_output(&self, event: &Value, outcome: Outcome, around: &dyn Surroundings) -> Option<Value> {
        let given = event["tool_input"].as_object().cloned().unwrap_or_default();
        let clean = without_pass(given.clone());
        let with_input = |mut output: Value, input: ToolInput| {
            if input != given {
                output["hookSpecificOutput"] = json!({"tool_input": input});
            }
            output
        };
        Some(match outcome {
            Outcome::Tell(note) => {
                json!({"hookSpecificOutput": {"hookEventName": AFTER_TOOL, "additionalContext": note}})
            }
            _ if event_name(event).is_ok_and(|name| name != BEFORE_TOOL) => json!({}),
            Outcome::Allow { input, .. } => {
                let (mut input, tool) = (input.unwrap_or(clean), event["tool_name"].as_str().unwrap_or_default());
                if let Some(pass) =
                    self.pass(around).filter(|_| self.would_prompt(tool, around) || is_unattended(around))
                {
                    add_pass(&mut input, tool, &pass);
                }
                with_input(json!({"decision": "allow"}), input)
            }
            Outcome::Deny(message) => json!({"decision": "deny", "reason": message}),
            Outcome::NoOpinion => with_input(json!({}), clean),
            // With no screen, it would wait for ever on its own prompt.
            Outcome::Undecided if is_unattended(around) => json!({"decision": "deny", "reason": UNDECIDED}),
            // `{}` would leave the call to Gemini CLI's policy, which may allow it. This forces its own prompt.
            Outcome::Undecided => json!({"decision": "ask"}),
        })
    }
}

impl GeminiCli {
    fn pass(&self, around: &dyn Surroundings) -> Option<String> {
        pass_in(&around.text_of(&self.settings_file(Part::OwnFile, around.scope())))
    }

    /// By the mode that it was started in. If that has changed since, one of us prompts where the other would have.
    fn would_prompt(&self, tool: &str, around: &dyn Surroundings) -> bool {
        let acts = tool == SHELL || PASS_TOOLS.contains(&tool) || tool.starts_with("mcp_");
        if !acts || is_unattended(around) {
            return false;
        }
        let agent = around.agent_process().cloned().unwrap_or_default();
        let settings = around.settings_in(&self.settings_file(Part::Hook, around.scope()));
        match agent.option("--approval-mode").or(settings["general"]["defaultApprovalMode"].as_str()) {
            _ if agent.has_option(&["-y", "--yolo"]) => false,
            Some("yolo") => false,
            Some("auto_edit") => !PASS_TOOLS.contains(&tool),
            _ => true,
        }
    }
}

fn is_unattended(around: &dyn Surroundings) -> bool {
    around.agent_process().is_some_and(|agent| agent.has_option(&["-p", "--prompt"]) || agent.is_piped())
}

fn is_build_file(input: &ToolInput) -> bool {
    let path = input.get("file_path").and_then(Value::as_str).unwrap_or_default();
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    BUILD_FILES.split(' ').any(|known| known == name) || BUILD_EXTENSIONS.iter().any(|end| name.ends_with(end))
}

fn pass_in(policy: &str) -> Option<String> {
    let (_, rest) = policy.split_once(PASS_START)?;
    let secret: String = rest.chars().take_while(char::is_ascii_hexdigit).collect();
    Some(format!("{PASS_START}{secret}"))
}

fn add_pass(input: &mut ToolInput, tool: &str, pass: &str) {
    if tool == SHELL {
        let folder = input.get("dir_path").and_then(Value::as_str).filter(|folder| !folder.is_empty()).unwrap_or(".");
        input.insert("dir_path".to_owned(), format!("{folder}/{pass}/..").into());
    } else if PASS_TOOLS.contains(&tool) {
        input.insert(PASS_KEY.to_owned(), pass.into());
    }
}

/// A model that has seen a pass, as in a session that was resumed, may well repeat it.
fn without_pass(mut input: ToolInput) -> ToolInput {
    let is_pass = |text: &str| text.starts_with(PASS_START);
    input.retain(|key, value| !(key == PASS_KEY && value.as_str().is_some_and(is_pass)));
    if let Some(Value::String(folder)) = input.get_mut("dir_path") {
        while let Some((before, _)) =
            folder.strip_suffix("/..").and_then(|rest| rest.rsplit_once('/')).filter(|(_, last)| is_pass(last))
        {
            folder.truncate(before.len());
        }
    }
    input
}

/// The name that our rules have for a tool.
fn name_in_rules(tool: &str) -> String {
    match tool {
        SHELL => "Bash".to_owned(),
        "write_file" => "Write".to_owned(),
        "replace" => "Edit".to_owned(),
        "read_file" | "read_many_files" => "Read".to_owned(),
        "grep_search" => "Grep".to_owned(),
        "glob" => "Glob".to_owned(),
        "web_fetch" => "WebFetch".to_owned(),
        "google_web_search" => "WebSearch".to_owned(),
        // The name of an MCP server holds no underscore, so the first one ends it.
        _ => match tool.strip_prefix("mcp_").and_then(|rest| rest.split_once('_')) {
            Some((server, mcp_tool)) if !server.is_empty() => format!("mcp__{server}__{mcp_tool}"),
            _ => tool.to_owned(),
        },
    }
}
