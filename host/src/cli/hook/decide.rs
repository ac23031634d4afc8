//! From a tool call to its outcome: the rules first, and then the person.

use std::time::Instant;

use policy::{AskCause, DenyCause, Verdict};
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
        None => Outcome::Undecided,
        Some(Decision::Allow { input, .. }) => Outcome::Allow { input, note: answer.note },
        Some(Decision::Deny { message, by, .. }) => {
            Outcome::Deny(message.unwrap_or_else(|| denial_text(&call.permission.tool, by).to_owned()))
        }
    })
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
