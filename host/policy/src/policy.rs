//! The verdict on a call: deny rules, then ask rules, then allow rules; and then the mode, which never overrides a deny.

use shared::dialog::Permission;
use shared::rule::{Behavior, SavedRule};
use shared::widget::CommandPart;

use crate::active_rule::{self, ActiveRule, without_duplicates};
use crate::allow::AllowRules;
use crate::call::ToolCall;
use crate::mode;
use crate::places::Places;
use crate::restrict::{self, Fit, Restriction};
use crate::touched::Touched;
use crate::verdict::{AllowCause, AskCause, DenyCause, Verdict};

/// All that one request's verdict depends on, besides the call itself.
#[derive(Clone)]
pub struct Policy<'files> {
    rules: Vec<ActiveRule>,
    broken: Option<String>,
    places: Places<'files>,
    /// The agent applies its own mode, before or after it asks. The mode then neither allows nor denies here.
    pub agent_enforces_mode: bool,
}

/// How one deny or ask rule fits the call.
struct Restricted<'rule> {
    rule: &'rule ActiveRule,
    fit: Fit,
}

impl<'files> Policy<'files> {
    /// `saved` holds the rules of every project and session. `broken` is the error in the rules file, if it has one.
    pub fn new(permission: &Permission, saved: &[SavedRule], broken: Option<String>, places: Places<'files>) -> Self {
        let rules = active_rule::in_force(saved, permission, &places);
        Self { rules, broken, places, agent_enforces_mode: false }
    }

    pub fn places(&self) -> &Places<'files> {
        &self.places
    }

    pub fn broken(&self) -> Option<&str> {
        self.broken.as_deref()
    }

    pub fn judge(&self, call: &ToolCall<'_>) -> Verdict {
        let touched = Touched::by(call, &self.places);
        let allow_rules = self.allow_rules(call).writing_unseen(restrict::may_write_unseen(&touched, &self.places));
        let by_rules = self.by_rules(call, &touched, &allow_rules);
        if self.agent_enforces_mode {
            mode::leave_to_agent(by_rules, call)
        } else {
            mode::enforce(by_rules, call, &allow_rules)
        }
    }

    /// Each part and written file of a shell command, with the allow rule that covers it.
    pub fn coverage(&self, call: &ToolCall<'_>) -> Vec<CommandPart> {
        self.allow_rules(call).coverage()
    }

    /// The policy as it would be with these allow rules saved for the session, which is the narrowest that they can be.
    pub(crate) fn allowing(&self, rules: &[String]) -> Self {
        let mut policy = self.clone();
        policy
            .rules
            .extend(rules.iter().filter_map(|text| ActiveRule::parse(text, Behavior::Allow)).map(ActiveRule::confined));
        policy
    }

    pub(crate) fn allow_rules<'call>(&'call self, call: &'call ToolCall<'call>) -> AllowRules<'call> {
        AllowRules::new(&self.rules, call, &self.places)
    }

    fn by_rules(&self, call: &ToolCall<'_>, touched: &[Touched], allow_rules: &AllowRules<'_>) -> Verdict {
        match self.by_restrictions(call, touched) {
            // The person has seen this very command, and said that it is none of those.
            Some(Verdict::Ask(AskCause::PossibleRules(_))) if allow_rules.is_vouched_for() => {}
            Some(verdict) => return verdict,
            None => {}
        }
        if restrict::writes_own_files(call, touched, &self.places) {
            return Verdict::Ask(AskCause::OwnFiles);
        }
        if let Some(error) = &self.broken {
            return Verdict::Ask(AskCause::BrokenFile(error.clone()));
        }
        match allow_rules.covering_call() {
            Some(rules) => Verdict::Allow(AllowCause::Rules(without_duplicates(rules))),
            None => Verdict::Ask(AskCause::Unruled),
        }
    }

    /// A rule that surely applies comes before one that may, and of each kind a deny rule before an ask rule.
    fn by_restrictions(&self, call: &ToolCall<'_>, touched: &[Touched]) -> Option<Verdict> {
        let mut fits = Vec::new();
        for rule in self.rules.iter().filter(|rule| rule.restricts()) {
            fits.push(Restricted { rule, fit: Restriction { rule, call, touched, places: &self.places }.fit() });
        }
        if let Some(rules) = rules_with(&fits, Behavior::Deny, Fit::Yes) {
            return Some(Verdict::Deny(DenyCause::Rules(rules)));
        }
        if let Some(rules) = rules_with(&fits, Behavior::Ask, Fit::Yes) {
            return Some(Verdict::Ask(AskCause::Rules(rules)));
        }
        let possible =
            rules_with(&fits, Behavior::Deny, Fit::Maybe).or_else(|| rules_with(&fits, Behavior::Ask, Fit::Maybe));
        possible.map(|rules| Verdict::Ask(AskCause::PossibleRules(rules)))
    }
}

/// None if there is no such rule.
fn rules_with(fits: &[Restricted<'_>], behavior: Behavior, fit: Fit) -> Option<Vec<String>> {
    let matching = fits.iter().filter(|found| found.rule.behavior == behavior && found.fit == fit);
    let rules: Vec<String> = matching.map(|found| found.rule.text()).collect();
    if rules.is_empty() { None } else { Some(without_duplicates(rules)) }
}
