//! The agents' permission hooks. A hook always exits 0, with one thing on stdout that its agent accepts.
//!
//! Each agent's file turns its wire format into a `Hooked` call, and an `Outcome` back into its wire format.

mod claude;
mod codex;
mod cursor;
mod gemini;
mod questions;

use std::io::{Read, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use shared::dialog::permission::{Decider, Subagent};
use shared::dialog::{Permission, Request, Source};
use shared::intake::Intake;
use shared::rule::Behavior;
use shared::{Real, limits};

use crate::agent::Agent;
use crate::client::Client;
use crate::failure::Failure;
use crate::home::Home;
use crate::log::note;
use crate::pairing::Pairing;
use crate::permit::{self, Caller, Gate};
use crate::settings::Ui;
use crate::time::{Millis, SECOND};
use crate::{desk, secret};

/// The prompt's own timeout comes this much before the hook gives up on everything.
const MARGIN: Duration = Duration::from_secs(1);

/// A tool call, as a hook was told of it.
struct Hooked {
    permission: Permission,
    /// The agent calls for every tool use, and not only when it would prompt.
    every_call: bool,
    takes_edits: bool,
}

enum Outcome {
    /// With the whole input, if it has changed.
    Allow(Option<Map<String, Value>>),
    Deny(String),
    /// No rule of ours is about this call, so it is the agent's own affair.
    NoOpinion,
    /// Somebody should have decided, and nobody did.
    Undecided,
}

/// For a model, where an undecided call can only be denied.
pub const UNDECIDED: &str = "This call needs the person's approval, and none was given. Ask them how to go on.";

impl Agent {
    /// Just under the agent's own default timeout for hooks. Cursor publishes none.
    fn patience(self) -> Millis {
        match self {
            Self::Claude | Self::Codex => 590 * SECOND,
            Self::Cursor | Self::Gemini => 55 * SECOND,
        }
    }

    /// Ok(None) for an event that is none of ours.
    fn read(self, event: &Value) -> Result<Option<Hooked>, &'static str> {
        match self {
            Self::Claude => claude::read(event),
            Self::Codex => codex::read(event),
            Self::Cursor => cursor::read(event),
            Self::Gemini => gemini::read(event),
        }
    }

    fn write(self, event: &Value, outcome: Outcome) -> Option<Value> {
        match self {
            Self::Claude => claude::write(event, outcome),
            Self::Codex => codex::write(event, outcome),
            Self::Cursor => Some(cursor::write(event, outcome)),
            Self::Gemini => Some(gemini::write(outcome)),
        }
    }
}

enum Progress {
    Read(Value),
    Done(Outcome),
}

/// The work runs on a thread of its own, so that its panic or its hang still ends in an answer.
pub fn run(agent: Agent, patience: Option<Millis>, client: Result<Client, Failure>) -> ExitCode {
    let patience =
        patience.or(client.as_ref().ok().and_then(|client| client.settings.hook_timeout)).unwrap_or(agent.patience());
    let deadline = Instant::now() + Duration::from_millis(patience);
    let (sender, progress) = mpsc::channel();
    let work = move || {
        let (event, whole) = read_event();
        let _ = sender.send(Progress::Read(event.clone()));
        let hooked = whole.and_then(|()| {
            agent.read(&event).map_err(|fault| Failure::local("The hook's input is not understood", fault))
        });
        let decided = hooked.and_then(|hooked| match (hooked, client) {
            (None, _) => Ok(Outcome::NoOpinion),
            (Some(hooked), Ok(client)) => decide(agent, hooked, &client, deadline),
            (Some(hooked), Err(failure)) => denial(&hooked.permission).ok_or(failure),
        });
        let _ = sender.send(Progress::Done(decided.map_err(note).unwrap_or(Outcome::Undecided)));
    };
    let _ = std::thread::Builder::new().stack_size(8 << 20).spawn(work);
    let mut event = Value::Null;
    let outcome = loop {
        match progress.recv_timeout((deadline + MARGIN).saturating_duration_since(Instant::now())) {
            Ok(Progress::Read(read)) => event = read,
            Ok(Progress::Done(outcome)) => break outcome,
            Err(_) => break Outcome::Undecided,
        }
    };
    if let Some(output) = agent.write(&event, outcome) {
        let _ = std::io::stdout().write_all(format!("{output}\n").as_bytes());
    }
    ExitCode::SUCCESS
}

/// The event, and whether all of it could be read. If not, its name is still looked for: the safe answer depends on it.
fn read_event() -> (Value, Result<(), Failure>) {
    let mut bytes = Vec::new();
    let read =
        std::io::stdin().take(limits::REQUEST_BYTES as u64).read_to_end(&mut bytes).map_err(|error| error.to_string());
    let text = read.and_then(|_| shared::intake::text(&bytes).map_err(|refusal| refusal.to_string()));
    // Strictly, and with no mending: what is judged must be exactly what the agent will run.
    match text.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string())) {
        Ok(event) => (event, Ok(())),
        Err(cause) => {
            let named = String::from_utf8_lossy(&bytes).contains("\"PreToolUse\"").then_some("PreToolUse");
            (
                serde_json::json!({"hook_event_name": named}),
                Err(Failure::local("The hook's input cannot be read", cause)),
            )
        }
    }
}

