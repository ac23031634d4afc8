//! The verdict on one request, and what follows from it: an answer, or a prompt.

use policy::{AskCause, Policy, ToolCall, Verdict};
use shared::answer::Answer;
use shared::dialog::permission::{Decision, Preview};
use shared::dialog::{Permission, Request};
use shared::id::DialogId;
use shared::problem::Problem;
use shared::rule::Life;
use shared::widget::{Breadth, Grant};

use super::caller::Caller;
use super::{audit_entry, preview};
use crate::base::home::Home;

/// It keeps the rules that gave the verdict, so that the prompt is built from the same ones.
pub struct Judgement {
    home: Home,
    policy: Policy<'static>,
    caller: Caller,
    verdict: Verdict,
}

impl Judgement {
    pub(super) fn new(home: &Home, policy: Policy<'static>, permission: &Permission, caller: Caller) -> Self {
        let verdict = policy.judge(&ToolCall::new(permission));
        Self { home: home.clone(), policy, caller, verdict }
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub fn denies(&self) -> bool {
        matches!(self.verdict(), Verdict::Deny(_))
    }

    /// Tells the caller that the rules file is broken, if it is.
    pub fn warning(&self) -> Option<Problem> {
        self.policy.broken().map(|error| Problem::general(policy::broken_file_message(error)))
    }

    /// The logged answer, if the rules or the mode decide. If not, the request gets its preview, ready to be shown.
    pub fn conclude(self, id: &DialogId, request: &mut Request) -> Option<Answer> {
        if let Some(mut answer) = answer_of(id, &self.verdict) {
            audit_entry::log(&self.home, request, Some(&answer), None);
            if let Some(warning) = self.warning() {
                answer.warnings.push(warning);
            }
            return Some(answer);
        }
        if let Some(permission) = request.permission_mut() {
            permission.preview = Some(Box::new(self.preview(permission)));
        }
        None
    }

    fn preview(&self, permission: &Permission) -> Preview {
        let call = ToolCall::new(permission);
        Preview {
            grant: self.grant(&call),
            asked_by: self.verdict.rules().to_vec(),
            rules_error: self.policy.broken().map(str::to_owned),
            ..preview::of(&call, &self.policy, self.caller)
        }
    }

    /// What "Always allow" may save, and for how long.
    fn grant(&self, call: &ToolCall<'_>) -> Option<Grant> {
        let mut offers = policy::offers(&self.policy, call);
        if offers.is_empty() {
            return None;
        }
        let mut lives = Vec::new();
        if names_its_session(call.permission) {
            lives.push(Life::Session);
        } else {
            // One key then saves a rule for good, so it saves the narrowest.
            offers.sort_by_key(|offer| !matches!(offer.breadth, Breadth::Call | Breadth::File));
        }
        // Only a session's rule outranks a restriction that might apply.
        if !matches!(self.verdict, Verdict::Ask(AskCause::PossibleRules(_))) {
            lives.extend(self.policy.places().project().map(|_| Life::Project));
            lives.push(Life::Everywhere);
        }
        (!lives.is_empty()).then_some(Grant { offers, lives })
    }
}

/// A sub-agent's session rules are its own, so it needs an id too.
fn names_its_session(permission: &Permission) -> bool {
    permission.session.as_ref().is_some_and(|session| !session.is_empty())
        && permission.subagent.as_ref().is_none_or(|subagent| subagent.id.is_some())
}

/// None if the person must be asked.
pub fn answer_of(id: &DialogId, verdict: &Verdict) -> Option<Answer> {
    let by = verdict.decider()?;
    let rules = verdict.rules().to_vec();
    let decision = match verdict {
        Verdict::Allow(_) => Decision::Allow { by, input: None, rules },
        Verdict::Deny(_) => Decision::Deny { by, message: verdict.denial(), rules },
        Verdict::Ask(_) => return None,
    };
    Some(decision.into_answer(id))
}
