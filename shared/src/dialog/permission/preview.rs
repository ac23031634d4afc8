//! What the person is shown of a tool call. We work it out once the rules have said to ask.

use serde::{Deserialize, Serialize};

use crate::node::{Alert, Level};
use crate::widget::{Address, Command, FileChange, Grant, Widget};
use crate::words::{Words, fill};

/// All that the person is shown of a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub subject: Subject,
    /// A few words that tell the call from its like, such as `npm publish` or `src/retry.py`.
    pub gist: Option<String>,
    /// The call's folder is that of the project which the prompt names, so it need not be shown.
    pub is_at_project_top: bool,
    /// The keys of the input that the subject shows. The rest are listed after it.
    pub shown: Vec<String>,
    pub risks: Vec<Risk>,
    /// The key of the input that the person may change, if the agent can honour that.
    pub editable: Option<String>,
    /// The agent can be told nothing with an allow.
    pub allow_drops_feedback: bool,
    pub grant: Option<Grant>,
    /// The ask rules that call for this prompt.
    pub asked_by: Vec<String>,
    /// What is wrong with the rules file.
    pub rules_error: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    #[default]
    Other,
    Shell(Command),
    Files(Vec<FileChange>),
    Fetch(Address),
    Plan(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Risk {
    DownloadRuns,
    Sudo,
    Deletes,
    ForcedPush,
    WritesOutside(String),
    Unsandboxed,
    /// The agent does not say whether it will.
    MayBeUnsandboxed,
    /// A name before the `@` makes the address look like another's.
    DisguisedHost,
    NotUnderstood,
}

impl Risk {
    pub(super) fn alert(&self, words: &Words) -> Widget {
        let (level, value) = match self {
            Self::DownloadRuns => (Level::Error, words.risk_download_runs.to_owned()),
            Self::Sudo => (Level::Error, words.risk_sudo.to_owned()),
            Self::Deletes => (Level::Warning, words.risk_deletes.to_owned()),
            Self::ForcedPush => (Level::Error, words.risk_forced_push.to_owned()),
            Self::WritesOutside(path) => (Level::Warning, fill(words.risk_writes_outside, path)),
            Self::Unsandboxed => (Level::Warning, words.risk_unsandboxed.to_owned()),
            Self::MayBeUnsandboxed => (Level::Warning, words.risk_may_be_unsandboxed.to_owned()),
            Self::DisguisedHost => (Level::Error, words.risk_disguised_host.to_owned()),
            Self::NotUnderstood => (Level::Warning, words.risk_not_understood.to_owned()),
        };
        Widget::Alert(Alert { value, level })
    }
}
