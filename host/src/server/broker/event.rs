//! What the broker is told, and what it asks to have done.

use std::sync::Arc;

use shared::answer::Answer;
use shared::dialog::Press;
use shared::draft::Draft;
use shared::id::DialogId;
use shared::item::Item;
use shared::problem::Problem;
use shared::protocol::page::{PressResult, SaveResult};
use shared::protocol::window::Position;

use super::error::BrokerError;
use super::reply::{Replaced, Reply, ReplyTo, WaitUpdate};
use super::snapshot::PageId;
use crate::base::caller_env::CallerEnv;
use crate::base::settings::Linger;
use crate::base::time::Millis;
use crate::base::wire::Worker;
use crate::store::journal::Record;

/// A request that lasts until its caller leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallerId(pub u64);

pub enum Event {
    Ask(Ask),
    /// A caller has hung up.
    Left(CallerId),
    /// The result of `Effect::Save`.
    Saved(DialogId, Result<(), String>),
    Window(DialogId, WindowEvent),
    /// The result of `Effect::Notify`: whether the system's service took it.
    Notified(DialogId, bool),
    /// The rules have changed, and now decide a prompt that was waiting.
    Ruled(Box<Answer>),
    /// What `Effect::Ended` should have done could not be done.
    Warn(DialogId, Problem),
    /// What was typed into the same request when it last closed unanswered.
    Unshelved(DialogId, Arc<Draft>),
    /// Whether a file that it shows has changed.
    Stale(DialogId, bool),
    /// The person undoes the × of its window.
    KeepOpen(DialogId),
    /// Its page lets it go.
    Dismiss(DialogId),
    /// The person presses Later.
    PutOff(DialogId),
    Quiet {
        until: Millis,
    },
    /// The person has pressed Quiet themselves.
    StoppedTyping,
    /// The worker of this name is no longer at work.
    Rests(String),
    /// The windows of an earlier host have gone, so their dialogs can show again.
    OrphansGone,
    InboxOpened,
    InboxClosed,
    /// No command can find this host any more, so it stops.
    Abandoned,
    /// Time has passed.
    Tick,
}

/// A request from a caller or a page. `BrokerHandle` has a method for each, which says what it does.
pub enum Ask {
    Submit { record: Box<Record>, wait: Wait },
    Wait { id: DialogId, caller_env: Option<Box<CallerEnv>>, wait: Wait },
    OpenRecord { id: DialogId, reply: ReplyTo<Arc<Record>> },
    Replace { id: DialogId, old: Arc<Item>, new: Arc<Item>, reply: ReplyTo<Replaced> },
    Cancel { id: DialogId, by: Canceller, reply: ReplyTo<bool> },
    SaveDraft { id: DialogId, page: Option<PageId>, draft: Arc<Draft>, reply: ReplyTo<SaveResult> },
    Press { id: DialogId, revision: u64, press: Box<Press>, reply: ReplyTo<PressResult> },
    Send { id: DialogId, message: String, reply: ReplyTo<PressResult> },
    Release { id: DialogId, reply: ReplyTo<bool> },
    Start { linger: Option<Linger>, reply: ReplyTo<()> },
    Stop { only_if_idle: bool, reply: ReplyTo<bool> },
    ExpectInbox { within: Millis, reply: ReplyTo<()> },
    Hold { caller: CallerId, reply: ReplyTo<()> },
    AtWork { worker: Worker, reply: ReplyTo<()> },
}

pub enum Canceller {
    Caller,
    /// With the note and the attachments of this draft.
    Person(Box<Draft>),
}

pub struct Wait {
    pub caller: CallerId,
    /// It is for the submission after this number. With none, it is for the end, or as part of `Submit`, for the
    /// first answer that no caller has had.
    pub after: Option<u64>,
    /// None: for as long as it takes.
    pub timeout: Option<Millis>,
    pub reply: ReplyTo<WaitUpdate>,
}

impl Ask {
    /// The dialog that it is about.
    pub fn id(&self) -> Option<&DialogId> {
        match self {
            Self::Submit { record, .. } => Some(&record.id),
            Self::Wait { id, .. }
            | Self::OpenRecord { id, .. }
            | Self::Replace { id, .. }
            | Self::Cancel { id, .. }
            | Self::SaveDraft { id, .. }
            | Self::Press { id, .. }
            | Self::Send { id, .. }
            | Self::Release { id, .. } => Some(id),
            Self::Start { .. }
            | Self::Stop { .. }
            | Self::ExpectInbox { .. }
            | Self::Hold { .. }
            | Self::AtWork { .. } => None,
        }
    }

    pub(super) fn refuse(self, error: BrokerError) -> Reply {
        match self {
            Self::Submit { wait, .. } | Self::Wait { wait, .. } => wait.reply.with(Err(error)),
            Self::OpenRecord { reply, .. } => reply.with(Err(error)),
            Self::Replace { reply, .. } => reply.with(Err(error)),
            Self::SaveDraft { reply, .. } => reply.with(Err(error)),
            Self::Press { reply, .. } | Self::Send { reply, .. } => reply.with(Err(error)),
            Self::Cancel { reply, .. } | Self::Release { reply, .. } | Self::Stop { reply, .. } => {
                reply.with(Err(error))
            }
            Self::Start { reply, .. }
            | Self::ExpectInbox { reply, .. }
            | Self::Hold { reply, .. }
            | Self::AtWork { reply, .. } => reply.with(Err(error)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum WindowEvent {
    /// The display is open, and the window is loading.
    Started,
    Shown,
    /// There can be no window here, for this reason.
    Impossible(String),
    /// The window, its page or its process died.
    Failed(String),
    Dismissed,
}

pub enum Effect {
    /// Must be followed by `Event::Saved`. Nobody hears of a change before that.
    Save(Arc<Record>),
    /// Comes once for each dialog, before its end is saved.
    Ended(Arc<Record>),
    /// More has been typed into one that has ended.
    Shelve(Arc<Record>),
    /// Writes a draft, and then replies.
    SaveDraft(DialogId, Arc<Draft>, ReplyTo<SaveResult>),
    Reply(Reply),
    /// Where another dialog has the same `position`, this one joins it.
    OpenWindow {
        record: Arc<Record>,
        position: Position,
        /// How often in a row its window has failed to show.
        failures: u32,
    },
    /// A window closes with its last dialog.
    CloseWindow(DialogId),
    /// Loads a hidden window for the next dialog.
    PrepareWindow(Box<CallerEnv>),
    Notify(Arc<Record>),
    OpenBrowser(Arc<Record>),
    Remind(Arc<Record>),
    Exit,
}
