//! What only the commands and the host say to each other. What callers get too is in `replies`.

use serde::{Deserialize, Serialize};
use shared::answer::{Answer, Deferral, Gate};
use shared::id::DialogId;
use shared::item::Item;
use shared::problem::Problem;

use super::caller_env::CallerEnv;
use super::error::{Error, ErrorKind};
use super::page_file::PageFile;
use super::replies::Origin;
use super::settings::Linger;
use super::shown_file::ShownFile;
use super::time::Millis;

/// Takes a `WaitRequest`, and streams `WaitLine`s, with an empty line as a heartbeat.
pub const WAIT_PATH: &str = "/api/command/wait";
/// Takes a `Control`, and replies with whether it was done.
pub const CONTROL_PATH: &str = "/api/command/control";
/// On every reply: which run of the host this is.
pub const INSTANCE_HEADER: &str = "x-agent-interact-instance";
/// Names a call that may be sent again, so that the host does it only once.
pub const IDEMPOTENCY_HEADER: &str = "idempotency-key";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A command waits on a dialog, opening it first if it brings one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WaitRequest {
    pub id: DialogId,
    pub opens: Option<NewItem>,
    pub after: Option<u64>,
    /// None: for as long as it takes.
    pub timeout: Option<Millis>,
    pub caller_env: CallerEnv,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewItem {
    pub item: Item,
    /// What was corrected in its request.
    pub warnings: Vec<Problem>,
    /// It is of no use without this caller, as a hook's prompt is not, and closes when the caller goes.
    pub bound: bool,
    /// The files that it asks for consent about.
    pub shown_files: Vec<ShownFile>,
    pub page_file: Option<PageFile>,
    /// The top folder of the project that asks.
    pub project: Option<String>,
    #[serde(default)]
    pub origin: Origin,
    pub gate: Option<Gate>,
}

impl NewItem {
    pub fn new(item: Item, warnings: Vec<Problem>) -> Self {
        Self {
            item,
            warnings,
            bound: false,
            shown_files: Vec::new(),
            page_file: None,
            project: None,
            origin: Origin::default(),
            gate: None,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WaitLine {
    /// The dialog is open and on disk, and the wait goes on. This comes again if it moves to the browser, or is
    /// put off.
    Waiting(Pending),
    /// The wait's own time has run out, and the dialog stays open.
    TimedOut(Pending),
    /// With its `gate`, which its JSON lacks.
    Answer(Box<Answer>, Option<Gate>),
    Failed(Error),
}

/// An open dialog, as its caller needs to know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub id: DialogId,
    /// Where the person can answer, if it has no window.
    pub url: Option<String>,
    pub deferred: Option<Deferral>,
    /// The `after` that resumes this wait.
    pub after: Option<u64>,
    /// It has a button that leaves it open.
    pub stays_open: bool,
    pub gate: Option<Gate>,
    pub warnings: Vec<Problem>,
    pub messages: Vec<String>,
}

impl Pending {
    /// The `after` that a caller must be told to give when it comes back.
    pub fn resume_after(&self) -> Option<u64> {
        self.after.filter(|_| self.stays_open)
    }

    /// `resume` says how to keep waiting.
    pub fn into_answer(self, resume: &str) -> Answer {
        let Self { id, url, deferred, gate, warnings, messages, .. } = self;
        let mut answer = Answer { url, deferred, gate, warnings, messages, ..Answer::pending(&id, resume) };
        if let Some(deferral) = deferred {
            answer.add_hint(deferral.reason());
        }
        if !answer.messages.is_empty() {
            answer.add_hint("Read `messages` first: the person has sent them.");
        }
        answer
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Control {
    Start {
        linger: Option<Linger>,
        caller_env: CallerEnv,
    },
    /// A command sends this to a host of any version, so its JSON never changes.
    Stop {
        only_if_idle: bool,
    },
    ExpectInbox,
    /// Opens the inbox in a window.
    OpenInbox(CallerEnv),
    /// Keeps the host running, with a window ready, until `Rests`, for some minutes at the most.
    AtWork {
        worker: Worker,
        caller_env: CallerEnv,
    },
    /// With a worker's name.
    Rests(String),
    /// The person's wish for quiet has changed, and is on disk.
    QuietChanged,
    /// A dialog is on its way, once its files have been sent.
    ExpectDialog(CallerEnv),
    /// A bound dialog is to outlive its caller after all.
    Release(DialogId),
}

/// An agent that may ask something at any moment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worker {
    pub name: String,
    /// It rests if this process has gone.
    pub process: Option<u32>,
}

/// What a spawned host prints, once.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Launch {
    Listening,
    /// Another host holds the lock.
    Lost,
    Failed(Error),
}

const STATUSES: [(ErrorKind, u16); 11] = [
    (ErrorKind::Invalid, 400),
    (ErrorKind::Unauthorized, 401),
    (ErrorKind::Forbidden, 403),
    (ErrorKind::NotFound, 404),
    (ErrorKind::MethodNotAllowed, 405),
    (ErrorKind::Stalled, 408),
    (ErrorKind::Conflict, 409),
    (ErrorKind::TooLarge, 413),
    (ErrorKind::TooMany, 429),
    (ErrorKind::Internal, 500),
    (ErrorKind::HostExiting, 503),
];

impl ErrorKind {
    pub fn http_status(self) -> u16 {
        STATUSES.iter().find(|(kind, _)| *kind == self).map_or(500, |(_, status)| *status)
    }

    pub fn of_http_status(status: u16) -> Self {
        STATUSES.iter().find(|(_, known)| *known == status).map_or(Self::Internal, |(kind, _)| *kind)
    }
}

pub fn origin(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

/// Where a paired browser shows a dialog. It holds no secret.
pub fn link(public_url: Option<&str>, port: u16, id: &DialogId) -> String {
    format!("{}/d/{id}", public_url.map_or_else(|| origin(port), str::to_owned))
}
