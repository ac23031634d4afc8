//! What the policy makes of a tool call, and why. The behaviour, the decider and the words all follow from one value.

use shared::dialog::permission::Decider;
use shared::rule::Behavior;

/// Rules are named as they were written, each once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Allow(AllowCause),
    Ask(AskCause),
    Deny(DenyCause),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AllowCause {
    /// These allow rules together cover the whole call.
    Rules(Vec<String>),
    AcceptEditsMode,
    BypassMode,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AskCause {
    /// Nothing restricts the call, and nothing allows it.
    Unruled,
    /// These ask rules apply.
    Rules(Vec<String>),
    /// These deny or ask rules cannot be ruled out, since part of the call is known only as it runs.
    PossibleRules(Vec<String>),
    /// Plan mode holds back the rules that would allow the call.
    PlanMode,
    /// The rules file has this error. It may hold a deny rule, so nothing is allowed unasked.
    BrokenFile(String),
    /// The call writes to agent-interact's own files. An agent that could do so unasked could allow itself anything.
    OwnFiles,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DenyCause {
    Rules(Vec<String>),
    PlanMode,
    DontAskMode,
    BackgroundSubagent,
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Verdict {
    pub fn behavior(&self) -> Behavior {
        match self {
            Self::Allow(_) => Behavior::Allow,
            Self::Ask(_) => Behavior::Ask,
            Self::Deny(_) => Behavior::Deny,
        }
    }

    /// Whether the rules or the mode decided. None if it asks only because nothing allows the call.
    pub fn decider(&self) -> Option<Decider> {
        match self {
            Self::Ask(AskCause::Unruled) => None,
            Self::Allow(AllowCause::Rules(_))
            | Self::Ask(
                AskCause::Rules(_) | AskCause::PossibleRules(_) | AskCause::BrokenFile(_) | AskCause::OwnFiles,
            )
            | Self::Deny(DenyCause::Rules(_)) => Some(Decider::Rule),
            Self::Allow(AllowCause::AcceptEditsMode | AllowCause::BypassMode)
            | Self::Ask(AskCause::PlanMode)
            | Self::Deny(DenyCause::PlanMode | DenyCause::DontAskMode | DenyCause::BackgroundSubagent) => {
                Some(Decider::Mode)
            }
        }
    }

    /// The rules that decided, if any did.
    pub fn rules(&self) -> &[String] {
        match self {
            Self::Allow(AllowCause::Rules(rules))
            | Self::Ask(AskCause::Rules(rules) | AskCause::PossibleRules(rules))
            | Self::Deny(DenyCause::Rules(rules)) => rules,
            Self::Allow(_) | Self::Ask(_) | Self::Deny(_) => &[],
        }
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Allow(cause) => match cause {
                AllowCause::Rules(rules) => format!("allowed by {}", rules.join(", ")),
                AllowCause::AcceptEditsMode => "acceptEdits mode allows edits in the project".into(),
                AllowCause::BypassMode => "bypassPermissions mode allows what no rule restricts".into(),
            },
            Self::Ask(cause) => match cause {
                AskCause::Unruled => "no rule allows all of it".into(),
                AskCause::Rules(rules) => format!("a prompt is asked for by {}", rules.join(", ")),
                AskCause::PossibleRules(rules) => {
                    format!("not all of it is known, so it may fall under {}", rules.join(", "))
                }
                AskCause::PlanMode => "in plan mode, rules allow only reading".into(),
                AskCause::BrokenFile(error) => broken_file_message(error),
                AskCause::OwnFiles => "it writes to agent-interact's own rules or settings, which always asks".into(),
            },
            Self::Deny(cause) => match cause {
                DenyCause::Rules(rules) => format!("denied by {}", rules.join(", ")),
                DenyCause::PlanMode => "plan mode changes no files".into(),
                DenyCause::DontAskMode => "dontAsk mode denies whatever would ask".into(),
                DenyCause::BackgroundSubagent => "a sub-agent in the background cannot ask".into(),
            },
        }
    }

    /// What the model is told, if the call is denied.
    pub fn denial(&self) -> Option<String> {
        match self {
            Self::Deny(_) => Some(format!("This call is not permitted: {}.", self.reason())),
            Self::Allow(_) | Self::Ask(_) => None,
        }
    }
}

pub fn broken_file_message(error: &str) -> String {
    format!("the rules file is broken, and grants nothing: {error}")
}
