//! What the audit log is told of a request and its answer.

use policy::{PATH_KEYS, apply_patch};
use serde_json::{Map, Value};
use shared::answer::Answer;
use shared::dialog::Request;
use shared::dialog::permission::Decision;
use shared::rule::Life;

use crate::base::home::Home;
use crate::base::log::note;
use crate::store::audit::{self, Entry};

/// With no answer, the prompt could not be shown. A log that cannot be written holds up no decision.
pub fn log(home: &Home, request: &Request, answer: Option<&Answer>, saved_for: Option<Life>) {
    let Some(permission) = request.permission() else { return };
    let mut entry = Entry {
        dialog_id: answer.map(|answer| answer.dialog_id.to_string()),
        agent: request.source.as_ref().and_then(|source| source.agent.clone()),
        session: permission.session.clone(),
        subagent: permission.subagent.as_ref().and_then(|subagent| subagent.id.clone()),
        cwd: permission.cwd.clone(),
        mode: permission.mode.clone(),
        tool: permission.tool.clone(),
        subject: subject(&permission.tool, &permission.input),
        action: answer.map_or("failed", |answer| &answer.action).to_owned(),
        saved_for: saved_for.map(Into::into),
        ..Entry::default()
    };
    match answer.and_then(Decision::of) {
        Some(Decision::Allow { by, input, rules }) => {
            entry.allowed = true;
            entry.message = answer.and_then(|answer| answer.note.clone());
            entry.decided_by = Some(by.into());
            entry.edited_to = input.and_then(|input| subject(&permission.tool, &input));
            entry.rules = rules;
        }
        Some(Decision::Deny { by, message, rules }) => {
            entry.decided_by = Some(by.into());
            entry.message = message;
            entry.rules = rules;
        }
        None => {}
    }
    if let Err(error) = audit::append(home, &entry) {
        note(format_args!("the audit log could not be written: {error}"));
    }
}

/// What the call is about, and not the text of files: that may be large, and secret.
fn subject(tool: &str, input: &Map<String, Value>) -> Option<String> {
    if tool == "apply_patch" {
        let headers: Vec<&str> =
            apply_patch::find(input)?.text.lines().filter(|line| line.starts_with("*** ")).collect();
        return Some(headers.join("\n"));
    }
    let mut keys = ["command"].into_iter().chain(PATH_KEYS).chain(["url"]);
    keys.find_map(|key| input.get(key)?.as_str()).map(str::to_owned)
}
