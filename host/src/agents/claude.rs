//! Claude Code. `PreToolUse` comes for every call, and then `PermissionRequest`, beside its own prompt, if it has one.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use shared::rule::RuleLists;

use super::claude_format::{self, POST_TOOL_USE, POST_TOOL_USE_FAILURE, is_pre_tool_use};
use super::hook::{
    EventError, HookCall, HookEvent, Occasion, Outcome, Purpose, Question, QuestionAnswer, QuestionOption,
    QuestionTool, Sign, ToolInput,
};
use super::own_calls;
use super::own_rules::{self, Options};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Part, Scope, members, stdio_entries};
use super::surroundings::Surroundings;
use crate::base::time::{Millis, SECOND};

/// Plans and questions always come to `PermissionRequest`, where the person may answer in the terminal too.
const ALL_BUT_CONSULTING: &str = "^(?!(AskUserQuestion|ExitPlanMode)$)";
const MANAGED_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    "C:/Program Files/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

const OPTIONS: Options = Options {
    allow: &["--allowedTools", "--allowed-tools"],
    deny: &["--disallowedTools", "--disallowed-tools"],
    folders: &["--add-dir"],
};

pub(super) struct ClaudeCode;

impl Profile for ClaudeCode {
    fn name(&self) -> &'static str {
        "Claude Code"
    }

    fn program(&self) -> &'static str {
        "claude"
    }

    fn command_variables(&self) -> &'static [&'static str] {
        &["CLAUDECODE"]
    }

    /// `claude-ai` is the desktop app.
    fn is_mcp_client(&self, name: &str) -> bool {
        name.starts_with("claude") && name != "claude-ai"
    }

    fn loads_tools_on_demand(&self) -> bool {
        true
    }

    fn session_variable(&self) -> Option<&'static str> {
        Some("CLAUDE_CODE_SESSION_ID")
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".claude", in_project: ".claude", variable: Some("CLAUDE_CONFIG_DIR") }
    }

    fn skills_folder(&self, scope: &Scope) -> PathBuf {
        self.folder().path(scope).join("skills")
    }

    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf {
        match (part, &scope.project) {
            (Part::McpServer, Some(project)) => project.join(".mcp.json"),
            (Part::McpServer, None) => self.folder().moved_to().as_ref().unwrap_or(&scope.home).join(".claude.json"),
            (Part::Hook | Part::OwnFile, _) => self.folder().path(scope).join("settings.json"),
        }
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        stdio_entries(&self.server_keys(), program)
    }

    fn hook_entries(&self, hook: &HookCommand, scope: &Scope) -> Vec<Entry> {
        let mut entries = claude_format::entries(hook, ALL_BUT_CONSULTING, &[POST_TOOL_USE, POST_TOOL_USE_FAILURE]);
        entries.extend(members(&["permissions", "allow"], own_calls::rules(&self.skills_folder(scope), &scope.home)));
        // In its sandbox a command can neither write the state folder nor reach the host.
        entries.extend(members(&["sandbox", "excludedCommands"], own_calls::command_patterns()));
        entries
    }

    fn read_limits(&self, project: &Path, around: &dyn Surroundings) -> Option<RuleLists> {
        let mut rules = own_rules::for_reading(&self.all_settings(project, around));
        rules.allow.push("Read(~/.claude/plans/**)".to_owned());
        Some(rules)
    }

    fn hook_timeout(&self) -> Millis {
        590 * SECOND
    }

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError> {
        // Cursor and Copilot CLI also run the hooks in Claude Code's settings, and have their own for the same call.
        let is_copilots = event.get("transcript_path").is_none() && std::env::var_os("COPILOT_PROJECT_DIR").is_some();
        if event.get("cursor_version").is_some() || is_copilots {
            return Ok(HookEvent::Other);
        }
        claude_format::read_event(event, |mut call| {
            // Of the agent's modes, only the one that holds allow rules back is carried over.
            call.permission.mode = (event["permission_mode"] == "plan").then(|| "plan".to_owned());
            if !is_pre_tool_use(event) {
                let project = own_rules::project_of(&call.permission, around);
                call.permission.rules = own_rules::for_asking(&self.all_settings(&project, around));
            }
            let call = HookCall { purpose: purpose(event), takes_edits: true, ..call };
            Some(match is_pre_tool_use(event) {
                true => HookCall { occasion: Occasion::EveryCall, takes_note: true, ..call },
                false => {
                    HookCall { sign: self.own_answer(around).filter(|_| call.permission.subagent.is_none()), ..call }
                }
            })
        })
    }

    fn salvage_event(&self, input: &[u8]) -> Value {
        claude_format::salvage_event(input)
    }

    fn hook_output(&self, event: &Value, mut outcome: Outcome, _: &dyn Surroundings) -> Option<Value> {
        // Claude Code ignores a bare allow for a plan or a question, so their input goes back even if unchanged.
        if let Outcome::Allow { input: input @ None, .. } = &mut outcome
            && !matches!(purpose(event), Purpose::Act)
        {
            *input = event["tool_input"].as_object().cloned();
        }
        claude_format::output(event, outcome)
    }
}

