//! What an agent's permission mode makes of the rules' verdict. No mode overrides a deny.

use shared::dialog::Permission;

use crate::allow::AllowRules;
use crate::call::{ToolAction, ToolCall};
use crate::verdict::{AllowCause, AskCause, DenyCause, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    Bypass,
}

/// The verdict under the request's modes. A sub-agent's mode can only tighten: the call must pass under both.
pub fn enforce(by_rules: Verdict, call: &ToolCall<'_>, allow_rules: &AllowRules<'_>) -> Verdict {
    let under_each = modes_of(call.permission).into_iter().map(|mode| mode.apply(&by_rules, call, allow_rules));
    let strictest = under_each.max_by_key(Verdict::behavior).unwrap_or(by_rules);

    let in_background = call.permission.subagent.as_ref().is_some_and(|subagent| subagent.background);
    match strictest {
        Verdict::Ask(_) if in_background => Verdict::Deny(DenyCause::BackgroundSubagent),
        verdict => verdict,
    }
}

/// The verdict for an agent that applies its own mode. Plan mode still holds back a rule that allows more than reading,
/// and the call is then as if no rule were about it. It is not denied: Claude Code writes its plan to a file as it plans.
pub fn leave_to_agent(by_rules: Verdict, call: &ToolCall<'_>) -> Verdict {
    let is_planning = modes_of(call.permission).contains(&Mode::Plan);
    match by_rules {
        Verdict::Allow(_) if is_planning && !only_reads(call) => Verdict::Ask(AskCause::Unruled),
        verdict => verdict,
    }
}

/// The agent's mode, then the sub-agent's if it names one.
fn modes_of(permission: &Permission) -> Vec<Mode> {
    let mut modes = vec![permission.mode.as_deref().map_or(Mode::Default, Mode::named)];
    if let Some(name) = permission.subagent.as_ref().and_then(|subagent| subagent.mode.as_deref()) {
        modes.push(Mode::named(name));
    }
    modes
}

fn only_reads(call: &ToolCall<'_>) -> bool {
    match call.action {
        ToolAction::Read(_) | ToolAction::Fetch(_) | ToolAction::Consult => true,
        ToolAction::Write(_) | ToolAction::Shell { .. } | ToolAction::Other => false,
    }
}

impl Mode {
    fn named(name: &str) -> Self {
        match name {
            "acceptEdits" => Self::AcceptEdits,
            "plan" => Self::Plan,
            "dontAsk" => Self::DontAsk,
            "bypassPermissions" => Self::Bypass,
            _ => Self::Default,
        }
    }

    fn apply(self, by_rules: &Verdict, call: &ToolCall<'_>, allow_rules: &AllowRules<'_>) -> Verdict {
        let may_allow = *by_rules == Verdict::Ask(AskCause::Unruled) && !matches!(call.action, ToolAction::Consult);
        match (self, by_rules) {
            (_, Verdict::Deny(_)) => by_rules.clone(),
            (Self::Plan, _) if call.writes() => Verdict::Deny(DenyCause::PlanMode),
            (Self::Plan, Verdict::Allow(_)) if !only_reads(call) => Verdict::Ask(AskCause::PlanMode),
            (Self::DontAsk, Verdict::Ask(_)) => Verdict::Deny(DenyCause::DontAskMode),
            (Self::Bypass, _) if may_allow => Verdict::Allow(AllowCause::BypassMode),
            (Self::AcceptEdits, _) if may_allow && allow_rules.accepting_edits().covering_call().is_some() => {
                Verdict::Allow(AllowCause::AcceptEditsMode)
            }
            _ => by_rules.clone(),
        }
    }
}
