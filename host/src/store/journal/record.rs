//! One dialog, job or live window, from its opening to its end. How it is stored is in `v1`.

use std::sync::Arc;

use shared::answer::{Answer, Gate};
use shared::dialog::{Permission, Press, Request, Source};
use shared::draft::Draft;
use shared::id::DialogId;
use shared::item::{Item, Listing};
use shared::problem::{Problem, Refusal};
use shared::protocol::page::Asker;
use shared::screen::Screen;
use shared::words::Language;

use crate::base::caller_env::CallerEnv;
use crate::base::page_file::PageFile;
use crate::base::replies::Origin;
use crate::base::shown_file::ShownFile;
use crate::base::time::Millis;
use crate::base::tokens;

/// Whether the caller showed the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Token,
    Anonymous,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub id: DialogId,
    pub created_at: Millis,
    /// With every patch so far.
    pub item: Arc<Item>,
    /// Of the request as it first came, to know it again.
    pub fingerprint: String,
    pub trust: Trust,
    /// What its key belongs to: the top folder of a command's project, or the name that an HTTP caller gave. Release
    /// 0.1 did not record this.
    pub project: Option<String>,
    pub origin: Origin,
    pub gate: Option<Gate>,
    pub round: Option<Round>,
    /// The secret part of this dialog's `href`.
    pub ticket: String,
    pub caller_env: CallerEnv,
    pub language: Language,
    pub warnings: Vec<Problem>,
    pub deadline: Option<Millis>,
    /// Rises when the options or buttons change, or a file that it shows.
    pub revision: u64,
    /// A caller has blocked on it, so the absence of one is worth telling the person.
    pub awaited: bool,
    pub reminded: bool,
    /// It closes when its caller goes, as a hook's and `run`'s do.
    pub bound: bool,
    /// The files that it asks for consent about.
    pub shown_files: Vec<ShownFile>,
    /// The file of its page, if it is a live window or reviews one.
    pub page_file: Option<PageFile>,
    /// One of those has changed. It is not stored, since the next host looks again.
    pub stale: bool,
    /// The answers that left it open.
    pub submissions: Vec<Answer>,
    /// How many of the submissions, and then the end, have reached a caller.
    pub delivered: u64,
    /// What the person has sent while it was open, and how many of those have reached a caller.
    pub messages: Vec<String>,
    pub collected: usize,
    pub end: Option<End>,
    /// If it ended with no press: what had been entered, and was typed on into its notice.
    pub unsent: Draft,
}

/// A review that is not the first of its kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    /// From 2.
    pub number: u32,
    pub previous: DialogId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct End {
    pub at: Millis,
    pub outcome: Outcome,
    /// The button that the person pressed, with as much of the draft as it sent.
    pub press: Option<Press>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Answer(Box<Answer>),
    /// It could not be shown.
    Error(Refusal),
}

/// A digest of a request's public JSON, whatever the order of its keys. Who asks, and where, is no part of it.
pub(super) fn digest_of(request: &Request, also_without: &[&str]) -> String {
    let mut json = request.to_value();
    if let Some(fields) = json.as_object_mut() {
        fields
            .retain(|key, _| !["source", "port", "preview"].iter().chain(also_without).any(|left_out| key == left_out));
    }
    json.sort_all_objects();
    tokens::digest_of_json(&json)
}

impl Record {
    pub fn new(id: DialogId, item: Item, trust: Trust, caller_env: CallerEnv, now: Millis) -> Self {
        Self {
            id,
            created_at: now,
            fingerprint: item.request().map(|request| digest_of(request, &[])).unwrap_or_default(),
            trust,
            project: None,
            origin: Origin::default(),
            gate: None,
            round: None,
            ticket: tokens::new(),
            language: caller_env.language_for(item.language()),
            caller_env,
            warnings: Vec::new(),
            deadline: item.timeout_ms().map(|timeout| now + timeout),
            item: Arc::new(item),
            revision: 0,
            awaited: false,
            reminded: false,
            bound: false,
            shown_files: Vec::new(),
            page_file: None,
            stale: false,
            submissions: Vec::new(),
            delivered: 0,
            messages: Vec::new(),
            collected: 0,
            end: None,
            unsent: Draft::default(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.end.is_none()
    }

    pub fn listing(&self) -> Listing {
        self.item.abilities().listing
    }

    pub fn permission(&self) -> Option<&Permission> {
        self.item.request()?.permission()
    }

    pub fn has_changed_file(&self) -> bool {
        self.shown_files.iter().any(ShownFile::has_changed)
    }

    pub fn screen(&self) -> Screen {
        self.item.screen(self.language)
    }

    pub fn title(&self) -> String {
        // Lowering copies the whole request, which a title of the caller's own spares.
        let given = self.item.request().and_then(|request| request.title.clone());
        given.filter(|title| !title.trim().is_empty()).unwrap_or_else(|| self.screen().title)
    }

    pub fn asker(&self) -> Asker {
        match self.trust {
            Trust::Token => Asker::Known(self.item.source().cloned().unwrap_or_default()),
            Trust::Anonymous => Asker::Http,
        }
    }

    /// Who asked, as far as the host can vouch for it.
    pub fn source(&self) -> Source {
        match self.asker() {
            Asker::Known(source) => source,
            Asker::Http => Source { agent: Some("HTTP".to_owned()), project: None },
        }
    }

    /// Neither two projects, nor callers with and without the token, share keys.
    pub fn scoped_key(&self) -> Option<String> {
        let key = self.key_of_any_project()?;
        Some(self.project.as_ref().map_or_else(|| key.clone(), |project| format!("{project:?}:{key}")))
    }

    pub fn has_key_of(&self, other: &Self) -> bool {
        self.key_of_any_project() == other.key_of_any_project() && self.is_of_project_of(other)
    }

    /// Where a folder is not recorded, the name has to do.
    pub fn is_of_project_of(&self, other: &Self) -> bool {
        match (&self.project, &other.project) {
            (Some(project), Some(other_project)) => project == other_project,
            _ => self.source().project == other.source().project,
        }
    }

    pub(super) fn key_of_any_project(&self) -> Option<String> {
        let scope = match self.trust {
            Trust::Token => "token",
            Trust::Anonymous => "anonymous",
        };
        self.item.request()?.key.as_ref().map(|key| format!("{scope}:{key}"))
    }

    /// Whether the same request again means this one. What is bound to a caller is that caller's alone.
    pub fn can_be_resumed(&self) -> bool {
        self.item.abilities().resumable && !self.bound
    }

    /// The answer that it ended with.
    pub fn answer(&self) -> Option<&Answer> {
        match &self.end.as_ref()?.outcome {
            Outcome::Answer(answer) => Some(answer),
            Outcome::Error(_) => None,
        }
    }

    /// The press that ended it.
    pub fn press(&self) -> Option<&Press> {
        self.end.as_ref()?.press.as_ref()
    }

    pub fn has_new_messages(&self) -> bool {
        self.collected < self.messages.len()
    }

    /// Those that no caller has got.
    pub fn collect_messages(&mut self) -> Vec<String> {
        self.messages.iter().skip(std::mem::replace(&mut self.collected, self.messages.len())).cloned().collect()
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
        if let Some(seq) = after
            && let Some(answer) = usize::try_from(seq).ok().and_then(|index| self.submissions.get(index))
        {
            return Some((seq + 1, Outcome::Answer(Box::new(answer.clone()))));
        }
        self.end.as_ref().map(|end| (self.last_seq(), end.outcome.clone()))
    }
}
