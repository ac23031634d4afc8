//! One dialog, as it is stored. Every later release must still read this format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shared::answer::{Answer, DialogId};
use shared::dialog::Request;
use shared::field::Entries;
use shared::intake::Intake;
use shared::problem::{Problem, Refusal};
use shared::protocol::page::Asker;
use shared::screen::Screen;
use shared::words::Language;

use crate::desk::Desk;
use crate::secret;
use crate::time::Millis;

pub const FORMAT: u32 = 1;

/// Whether the caller showed the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    Token,
    Anonymous,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub version: u32,
    pub id: DialogId,
    pub created_at: Millis,
    /// With every patch so far.
    pub request: Arc<Request>,
    /// Of the request as it first came, to know it again.
    pub fingerprint: String,
    pub trust: Trust,
    /// The secret part of this dialog's `href`.
    pub ticket: String,
    pub desk: Desk,
    pub language: Language,
    pub warnings: Vec<Problem>,
    pub deadline: Option<Millis>,
    /// Rises when the options or buttons change.
    pub revision: u64,
    /// A caller has blocked on it, so the absence of one is worth telling the person.
    pub awaited: bool,
    pub reminded: bool,
    /// It closes when its caller goes, as a hook's and `run`'s do.
    #[serde(default)]
    pub bound: bool,
    /// The answers that left it open.
    pub submissions: Vec<Answer>,
    /// How many of the submissions, and then the end, have reached a caller.
    pub delivered: u64,
    pub end: Option<End>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct End {
    pub at: Millis,
    pub outcome: Outcome,
    /// The button that the person pressed, and what the fields held if it sent them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pressed: Option<(String, Entries)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Answer(Box<Answer>),
    /// It could not be shown.
    Error(Refusal),
}

impl Record {
    pub fn new(id: DialogId, Intake { request, warnings }: Intake, trust: Trust, desk: Desk, now: Millis) -> Self {
        let mut essence = request.to_value();
        if let Value::Object(fields) = &mut essence {
            fields.retain(|key, _| !matches!(key.as_str(), "source" | "port" | "case"));
        }
        essence.sort_all_objects();
        Self {
            version: FORMAT,
            id,
            created_at: now,
            fingerprint: secret::digest(&essence.to_string()),
            trust,
            ticket: secret::new(),
            language: desk.language_for(&request),
            desk,
            warnings,
            deadline: request.timeout_ms().map(|timeout| now + timeout),
            request: Arc::new(request),
            revision: 0,
            awaited: false,
            reminded: false,
            bound: false,
            submissions: Vec::new(),
            delivered: 0,
            end: None,
        }
    }

    pub fn screen(&self) -> Screen {
        self.request.screen(self.language)
    }

    pub fn title(&self) -> String {
        self.request.title.clone().filter(|title| !title.trim().is_empty()).unwrap_or_else(|| self.screen().title)
    }

    pub fn asker(&self) -> Asker {
        match self.trust {
            Trust::Token => Asker::Known(self.request.source.clone().unwrap_or_default()),
            Trust::Anonymous => Asker::Http,
        }
    }

    /// Callers with and without the token never share keys.
    pub fn scoped_key(&self) -> Option<String> {
        let scope = match self.trust {
            Trust::Token => "token",
            Trust::Anonymous => "anonymous",
        };
        self.request.key.as_ref().map(|key| format!("{scope}:{key}"))
    }

    /// Whether the same request again means this one. A hook's prompt and a live window are each one of a kind.
    pub fn can_be_resumed(&self) -> bool {
        !self.bound && self.is_dialog()
    }

    /// A live window is kept as a dialog is, but is in no list of dialogs.
    pub fn is_dialog(&self) -> bool {
        self.request.live().is_none()
    }

    /// The number that the end has, after the submissions.
    pub fn last_seq(&self) -> u64 {
        self.submissions.len() as u64 + 1
    }

    pub fn end_was_delivered(&self) -> bool {
        self.end.is_some() && self.delivered >= self.last_seq()
    }

    /// The submission that follows number `after`, or else the end; with its number.
    pub fn outcome_after(&self, after: Option<u64>) -> Option<(u64, Outcome)> {
        let next = after.and_then(|seq| Some((seq, self.submissions.get(usize::try_from(seq).ok()?)?)));
        match next {
            Some((seq, answer)) => Some((seq + 1, Outcome::Answer(Box::new(answer.clone())))),
            None => self.end.as_ref().map(|end| (self.last_seq(), end.outcome.clone())),
        }
    }

    /// Its line in `list`.
    pub fn summary(&self) -> Value {
        json!({"id": self.id, "type": self.request.type_name(), "title": self.title(), "createdAt": self.created_at})
    }
}
