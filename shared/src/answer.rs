//! What a caller gets back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::id::DialogId;
use crate::mark::{PageElement, Region, Viewport};
use crate::patch::LeftOut;
use crate::problem::Problem;

/// The `action` of a dialog that was dismissed or withdrawn.
pub const CANCELLED: &str = "__cancelled";
/// The `action` of a dialog whose `timeout` ran out.
pub const TIMEOUT: &str = "__timeout";
/// The `action` of a dialog that was open when the host was stopped.
pub const SHUTDOWN: &str = "__shutdown";
/// The `action` of a dialog that is still open.
pub const PENDING: &str = "__pending";
/// The actions of a question with no options.
pub const YES: &str = "yes";
pub const NO: &str = "no";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FieldError {
    pub field_id: String,
    pub message: String,
    /// What was typed, if no value could be made of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// Who cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    User,
    Caller,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub dialog_id: DialogId,
    /// What the person chose. One that starts with `__` is no answer, and never consent.
    pub action: String,
    /// What the dialog's type returns, such as a form's values.
    pub data: Value,
    /// Whether `errors` is empty.
    pub valid: bool,
    pub errors: Vec<FieldError>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What the person wrote in place of an option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    /// What the person wrote beside their answer. Read it: it may qualify that answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Files that the person has added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// What the person has sent from a `progress` since your last patch or wait. Read it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    /// The inputs in `content`, for any type but `custom`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Reviewed>,
    /// What the person brushed in a chart, or filtered or picked in a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Value>,
    /// With an ending that no button gave: what the person had entered, and not sent. It is never consent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<Box<Unsent>>,
    /// A file that the person was shown has changed since, so this answer is not about its present text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The request's `key` has given an answer again that a caller had received before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
    /// With `__pending`: why the person is not looking at it now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deferred: Option<Deferral>,
    /// For a model: what this outcome means, and what to do next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The dialog is still on screen, and more submissions may follow.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// Counts the submissions of a dialog that stays open, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// Where the person can answer in a browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Reads and patches this one dialog, with no token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    /// What was corrected in the request, and anything else that the caller should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
    /// Of the command that opened the dialog. Callers never see it.
    #[serde(skip)]
    pub gate: Option<Gate>,
}

/// Why an open dialog is off the screen. It comes back by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Deferral {
    Later,
    Quiet,
}

impl Deferral {
    /// For the caller.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Later => "The person has put this off for a few minutes.",
            Self::Quiet => "The person has asked for quiet, and will see this when that ends.",
        }
    }
}

/// What the command that opened a dialog takes for a yes. A `wait` that resumes it goes by the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gate {
    AnyAnswer,
    YesOrNo,
    Consent,
}

impl Answer {
    pub fn new(id: &DialogId, action: impl Into<String>, data: Value) -> Self {
        Self {
            dialog_id: id.clone(),
            action: action.into(),
            data,
            valid: true,
            errors: Vec::new(),
            reason: None,
            other: None,
            note: None,
            attachments: Vec::new(),
            messages: Vec::new(),
            fields: None,
            review: None,
            selection: None,
            draft: None,
            stale: false,
            replayed: false,
            deferred: None,
            hint: None,
            open: false,
            seq: None,
            url: None,
            href: None,
            warnings: Vec::new(),
            gate: None,
        }
    }

    pub fn cancelled(id: &DialogId, reason: Reason) -> Self {
        let hint = match reason {
            Reason::User => {
                "The person dismissed the dialog, which is not consent: do not go ahead, and ask in the conversation \
                 how to continue."
            }
            Reason::Caller => {
                "The dialog was withdrawn before anyone answered, which is not consent: ask again if you still need \
                 an answer."
            }
        };
        Self { reason: Some(reason), ..Self::unanswered(id, CANCELLED, hint) }
    }

    pub fn timed_out(id: &DialogId) -> Self {
        let hint = "Nobody answered in time, which is not consent: do not go ahead, and ask again with a longer \
                    timeout or none (and a new key, if it had one).";
        Self::unanswered(id, TIMEOUT, hint)
    }

    pub fn shut_down(id: &DialogId) -> Self {
        let hint = "The host was stopped before anyone answered, which is not consent: ask again if you still need \
                    an answer (with a new key, if it had one).";
        Self::unanswered(id, SHUTDOWN, hint)
    }

    /// `resume` says how to keep waiting.
    pub fn pending(id: &DialogId, resume: &str) -> Self {
        let hint = format!("There is no answer yet, which is not consent: {resume} to keep waiting.");
        Self::unanswered(id, PENDING, hint)
    }

    fn unanswered(id: &DialogId, action: &str, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..Self::new(id, action, Value::Null) }
    }

    pub fn add_hint(&mut self, sentence: &str) {
        self.hint = Some(self.hint.take().map_or_else(|| sentence.to_owned(), |hint| format!("{hint} {sentence}")));
    }

    /// `draft`, which is added if it is not there yet.
    pub fn draft_mut(&mut self) -> &mut Unsent {
        if self.draft.is_none() {
            self.add_hint(
                "`draft` is what the person had entered and not sent: it is no answer, but do not make them write it \
                 again.",
            );
        }
        self.draft.get_or_insert_default()
    }

    pub fn mark_stale(&mut self) {
        self.stale = true;
        self.add_hint(
            "A file changed after it was shown, so this answer is about its earlier text: read it again, and ask \
             again if the change matters.",
        );
    }

    pub fn is_pending(&self) -> bool {
        self.action == PENDING
    }

    /// Whether the person chose `action`, as they did not for a timeout, a cancel or a wait that goes on.
    pub fn is_answered(&self) -> bool {
        !self.action.starts_with("__")
    }
}

/// What the person had entered into a dialog that ended with no press. Its keys are an answer's, and hold no secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unsent {
    /// The fields that they had changed, or the ids of the options that they had picked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Reviewed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Value>,
}

/// A file that the person gave, as the host stored it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub path: String,
    pub name: String,
    pub media_type: String,
    pub size: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    /// Null for a page, and for Markdown that came with no name.
    pub file: Option<String>,
    /// From 1. It is 0 for a picture, a page, or a file that has no lines to show.
    pub line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u64>,
    /// In a patch, `old` where the lines are numbered as in the old file, else `new`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    pub quote: String,
    pub text: String,
    /// What the person wants in place of these lines, whole. If it is empty, they want them gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Where it points, on a picture or a page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// The path of a PNG: the box, or what is around the pin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crop: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewport: Option<Viewport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<PageElement>,
}

impl Comment {
    /// Such a one is not sent. A pin or a box says something by itself.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty() && self.suggestion.is_none() && self.region.is_none()
    }

    /// Where it is, in a few words.
    pub fn place(&self) -> String {
        let name = self.file.as_deref().or(self.url.as_deref()).unwrap_or_default();
        match (&self.element, self.region) {
            (Some(element), _) => format!("{name} {}", element.selector),
            (None, Some(region)) => format!("{name} ({}, {})", region.x, region.y),
            (None, None) => format!("{name}:{}", self.line),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reviewed {
    pub comments: Vec<Comment>,
    /// The accepted hunks, for `git apply`. It is empty if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The path of a file that holds the accepted hunks, byte for byte.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch_file: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// What a page reported while it was under review. The page wrote these, not the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub console_errors: Option<Vec<String>>,
}