/// With broken settings or flags nothing can be shown, and the deny rules still hold.
fn denial(permission: &Permission) -> Option<Outcome> {
    let verdict = Gate::new(&Home::find().ok()?).verdict(permission);
    (verdict.behavior == Behavior::Deny && verdict.decider == Some(Decider::Rule))
        .then(|| Outcome::Deny(verdict.refusal()))
}

fn decide(
    agent: Agent,
    Hooked { permission, every_call, takes_edits }: Hooked,
    client: &Client,
    deadline: Instant,
) -> Result<Outcome, Failure> {
    let cwd = permission.cwd.clone();
    let mut request = Request::from(permission);
    permit::fill_cwd(&mut request);
    let gate = Gate::new(&client.home);
    let Some((permission, mut verdict)) =
        request.permission().map(|permission| (permission.clone(), gate.verdict(permission)))
    else {
        return Ok(Outcome::Undecided);
    };
    // Claude Code writes its plan to a file while it plans, so what plan mode would deny is left to the person.
    if verdict.decider == Some(Decider::Mode) {
        let mut modeless = permission.clone();
        modeless.mode = Default::default();
        match gate.verdict(&modeless) {
            ruled if ruled.behavior == Behavior::Ask && ruled.decider == Some(Decider::Rule) => verdict = ruled,
            _ => (verdict.behavior, verdict.decider) = (Behavior::Ask, None),
        }
    }
    let consults = agent == Agent::Claude && matches!(permission.tool.as_str(), "AskUserQuestion" | "ExitPlanMode");
    if every_call
        && verdict.behavior == Behavior::Ask
        && verdict.decider.is_none()
        && !client.settings.prompt_all
        && !consults
    {
        return Ok(Outcome::NoOpinion);
    }
    let source =
        Source { agent: Some(agent.name().to_owned()), project: cwd.and_then(|cwd| desk::project_name(cwd.as_ref())) };
    request.source = Some(source.clone());
    let ask = |mut request: Request| {
        let desk = client.desk();
        if !desk.offers_windows() && desk.ui != Ui::Browser && !Pairing::new(&client.home).has_browsers() {
            return Err(Failure::local(
                "There is nobody to show the prompt to",
                "there is no display, and no browser is paired",
            ));
        }
        request.source = Some(source.clone());
        request.timeout = Some(Real(deadline.saturating_duration_since(Instant::now()).as_secs_f64().max(0.001)));
        client.bound_dialog(Intake { request, warnings: Vec::new() }, |_| {})
    };
    if consults && permission.tool == "AskUserQuestion" && verdict.behavior == Behavior::Ask {
        return questions::ask(permission.input, ask);
    }
    let settled = gate.conclude(&secret::dialog_id(), &mut request, verdict, Caller { reads_files: true, takes_edits });
    let answer = settled.map_or_else(|| ask(request), Ok)?;
    answer.warnings.iter().for_each(|warning| note(&warning.message));
    Ok(match permit::decision_of(&answer) {
        None => Outcome::Undecided,
        // Claude Code ignores a bare allow for a plan.
        Some(decision) if decision.allowed => Outcome::Allow(decision.input.or(consults.then_some(permission.input))),
        Some(decision) => {
            Outcome::Deny(decision.message.unwrap_or_else(|| refusal(&permission.tool, decision.decided_by).to_owned()))
        }
    })
}

pub fn refusal(tool: &str, decider: Decider) -> &'static str {
    match (tool, decider) {
        ("ExitPlanMode", Decider::Person) => {
            "The person did not approve this plan. Keep planning, and ask what to change."
        }
        _ => "The person denied this call. Do not try it another way: ask how to go on.",
    }
}

fn text(event: &Value, key: &str) -> Option<String> {
    event[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// The fields that Claude Code's, Codex's and Gemini's events have alike.
fn permission_of(event: &Value, tool: &str) -> Result<Permission, &'static str> {
    let mut permission =
        Permission::new(tool, event["tool_input"].as_object().ok_or("tool_input is not an object")?.clone());
    permission.cwd = text(event, "cwd");
    permission.session = text(event, "session_id");
    permission.subagent = text(event, "agent_id").map(|id| Subagent { id: Some(id), ..Subagent::default() });
    // The agent has applied its own mode before it asks us, so that mode must not answer for the person here.
    Ok(permission)
}

fn tool_of(event: &Value) -> Result<&str, &'static str> {
    event["tool_name"].as_str().filter(|tool| !tool.is_empty()).ok_or("tool_name is missing")
}
