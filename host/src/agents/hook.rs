//! What a permission hook is asked and what it answers, apart from any one agent's format.

use std::path::PathBuf;

use serde_json::{Map, Value};
use shared::dialog::permission::{Decider, Permission, Shell, Subagent};

/// For a model, where an undecided call can only be denied.
pub const UNDECIDED: &str = "This call needs the person's approval, and none was given. Ask them how to go on.";

/// For a model, where a call was denied with no reason given.
pub fn denial_text(tool: &str, decider: Decider) -> &'static str {
    if tool == "ExitPlanMode" && decider == Decider::Person {
        "The person did not approve this plan. Keep planning, and ask what to change."
    } else {
        "The person denied this call. Do not try it another way: ask how to go on."
    }
}

/// A tool's arguments.
pub type ToolInput = Map<String, Value>;

pub enum HookEvent {
    Call(HookCall),
    /// It has run, so any question about it has been answered.
    CallEnded(Permission),
    /// About the agent of a session, and not one of its sub-agents.
    Turn(TurnEvent),
    Other,
}

pub struct TurnEvent {
    pub session: String,
    pub cwd: Option<String>,
    pub change: TurnChange,
}

pub enum TurnChange {
    Began,
    /// With its last words, if it gives them.
    Finished(Option<String>),
    /// The person has stopped it, or quit.
    BrokenOff,
}

impl HookEvent {
    pub(super) fn of_turn(event: &Value, change: TurnChange) -> Self {
        let Some(session) = text_at(event, "session_id").or(text_at(event, "conversation_id")) else {
            return Self::Other;
        };
        let cwd = text_at(event, "cwd").or_else(|| event["workspace_roots"][0].as_str().map(str::to_owned));
        let cwd = cwd.map(|cwd| policy::native_path(&cwd).into_owned());
        Self::Turn(TurnEvent { session, cwd, change })
    }
}

/// The tool call that a hook is asked about.
pub struct HookCall {
    pub permission: Permission,
    pub purpose: Purpose,
    pub occasion: Occasion,
    /// Of two events about one call this is the later, and the person may have answered at the first.
    pub comes_second: bool,
    /// An allow here also answers a later request to leave the sandbox, of which there is no sign yet.
    pub may_leave_sandbox: bool,
    /// The agent honours a changed input.
    pub takes_edits: bool,
    /// The agent passes a note on to the model with an allow.
    pub takes_note: bool,
    /// How to tell that the question has gone, where the agent does not end the hook then.
    pub sign: Option<Sign>,
}

impl HookCall {
    pub(super) fn new(permission: Permission) -> Self {
        let (purpose, occasion) = (Purpose::Act, Occasion::Prompt);
        Self {
            permission,
            purpose,
            occasion,
            comes_second: false,
            may_leave_sandbox: false,
            takes_edits: false,
            takes_note: false,
            sign: None,
        }
    }
}

/// What the agent does if the hook has no opinion, and what an allow spares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// It prompts, unless we allow.
    Prompt,
    /// It does not say, and we take it that it prompts, unless the call only looks at something.
    MayPrompt,
    /// It runs most such calls with no prompt, or tells us again before it shows one.
    EveryCall,
    /// As `EveryCall`, and an allow spares no prompt. Only the restrictions count here.
    Check,
    /// An earlier event has told of this call. This one only needs the same answer.
    Repeat,
    /// It prompts even if we allow.
    PromptsAnyway,
}

#[derive(Clone)]
pub enum Sign {
    /// This text is added to the file.
    Appended { file: PathBuf, text: &'static str },
    /// The file holds one text, and later the other.
    Changed { file: PathBuf, from: &'static str, to: &'static str },
}

pub enum Purpose {
    /// The tool does something, and needs permission for it.
    Act,
    /// The tool is there to get the person's approval, of a plan for example.
    Consult,
    /// The tool is there to put questions to the person.
    AskQuestions(&'static dyn QuestionTool),
}

/// The format of a tool that puts questions to the person. A hook answers them by changing the tool's input.
pub trait QuestionTool {
    fn questions(&self, input: &ToolInput) -> Result<Vec<Question>, serde_json::Error>;

