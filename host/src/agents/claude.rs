//! Claude Code. Its hook runs on `PermissionRequest` when it would prompt, or on `PreToolUse` for every call.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::hook::{
    EventError, HookCall, Outcome, Purpose, Question, QuestionAnswer, QuestionOption, QuestionTool, ToolInput,
    read_permission, tool_name,
};
use super::profile::Profile;
use super::settings::{Entry, Folder, HookCommand, Part, Scope, stdio_entries};
use crate::base::time::{Millis, SECOND};

const PERMISSION_REQUEST: &str = "PermissionRequest";
const PRE_TOOL_USE: &str = "PreToolUse";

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
            (Part::Hook, _) => self.folder().path(scope).join("settings.json"),
        }
    }

    fn server_entries(&self, program: &str) -> Vec<Entry> {
        stdio_entries(&self.server_keys(), program)
    }

    fn hook_entries(&self, hook: &HookCommand) -> Vec<Entry> {
        let handler = json!({"type": "command", "command": hook.line, "timeout": hook.timeout_seconds});
        vec![Entry::Hook { event: PERMISSION_REQUEST, item: json!({"matcher": "*", "hooks": [handler]}) }]
    }

    fn hook_timeout(&self) -> Millis {
        590 * SECOND
    }

    fn read_event(&self, event: &Value) -> Result<Option<HookCall>, EventError> {
        // Cursor also runs the hooks in Claude Code's settings, and has a hook of its own for the same call.
        if event.get("cursor_version").is_some() || !is_about_permission(event) {
            return Ok(None);
        }
        let mut permission = read_permission(event, &tool_name(event)?)?;
        // Of the agent's modes, only the one that holds allow rules back is carried over.
        if event["permission_mode"] == "plan" {
            permission.mode = Some("plan".to_owned());
        }
        Ok(Some(HookCall {
            permission,
            purpose: purpose(event),
            every_call: is_pre_tool_use(event),
            takes_edits: true,
            takes_note: is_pre_tool_use(event),
        }))
    }

    /// The two events take different answers, so the name is looked for.
    fn salvage_event(&self, input: &[u8]) -> Value {
        let quoted = format!("\"{PRE_TOOL_USE}\"");
        let is_named = input.windows(quoted.len()).any(|window| window == quoted.as_bytes());
        if is_named { json!({"hook_event_name": PRE_TOOL_USE}) } else { Value::Null }
    }

    fn hook_output(&self, event: &Value, mut outcome: Outcome) -> Option<Value> {
        // Claude Code ignores a bare allow for a plan or a question, so their input goes back even if unchanged.
        if let Outcome::Allow { input: input @ None, .. } = &mut outcome
            && !matches!(purpose(event), Purpose::Act)
        {
            *input = event["tool_input"].as_object().cloned();
        }
        output(event, outcome)
    }
}

fn purpose(event: &Value) -> Purpose {
    match event["tool_name"].as_str() {
        Some("AskUserQuestion") => Purpose::AskQuestions(&AskUserQuestion),
        Some("ExitPlanMode") => Purpose::Consult,
        _ => Purpose::Act,
    }
}

pub(super) fn is_pre_tool_use(event: &Value) -> bool {
    event["hook_event_name"] == PRE_TOOL_USE
}

pub(super) fn is_about_permission(event: &Value) -> bool {
    is_pre_tool_use(event) || event["hook_event_name"] == PERMISSION_REQUEST
}

/// Printing nothing hands the call back to the agent.
pub(super) fn output(event: &Value, outcome: Outcome) -> Option<Value> {
    let output = if is_pre_tool_use(event) { pre_tool_use_output(outcome) } else { permission_request_output(outcome) };
    output.map(|output| json!({"hookSpecificOutput": output}))
}

fn pre_tool_use_output(outcome: Outcome) -> Option<Value> {
    let mut output = match outcome {
        Outcome::NoOpinion => return None,
        Outcome::Allow { input, note } => {
            let mut output = json!({"permissionDecision": "allow"});
            if let Some(input) = input {
                output["updatedInput"] = input.into();
            }
            if let Some(note) = note {
                output["additionalContext"] = note.into();
            }
            output
        }
        Outcome::Deny(message) => json!({"permissionDecision": "deny", "permissionDecisionReason": message}),
        // With no output, a call that the agent's own rules allow would run.
        Outcome::Undecided => {
            json!({"permissionDecision": "ask", "permissionDecisionReason": "agent-interact got no answer."})
        }
    };
    output["hookEventName"] = PRE_TOOL_USE.into();
    Some(output)
}

fn permission_request_output(outcome: Outcome) -> Option<Value> {
    let decision = match outcome {
        Outcome::NoOpinion | Outcome::Undecided => return None,
        Outcome::Allow { input: None, .. } => json!({"behavior": "allow"}),
        Outcome::Allow { input: Some(input), .. } => json!({"behavior": "allow", "updatedInput": input}),
        Outcome::Deny(message) => json!({"behavior": "deny", "message": message}),
    };
    Some(json!({"hookEventName": PERMISSION_REQUEST, "decision": decision}))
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
