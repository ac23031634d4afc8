//! A permission request's way through: the rules first, then a prompt, then what the answer saves and logs.

pub mod apply_patch;
mod audit;
mod preview;

use serde_json::json;
use shared::answer::{Answer, DialogId};
use shared::dialog::permission::{self, Decider, Decision};
use shared::dialog::{Permission, Request};
use shared::field::Entries;
use shared::node::Grant;
use shared::problem::Problem;
use shared::rule::{Behavior, Life};

pub use preview::Caller;

use crate::home::Home;
use crate::journal::Record;
use crate::rules::store::{Saved, Store};
use crate::rules::{self, Call, Disk, Judge, Places, Verdict};

/// The saved rules, read once.
pub struct Gate<'home> {
    home: &'home Home,
    saved: Saved,
}

impl<'home> Gate<'home> {
    pub fn new(home: &'home Home) -> Self {
        Self { home, saved: Store::new(home).load() }
    }

    fn places(&self, permission: &Permission) -> Places<'static> {
        let state =
            ["browsers", "invitations", "journal", "token", "audit.jsonl"].map(|name| self.home.state.join(name));
        let own = state.into_iter().chain([self.home.settings_file()]);
        Places::new(
            &Disk,
            permission.cwd.as_deref(),
            etcetera::home_dir().ok(),
            own.chain(Store::new(self.home).files()).collect(),
        )
    }

    pub fn verdict(&self, permission: &Permission) -> Verdict {
        let places = self.places(permission);
        rules::judge(
            permission,
            &Call::new(permission),
            &self.saved.rulings(permission, &places),
            self.saved.broken.as_deref(),
            &places,
        )
    }

    pub fn warning(&self) -> Option<Problem> {
        self.saved
            .broken
            .as_ref()
            .map(|broken| Problem::general(format!("the rules file is broken, and grants nothing: {broken}")))
    }

    /// The logged answer, if the rules or the mode settle the request. If not, it is made ready to be shown.
    pub fn settle(&self, id: &DialogId, request: &mut Request, caller: Caller) -> Option<Answer> {
        let verdict = self.verdict(request.permission()?);
        self.conclude(id, request, verdict, caller)
    }

    pub fn conclude(&self, id: &DialogId, request: &mut Request, verdict: Verdict, caller: Caller) -> Option<Answer> {
        if let Some(mut answer) = answer_of(id, &verdict) {
            audit::log(self.home, request, Some(&answer), None);
            answer.warnings.extend(self.warning());
            return Some(answer);
        }
        let permission = request.permission_mut()?;
        let places = self.places(permission);
        let (call, rulings) = (Call::new(permission), self.saved.rulings(permission, &places));
        let judge = Judge { call: &call, rulings: &rulings, places: &places };
        let mut case = preview::case(&judge, caller);
        let offers = if self.saved.broken.is_none() { rules::offers(permission, &judge) } else { Vec::new() };
        let has_session = permission.session.as_ref().is_some_and(|session| !session.is_empty())
            && permission.subagent.as_ref().is_none_or(|subagent| subagent.id.is_some());
        let lives =
            [has_session.then_some(Life::Session), places.project().map(|_| Life::Project), Some(Life::Everywhere)];
        case.grant = (!offers.is_empty()).then(|| Grant { offers, lives: lives.into_iter().flatten().collect() });
        (case.asked_by, case.trouble) = (verdict.rules, self.saved.broken.clone());
        permission.case = Some(Box::new(case));
        None
    }

    /// The answer to a prompt that is waiting, if the rules now allow its call.
    pub fn reconsider(&self, record: &Record) -> Option<Answer> {
        let verdict = self.verdict(record.request.permission()?);
        answer_of(&record.id, &verdict).filter(|_| verdict.behavior == Behavior::Allow)
    }

    /// The deny rules against what a press would allow: an edit, or a rule that was written since, may hit one.
    pub fn forbids(&self, record: &Record, button: &str, entries: &Entries) -> Option<Vec<String>> {
        let mut permission = record.request.permission()?.clone();
        let decision = decision_of(&record.request.answer(&record.id, button, entries, record.language).ok()?)
            .filter(|decision| decision.allowed)?;
        permission.input = decision.input.unwrap_or(permission.input);
        let verdict = self.verdict(&permission);
        (verdict.behavior == Behavior::Deny && verdict.decider == Some(Decider::Rule)).then_some(verdict.rules)
    }

    /// Logs how a prompt ended, and saves the rules of an "Always allow". Returns whether it saved any.
    pub fn record_end(&self, record: &Record) -> std::io::Result<bool> {
        let Some(permission) = record.request.permission() else { return Ok(false) };
        let pressed = record
            .end
            .as_ref()
            .and_then(|end| end.pressed.as_ref())
            .filter(|(button, _)| button == permission::ALWAYS_ALLOW);
        let granted = pressed
            .and_then(|(_, entries)| permission.case.as_ref()?.grant.as_ref()?.chosen(entries.get(Grant::FIELD)));
        audit::log(self.home, &record.request, record.answer(), granted.map(|(_, life)| life));
        let Some((offer, life)) = granted else { return Ok(false) };
        Store::new(self.home).grant(&offer.rules, life, permission, self.places(permission).project()).map(|()| true)
    }
}

/// Fills in the folder of a request that names none.
pub fn fill_cwd(request: &mut Request) {
    if let Some(permission) = request.permission_mut().filter(|permission| permission.cwd.is_none()) {
        permission.cwd = std::env::current_dir().ok().map(|cwd| cwd.to_string_lossy().into_owned());
    }
}

/// None for any answer that is not a permission's own, such as a timeout.
pub fn decision_of(answer: &Answer) -> Option<Decision> {
    serde_json::from_value(answer.data.clone()).ok()
}

fn answer_of(id: &DialogId, verdict: &Verdict) -> Option<Answer> {
    let (action, message) = match verdict.behavior {
        Behavior::Ask => return None,
        Behavior::Allow => (permission::ALLOW, None),
        Behavior::Deny => (permission::DENY, Some(verdict.refusal())),
    };
    let decision = Decision {
        allowed: message.is_none(),
        decided_by: verdict.decider?,
        input: None,
        message,
        rules: verdict.rules.clone(),
    };
    Some(Answer::new(id, action, json!(decision)))
}
