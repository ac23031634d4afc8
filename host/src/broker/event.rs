//! What the broker is told, and what it asks to have done.

use std::sync::Arc;

use shared::answer::{Answer, DialogId, Reason};
use shared::field::Entries;
use shared::problem::Problem;
use shared::protocol::page::{Status, Verdict};
use shared::protocol::window::Spot;

use crate::desk::Desk;
use crate::failure::Failure;
use crate::journal::Record;
use crate::settings::Linger;
use crate::time::Millis;

/// One request to the broker, which its replies go back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallerId(pub u64);

/// One connected page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageId(pub u64);

#[derive(Clone, Debug)]
pub enum Event {
    /// A caller or a page asks for something, and gets one final reply.
    Ask(CallerId, Ask),
    /// A caller hung up before its final reply.
    Left(CallerId),
    /// The result of `Effect::Save`: why it failed, if it did.
    Saved(DialogId, Option<String>),
    Window(DialogId, WindowNews),
    /// The result of `Effect::Notify`: whether the system's service took it.
    Notified(DialogId, bool),
    /// The rules have changed, and now settle a prompt that was waiting.
    Ruled(Box<Answer>),
    /// What `Effect::Ended` should have done could not be done.
    Warn(DialogId, Problem),
    /// What was typed into the same request when it last closed unanswered.
    Unshelved(DialogId, Arc<Entries>),
    InboxOpened,
    InboxClosed,
    /// Time has passed.
    Tick,
}

#[derive(Clone, Debug)]
pub enum Ask {
    /// Opens a dialog or attaches to its twin, then waits. With no `patience`, for as long as it takes.
    /// `after` is for a caller that comes back: by default it gets the first answer that none has had.
    Submit {
        record: Box<Record>,
        after: Option<u64>,
        patience: Option<Millis>,
    },
    /// Waits for the submission after number `after`; with none, for the end.
    Wait {
        id: DialogId,
        after: Option<u64>,
        patience: Option<Millis>,
        desk: Option<Box<Desk>>,
    },
    Patch {
        id: DialogId,
        patch: Vec<u8>,
    },
    Cancel {
        id: DialogId,
        reason: Reason,
    },
    Draft {
        id: DialogId,
        page: PageId,
        entries: Entries,
    },
    Press {
        id: DialogId,
        revision: u64,
        button: String,
        entries: Entries,
    },
    /// Stay until a dialog has come and gone, and then for `linger`.
    Start {
        linger: Option<Linger>,
    },
    Stop {
        only_if_idle: bool,
    },
    /// A browser is about to connect: stay this long, or until it has.
    ExpectInbox(Millis),
    /// Stay this long, or until the caller leaves. The reply comes when the time is up.
    KeepWarm(Millis),
    /// Stay until the caller leaves, while it is busy with something that the broker does not see.
    Stay,
    /// A bound dialog is to outlive its caller. The reply says whether it is still open.
    Release(DialogId),
}

impl Ask {
    /// The dialog that it is about.
    pub fn id(&self) -> Option<&DialogId> {
        match self {
            Self::Submit { record, .. } => Some(&record.id),
            Self::Wait { id, .. }
            | Self::Patch { id, .. }
            | Self::Cancel { id, .. }
            | Self::Draft { id, .. }
            | Self::Release(id)
            | Self::Press { id, .. } => Some(id),
            Self::Start { .. } | Self::Stop { .. } | Self::ExpectInbox(_) | Self::KeepWarm(_) | Self::Stay => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum WindowNews {
    /// The display is open, and the window is loading.
    Started,
    Shown,
    /// There can be no window here, for this reason.
    Impossible(String),
    /// The window, its page or its process died.
    Failed(String),
    Dismissed,
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// Must be followed by `Event::Saved`. Nobody hears of a change before that.
    Save(Arc<Record>),
    /// Comes once for each dialog, with its draft, before its end is saved.
    Ended(Arc<Record>, Arc<Entries>),
    /// Writes a draft, and then gives the caller `Reply::DraftSaved`.
    SaveDraft(DialogId, Arc<Entries>, CallerId),
    Reply(CallerId, Reply),
    Present {
        record: Arc<Record>,
        spot: Spot,
        failures: u32,
    },
    Dismiss(DialogId),
    /// Loads a hidden window for the next dialog.
    GetReady(Box<Desk>),
    Notify(Arc<Record>),
    OpenBrowser(Arc<Record>),
    Remind(Arc<Record>),
    Exit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// The wait goes on. This is the only reply that is not final.
    Waiting(Pending),
    /// The caller's patience ran out.
    Pending(Pending),
    Answer(Box<Answer>),
    Refused(Failure),
    Patched(Vec<Problem>),
    /// Whether it was done: a cancel, a start or a stop.
    Did(bool),
    DraftSaved(Option<String>),
    Verdict(Verdict),
}

/// An open dialog, as its caller needs to know it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    pub id: DialogId,
    pub ticket: String,
    /// It has no window, so the person must come to the browser.
    pub in_browser: bool,
    /// The `after` that resumes this wait.
    pub after: Option<u64>,
    /// It has a button that leaves it open, so a caller that comes back must give `after`.
    pub stays_open: bool,
    pub warnings: Vec<Problem>,
}

/// What there is to show, for pages and listings.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// Open dialogs and toasts, oldest first.
    pub cards: Vec<Card>,
    /// Rises whenever the history grows.
    pub ended: u64,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub record: Arc<Record>,
    pub draft: Arc<Entries>,
    pub typist: Option<PageId>,
    pub status: Status,
}
