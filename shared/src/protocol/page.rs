//! Between the host and a page, over a WebSocket. This is the only way to answer a dialog.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::proof::Proof;
use super::theme::Theme;
use crate::answer::{Answer, Deferral, FieldError};
use crate::dialog::Source;
use crate::draft::{Draft, Secrets};
use crate::id::DialogId;
use crate::reveal::one_line;
use crate::rule::SavedRule;
use crate::screen::Screen;
use crate::site::Site;
use crate::words::{Language, Words};

const NAME_CHARACTERS: usize = 60;

pub const SOCKET_PATH: &str = "/api/page";
/// Takes a file's bytes, with its `name` in the query, and gives an `UploadedFile`.
pub const FILES_PATH: &str = "/api/files";
/// Takes a file's bytes, with its `name` in the query, and gives a `SavedDownload`.
pub const DOWNLOADS_PATH: &str = "/api/downloads";
/// Carries a page's secret in its requests.
pub const SECRET_HEADER: &str = "x-page-secret";
/// With a dialog's id and the name of a `data-part`, gives that part's HTML.
pub const PARTS_PATH: &str = "/api/parts";
/// A picture's address is this and its blob id.
pub const BLOBS_PATH: &str = "/api/blobs";

/// How long Later and the Quiet button last.
pub const LATER_MINUTES: u64 = 5;
pub const QUIET_MINUTES: u64 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ToHost {
    /// A browser's first message. It says `Hello` only after a `Proof`.
    Challenge {
        nonce: String,
    },
    /// The greeting: a window's or a paired browser's secret.
    Hello {
        secret: String,
    },
    /// In place of `Hello`: trades a single-use code for a secret.
    Pair {
        code: String,
    },
    /// In place of `Hello`: a terminal's single-use code. It gets all that is open, or `only` one dialog.
    Terminal {
        code: String,
        only: Option<DialogId>,
    },
    Draft {
        id: DialogId,
        draft: Draft,
    },
    Press {
        id: DialogId,
        revision: u64,
        button: String,
        draft: Draft,
        secrets: Secrets,
    },
    /// Sends the note of `draft` to the caller, and leaves the dialog open. The reply is `Pressed`.
    Send {
        id: DialogId,
        draft: Draft,
    },
    /// Asks for what only the host can find wrong with the fields.
    Validate {
        id: DialogId,
        draft: Draft,
    },
    /// The answer has the note and the attachments of `draft`. After Discard, that is empty.
    Cancel {
        id: DialogId,
        draft: Draft,
    },
    /// Lets pictures and live pages reach this site from now on.
    AllowSite {
        id: DialogId,
        site: Site,
    },
    /// Undoes the × of its window.
    KeepOpen {
        id: DialogId,
    },
    /// Lets the window of a dialog that has ended, or is closing, go at once.
    Dismiss {
        id: DialogId,
    },
    /// Takes it off the screen for a while.
    PutOff {
        id: DialogId,
    },
    /// Holds all windows back for `QUIET_MINUTES`, or lets them come again.
    Quiet(bool),
    History {
        search: String,
        limit: usize,
    },
    Recall {
        id: DialogId,
    },
    Rules,
    Revoke {
        rule: String,
    },
    Browsers,
    /// With a `PairedBrowser`'s id. The reply is `Browsers`.
    Unpair {
        browser: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ToPage {
    /// The secret or code is not good. The host hangs up.
    Unpaired,
    Proof(Proof),
    Paired {
        secret: String,
        /// As in a `Proof`.
        port: u16,
    },
    /// For a spare window to draw once, unseen.
    WarmUp(Arc<Screen>),
    /// The secret is good. A `Show` follows for each of `open`.
    Welcome {
        theme: Theme,
        language: Option<Language>,
        open: Vec<DialogId>,
    },
    Show(Box<ShownDialog>),
    Status {
        id: DialogId,
        status: DialogStatus,
    },
    /// What was typed into the same dialog somewhere else.
    Draft {
        id: DialogId,
        draft: Box<Draft>,
    },
    /// The reply to a draft.
    DraftSaved {
        id: DialogId,
        result: SaveResult,
    },
    /// The reply to a press.
    Pressed {
        id: DialogId,
        result: PressResult,
    },
    SiteNotSaved {
        id: DialogId,
        cause: String,
    },
    /// The reply to `Validate`.
    Validated {
        id: DialogId,
        errors: Vec<FieldError>,
    },
    Closed {
        id: DialogId,
    },
    /// This window no longer has the dialog, not even as a notice.
    Withdrawn {
        id: DialogId,
    },
    /// It comes before `Welcome`, and whenever it changes.
    Mode(Mode),
    HistoryChanged,
    History {
        search: String,
        lines: Vec<HistoryLine>,
    },
    Recalled {
        id: DialogId,
        found: Option<Box<PastDialog>>,
    },
    Rules {
        rules: Vec<SavedRule>,
        error: Option<String>,
    },
    Browsers(Vec<PairedBrowser>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairedBrowser {
    pub id: String,
    /// Such as "Safari, iPhone".
    pub name: Option<String>,
    pub paired_at: u64,
    /// It is the one that has asked.
    pub is_this: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mode {
    /// The page has all that is open, the history and the rules.
    pub is_inbox: bool,
    pub is_quiet: bool,
    /// The page has work in progress, as rows.
    pub is_strip: bool,
}

/// Who asks, as far as the host can vouch for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Asker {
    Known(Source),
    /// A caller with no token, whatever it claims.
    Http,
}

impl Asker {
    pub fn in_words(&self, words: &Words) -> String {
        match self {
            Self::Http => words.over_http.to_owned(),
            Self::Known(source) => {
                let names = [&source.agent, &source.project].into_iter().flatten();
                names.map(|name| one_line(name, NAME_CHARACTERS)).collect::<Vec<_>>().join(" · ")
            }
        }
    }

    pub fn with_branch(&self, branch: Option<&str>, words: &Words) -> String {
        match (self.in_words(words), branch) {
            (asker, Some(branch)) if !asker.is_empty() => format!("{asker} · {}", one_line(branch, NAME_CHARACTERS)),
            (asker, _) => asker,
        }
    }
}

/// An open dialog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownDialog {
    pub id: DialogId,
    pub screen: Arc<Screen>,
    /// Rises when the options or buttons change, or a file that it shows. A press must name the current one.
    pub revision: u64,
    pub draft: Draft,
    pub asker: Asker,
    pub branch: Option<String>,
    /// One line that adds to its title, in a list.
    pub detail: Option<String>,
    pub theme: Theme,
    pub created_at: u64,
    /// Counted by the host, since a browser may be on a machine with another clock.
    pub remaining_ms: Option<u64>,
    pub status: DialogStatus,
    /// Where its pictures may come from with no click.
    pub allowed_sites: Vec<Site>,
}

impl ShownDialog {
    /// Of a screen that nobody has asked for, such as an example.
    pub fn unasked(screen: Arc<Screen>) -> Self {
        Self {
            id: DialogId::new(0, 0),
            screen,
            revision: 0,
            draft: Draft::default(),
            asker: Asker::Known(Source { agent: Some("Agent".to_owned()), project: Some("shop".to_owned()) }),
            branch: None,
            detail: None,
            theme: Theme::Auto,
            created_at: 0,
            remaining_ms: None,
            status: DialogStatus::default(),
            allowed_sites: Vec::new(),
        }
    }
}

/// What can change around a dialog while its content stays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DialogStatus {
    pub caller_left: bool,
    /// How many other questions wait for the person now.
    pub others: usize,
    pub deferred: Option<Deferral>,
    /// Why the dialog is not on disk.
    pub unsaved: Option<String>,
    /// A file that it shows has changed.
    pub stale: bool,
    /// It has a window on screen.
    pub has_window: bool,
    /// That window's × was pressed, which can be undone for a moment.
    pub closing: bool,
    /// Whether the caller has got all the person's messages. None if they have sent none.
    pub are_messages_collected: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SaveResult {
    Saved,
    /// The host has it, but it is not on disk, for this reason.
    NotOnDisk(String),
    /// The dialog has been answered, so the draft has no place any more.
    TooLate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PressResult {
    Taken,
    /// The answer counts, but is not on disk, for this reason.
    TakenUnsaved(String),
    /// The options or buttons have changed since the page drew them.
    Stale,
    Invalid(Vec<FieldError>),
    /// The answer was not taken, since a secret could not be stored, for this reason.
    Failed(String),
    /// These deny rules forbid what the person would allow.
    Forbidden(Vec<String>),
    /// The dialog had already ended.
    TooLate,
}

/// A line of the history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryLine {
    pub id: DialogId,
    pub title: String,
    pub message: String,
    pub asker: Asker,
    pub closed_at: u64,
    /// How it ended, in the dialog's language: the chosen option, the button, or a word such as "Cancelled".
    pub outcome: String,
    pub answered: bool,
    /// A notification that has reached only the inbox.
    pub queued: bool,
}

/// A past dialog, whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastDialog {
    pub line: HistoryLine,
    pub screen: Arc<Screen>,
    /// What was sent, or with `is_unsent`, what had been entered.
    pub draft: Draft,
    pub is_unsent: bool,
    /// Some of that came after its caller had got the rest.
    pub was_entered_later: bool,
    /// The answers that left it open.
    pub submissions: Vec<Answer>,
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedDownload {
    pub path: String,
}