impl ClaudeCode {
    fn all_settings(&self, project: &Path, around: &dyn Surroundings) -> Vec<Value> {
        let in_folders = around.scope().and_of(project).into_iter().flat_map(|scope| {
            ["settings.json", "settings.local.json"].map(|name| self.folder().path(&scope).join(name))
        });
        let mut all: Vec<Value> =
            in_folders.chain([MANAGED_SETTINGS.into()]).map(|file| around.settings_in(&file)).collect();
        // The option holds settings, or names a file of them.
        let given = around.agent_process().and_then(|agent| agent.values(&["--settings"]).first().copied());
        all.extend(
            given.map(|given| serde_json::from_str(given).unwrap_or_else(|_| around.settings_in(&project.join(given)))),
        );
        all.push(OPTIONS.as_settings(around));
        all
    }

    /// A Yes in its own prompt does not end our hook. The file in which it lists the session shows it.
    fn own_answer(&self, around: &dyn Surroundings) -> Option<Sign> {
        let file =
            self.folder().path(around.scope()).join("sessions").join(std::env::var("CLAUDE_PID").ok()? + ".json");
        Some(Sign::Changed { file, from: r#""status":"waiting""#, to: r#""status":"busy""# })
    }
}

fn purpose(event: &Value) -> Purpose {
    match event["tool_name"].as_str() {
        Some("AskUserQuestion") => Purpose::AskQuestions(&AskUserQuestion),
        Some("ExitPlanMode") => Purpose::Consult,
        _ => Purpose::Act,
    }
}

struct AskUserQuestion;

impl QuestionTool for AskUserQuestion {
    fn questions(&self, input: &ToolInput) -> Result<Vec<Question>, serde_json::Error> {
        let questions = Vec::<WireQuestion>::deserialize(input.get("questions").unwrap_or(&Value::Null))?;
        Ok(questions.into_iter().map(Question::from).collect())
    }

    fn with_answers(&self, mut input: ToolInput, answers: Vec<QuestionAnswer>) -> ToolInput {
        let mut by_question = Map::new();
        for answer in answers {
            if let Some(note) = answer.note {
                let annotations = object(input.entry("annotations").or_insert(Value::Null));
                object(&mut annotations[&answer.question])["notes"] = note.into();
            }
            by_question.insert(answer.question, answer.picked.join(", ").into());
        }
        input.insert("answers".to_owned(), by_question.into());
        input
    }
}

/// `value`, which is first made an empty object if it is none.
fn object(value: &mut Value) -> &mut Value {
    if !value.is_object() {
        *value = json!({});
    }
    value
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireQuestion {
    question: String,
    header: Option<String>,
    #[serde(default)]
    multi_select: bool,
    options: Vec<WireOption>,
}

#[derive(Deserialize)]
struct WireOption {
    label: String,
    description: Option<String>,
    preview: Option<String>,
}

impl From<WireQuestion> for Question {
    fn from(wire: WireQuestion) -> Self {
        let options = wire.options.into_iter().map(QuestionOption::from).collect();
        Self { text: wire.question, header: wire.header, allow_multiple: wire.multi_select, options }
    }
}

impl From<WireOption> for QuestionOption {
    fn from(wire: WireOption) -> Self {
        Self { label: wire.label, description: wire.description, preview: wire.preview }
    }
}
