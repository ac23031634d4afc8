//! From a tool call to its outcome: the rules first, and then the person.

use std::time::Instant;

use policy::{AskCause, DenyCause, Verdict};
use shared::answer::Answer;
use shared::dialog::Request;
use shared::dialog::permission::Decision;

use super::prompter::Prompter;
use super::questions;
use crate::agents::hook::{HookCall, Outcome, Purpose};
use crate::agents::{Agent, denial_text};
use crate::base::error::Error;
use crate::base::home::Home;
use crate::base::log::note;
use crate::base::tokens;
use crate::client::Client;
use crate::permissions::{self, Caller, Permissions};

const STALE: &str = "Its file changed after the call was shown to the person.";

pub(super) fn by_rules_or_person(
    agent: Agent,
    call: HookCall,
    client: &Client,
    deadline: Instant,
) -> Result<Outcome, Error> {
    let prompter = Prompter::new(client, agent, call.permission.cwd.as_deref(), deadline);
    let mut request = Request::from(call.permission.clone());
    request.source = Some(prompter.source());
    permissions::fill_cwd(&mut request);
    let Some(permission) = request.permission() else { return Ok(Outcome::Undecided) };
    let judgement = client.permissions().judge(permission, caller(&call));

    match (&call.purpose, judgement.verdict()) {
        // Most of these calls the agent would run with no prompt of its own, so ours would be one too many.
        (Purpose::Act, Verdict::Ask(AskCause::Unruled)) if call.every_call && !client.settings.prompt_all => {
            return Ok(Outcome::NoOpinion);
        }
        (Purpose::AskQuestions(tool), Verdict::Ask(_)) => {
            return questions::ask(*tool, call.permission.input, &prompter);
        }
        _ => {}
    }

    let answer = match judgement.conclude(&tokens::dialog_id(), &mut request) {
        Some(answer) => answer,
        None => prompter.ask(request)?,
    };
    for warning in &answer.warnings {
        note(&warning.message);
    }
    Ok(match Decision::of(&answer) {
        None => unanswered(&answer),
        Some(Decision::Allow { input, .. }) => {
            let note = answer.note.map(|note| format!("The person allowed this call, and added: {note}"));
            let sentences: Vec<String> = note.into_iter().chain(answer.stale.then(|| STALE.to_owned())).collect();
            Outcome::Allow { input, note: (!sentences.is_empty()).then(|| sentences.join("\n")) }
        }
        Some(Decision::Deny { message, by, .. }) => {
            Outcome::Deny(message.unwrap_or_else(|| denial_text(&call.permission.tool, by).to_owned()))
        }
    })
}

/// The call goes back to the agent's own prompt, unless the model has something to learn. Only a denial can tell it.
fn unanswered(answer: &Answer) -> Outcome {
    let mut sentences = Vec::new();
    if answer.stale {
        sentences.push(format!("{STALE} Read it again, and then repeat the call if it still fits."));
    }
    if let Some(draft) = &answer.draft {
        sentences.extend(draft.note.as_ref().map(|note| format!("The person had written: {note}")));
        sentences.extend(draft.data.as_ref().map(|data| format!("They had changed its input to: {}", data["input"])));
    }
    if sentences.is_empty() {
        return Outcome::Undecided;
    }
    Outcome::Deny(format!("This call was not allowed, and has not run.\n{}", sentences.join("\n")))
}

/// The denial, if a rule denies the call. This needs neither the settings nor a host.
pub(super) fn by_deny_rules(call: &HookCall) -> Option<Outcome> {
    let home = Home::find().ok()?;
    let judgement = Permissions::new(&home).judge(&call.permission, caller(call));
    match judgement.verdict() {
        verdict @ Verdict::Deny(DenyCause::Rules(_)) => verdict.denial().map(Outcome::Deny),
        _ => None,
    }
}

/// The mode is the agent's to enforce. Claude Code, for one, writes its plan to a file while it is in plan mode.
fn caller(call: &HookCall) -> Caller {
    Caller { reads_files: true, takes_edits: call.takes_edits, takes_note: call.takes_note, enforces_mode: true }
}
