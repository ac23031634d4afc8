//! From a tool call to its outcome: the rules first, and then the person, who is asked once for each call.

use policy::{AskCause, DenyCause, Verdict};
use shared::answer::Answer;
use shared::dialog::permission::{Decision, Risk};
use shared::dialog::{Permission, Request};
use shared::rule::RuleLists;

use super::prompter::Prompter;
use super::{plan, questions, telling};
use crate::agents::denial_text;
use crate::agents::hook::{HookCall, Occasion, Outcome, Purpose};
use crate::base::error::Error;
use crate::base::home::Home;
use crate::base::log::note;
use crate::base::tokens;
use crate::permissions::{self, Caller, Judgement, Permissions};
use crate::store::hook_calls::{CallState, Turn};

/// Agents run these with no prompt. The list allows nothing: it only leaves a call to its agent.
const LOOKING_COMMANDS: &str = "ls,pwd,cat,head,tail,wc,grep,rg,find,stat,which,whoami,echo,sort,uniq,cut,sed -n,git status,git diff,git log,git show";

pub(super) fn by_rules_or_person(prompter: &Prompter<'_>) -> Outcome {
    let Prompter { client, call, .. } = prompter;
    let mut request = Request::from(call.permission.clone());
    request.source = Some(prompter.source());
    permissions::fill_cwd(&mut request);
    let Some(permission) = request.permission() else { return Outcome::Undecided };
    let judgement = client.permissions().judge(permission, caller(call));

    match (earlier_outcome(prompter), judgement.verdict()) {
        (Some(CallState::Allowed), Verdict::Ask(_)) if call.comes_second => {
            return Outcome::Allow { input: None, note: None };
        }
        (Some(CallState::HandedBack), Verdict::Ask(_)) if call.comes_second => return Outcome::NoOpinion,
        _ => {}
    }
    let is_unruled = *judgement.verdict() == Verdict::Ask(AskCause::Unruled) && matches!(call.purpose, Purpose::Act);
    let is_the_agents = is_unruled && !client.settings.prompt_all;
    let leaves_it = match (call.occasion, judgement.verdict()) {
        (_, Verdict::Deny(_)) | (Occasion::Prompt, _) => false,
        (Occasion::Check, Verdict::Allow(_)) => true,
        (Occasion::Repeat, verdict) => matches!(verdict, Verdict::Ask(_)),
        (Occasion::MayPrompt, _) => is_the_agents && only_looks(&client.permissions(), permission, call),
        (Occasion::EveryCall | Occasion::Check | Occasion::PromptsAnyway, _) => is_the_agents,
    };
    match judgement.verdict() {
        _ if leaves_it => Outcome::NoOpinion,
        Verdict::Ask(_) if call.occasion == Occasion::PromptsAnyway => Outcome::Undecided,
        Verdict::Ask(_) => match by_person(prompter, judgement, request) {
            // We only took it that the agent would prompt. It knows better.
            Outcome::Undecided if is_the_agents => Outcome::NoOpinion,
            outcome => outcome,
        },
        Verdict::Allow(_) if call.occasion == Occasion::Repeat => Outcome::Allow { input: None, note: None },
        Verdict::Allow(_) | Verdict::Deny(_) => judgement
            .conclude(&tokens::dialog_id(), &mut request)
            .map_or(Outcome::Undecided, |answer| outcome_of(&answer, call)),
    }
}

/// At a first event it is about an earlier call of the same words, and is only cleared away.
fn earlier_outcome(prompter: &Prompter<'_>) -> Option<CallState> {
    prompter.turn()?.take_outcome(&prompter.keys_of(&prompter.call.permission))
}

fn only_looks(permissions: &Permissions, permission: &Permission, call: &HookCall) -> bool {
    let allow = LOOKING_COMMANDS.split(',').map(|command| format!("Bash({command} *)")).collect();
    let permission = Permission { rules: Some(RuleLists { allow, ..RuleLists::default() }), ..permission.clone() };
    matches!(permissions.judge(&permission, caller(call)).verdict(), Verdict::Allow(_))
}

fn by_person(prompter: &Prompter<'_>, judgement: Judgement, mut request: Request) -> Outcome {
    let call = prompter.call;
    let asked = match call.purpose {
        Purpose::AskQuestions(tool) => questions::ask(tool, call.permission.input.clone(), prompter),
        Purpose::Consult if let Some(review) = plan::review_of(&call.permission, prompter) => {
            plan::ask(review, &request, prompter)
        }
        Purpose::Act | Purpose::Consult => {
            judgement.conclude(&tokens::dialog_id(), &mut request);
            if let Some(preview) = request.permission_mut().and_then(|permission| permission.preview.as_mut()) {
                preview.risks.extend(call.may_leave_sandbox.then_some(Risk::MayBeUnsandboxed));
            }
            prompter.ask(request).map(|answer| outcome_of(&answer, call))
        }
    };
    let mut outcome = asked.unwrap_or_else(|error: Error| {
        note(error);
        Outcome::Undecided
    });
    if let Some(turn) = prompter.turn() {
        leave_for_later_events(&turn, &mut outcome, prompter);
    }
    outcome
}

fn leave_for_later_events(turn: &Turn, outcome: &mut Outcome, prompter: &Prompter<'_>) {
    let call = prompter.call;
    turn.forget(&prompter.keys_of(&call.permission));
    let (input, state) = match outcome {
        Outcome::Allow { input, note } => {
            if let Some(note) = note.take_if(|_| !call.takes_note) {
                let inputs = Vec::from_iter(input.iter().chain([&call.permission.input]));
                turn.tell_later(&call.permission.tool, &inputs, note);
            }
            (input.as_ref(), CallState::Allowed)
        }
        Outcome::Undecided => (None, CallState::HandedBack),
        Outcome::Deny(_) | Outcome::NoOpinion | Outcome::Tell(_) => return,
    };
    if !call.comes_second {
        let input = input.unwrap_or(&call.permission.input).clone();
        turn.record(&prompter.keys_of(&Permission { input, ..call.permission.clone() }), state);
    }
}

fn outcome_of(answer: &Answer, call: &HookCall) -> Outcome {
    for warning in &answer.warnings {
        note(&warning.message);
    }
    match Decision::of(answer) {
        None => telling::of_no_answer(answer),
        Some(Decision::Allow { input, .. }) => {
            Outcome::Allow { note: telling::of_allow(answer, &call.permission.input, input.as_ref()), input }
        }
        Some(Decision::Deny { message, by, .. }) => {
            Outcome::Deny(message.unwrap_or_else(|| denial_text(&call.permission.tool, by).to_owned()))
        }
    }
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