    fn with_answers(&self, input: ToolInput, answers: Vec<QuestionAnswer>) -> ToolInput;
}

pub struct Question {
    pub text: String,
    /// A word or two for the topic.
    pub header: Option<String>,
    pub allow_multiple: bool,
    pub options: Vec<QuestionOption>,
}

pub struct QuestionOption {
    pub label: String,
    pub description: Option<String>,
    pub preview: Option<String>,
}

pub struct QuestionAnswer {
    pub question: String,
    /// The labels of the options that the person picked, and then anything that they wrote.
    pub picked: Vec<String>,
    /// What they added to that.
    pub note: Option<String>,
}

pub enum Outcome {
    /// With the whole input, if it has changed, and words for the model, if the call `takes_note`.
    Allow { input: Option<ToolInput>, note: Option<String> },
    /// With the reason, for the model.
    Deny(String),
    /// No rule of ours is about this call, so the agent decides as if there were no hook.
    NoOpinion,
    /// Somebody should have decided, and nobody did.
    Undecided,
    /// Words for the model, about a call that has ended.
    Tell(String),
}

/// What is wrong with a hook's input.
pub struct EventError(pub &'static str);

/// The text at a key of an event. An empty one counts as missing.
pub(super) fn text_at(event: &Value, key: &str) -> Option<String> {
    event[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

pub(super) fn event_name(event: &Value) -> Result<&str, EventError> {
    event["hook_event_name"].as_str().ok_or(EventError("hook_event_name is missing"))
}

pub(super) fn tool_name(event: &Value) -> Result<String, EventError> {
    text_at(event, "tool_name").ok_or(EventError("tool_name is missing"))
}

/// The shell of an agent that uses the system's own, if that is not bash or zsh.
pub(super) fn system_shell() -> Option<Shell> {
    cfg!(windows).then_some(Shell::PowerShell)
}

/// With our name for each argument that the agent has another for. `keys` has its name, and then ours.
pub(super) fn renamed(input: ToolInput, keys: &[(&str, &str)]) -> ToolInput {
    let ours = |key: String| keys.iter().find(|(theirs, _)| *theirs == key).map_or(key, |(_, ours)| (*ours).to_owned());
    // If it has both names, the agent's own must count, as it does in the tool.
    let (with_ours, rest): (Vec<_>, Vec<_>) =
        input.into_iter().partition(|(key, _)| keys.iter().any(|(_, ours)| ours == key));
    with_ours.into_iter().chain(rest).map(|(key, value)| (ours(key), value)).collect()
}

/// Undoes `renamed` for an input that came as `original`.
pub(super) fn renamed_back(input: ToolInput, keys: &[(&str, &str)], original: &Value) -> ToolInput {
    let used = keys.iter().filter(|(theirs, _)| original.get(theirs).is_some());
    renamed(input, &Vec::from_iter(used.map(|(theirs, ours)| (*ours, *theirs))))
}

/// Reads the fields that most agents' events have alike.
///
/// The mode is left out: the agent has applied it before it asks us, so it must not answer for the person here.
pub(super) fn read_permission(event: &Value, tool: &str) -> Result<Permission, EventError> {
    let input = event["tool_input"].as_object().ok_or(EventError("tool_input is not an object"))?;
    let mut permission = Permission::new(tool, input.clone());
    permission.cwd = text_at(event, "cwd").map(|cwd| policy::native_path(&cwd).into_owned());
    permission.session = text_at(event, "session_id");
    permission.subagent = text_at(event, "agent_id").map(|id| Subagent { id: Some(id), ..Subagent::default() });
    Ok(permission)
}
