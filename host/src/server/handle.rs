//! How the rest of the host reaches the broker's thread: a method for each request, with that request's own reply.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

use shared::dialog::Press;
use shared::draft::Draft;
use shared::id::DialogId;
use shared::item::Item;
use shared::protocol::page::{PressResult, SaveResult};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::{oneshot, watch};

use super::broker::{
    Ask, BrokerError, CallerId, Canceller, Event, PageId, Replaced, ReplyTo, Snapshot, Wait, WaitUpdate,
};
use super::surface::ProgramEvent;
use crate::base::caller_env::CallerEnv;
use crate::base::settings::Linger;
use crate::base::time::Millis;
use crate::base::wire::Worker;
use crate::store::journal::Record;

/// What the broker's thread receives.
pub enum Message {
    Event(Event),
    FromProgram(ProgramEvent),
    PrepareWindow(Box<CallerEnv>),
    /// The reply is why there can be no window, if so.
    OpenInbox(Box<CallerEnv>, oneshot::Sender<Result<(), String>>),
}

pub struct BrokerHandle {
    messages: mpsc::Sender<Message>,
    callers: AtomicU64,
    snapshots: watch::Receiver<Snapshot>,
}

/// A request that lasts. Dropping it before its last reply tells the broker that the caller has left.
pub struct InFlight<T> {
    caller: CallerId,
    replies: UnboundedReceiver<Result<T, BrokerError>>,
    messages: mpsc::Sender<Message>,
    is_over: bool,
}

/// Which answer a caller waits for, and how long. See `Wait`.
#[derive(Clone, Copy)]
pub struct WaitFor {
    pub after: Option<u64>,
    pub timeout: Option<Millis>,
}

impl BrokerHandle {
    pub fn new(messages: mpsc::Sender<Message>, snapshots: watch::Receiver<Snapshot>) -> Self {
        Self { messages, callers: AtomicU64::new(0), snapshots }
    }

    /// The snapshot after each step. It closes when the host exits.
    pub fn snapshots(&self) -> watch::Receiver<Snapshot> {
        self.snapshots.clone()
    }

    pub async fn exited(&self) {
        let mut snapshots = self.snapshots();
        while snapshots.changed().await.is_ok() {}
    }

    pub fn snapshot(&self) -> watch::Ref<'_, Snapshot> {
        self.snapshots.borrow()
    }

    /// Opens a dialog, or finds the one that the request repeats, and waits on it.
    pub fn submit(&self, record: Record, WaitFor { after, timeout }: WaitFor) -> InFlight<WaitUpdate> {
        self.begin(|caller, reply| Ask::Submit {
            record: Box::new(record),
            wait: Wait { caller, after, timeout, reply },
        })
    }

    pub fn wait(
        &self,
        id: DialogId,
        WaitFor { after, timeout }: WaitFor,
        caller_env: Option<CallerEnv>,
    ) -> InFlight<WaitUpdate> {
        let caller_env = caller_env.map(Box::new);
        self.begin(|caller, reply| Ask::Wait { id, caller_env, wait: Wait { caller, after, timeout, reply } })
    }

    pub async fn open_record(&self, id: DialogId) -> Result<Arc<Record>, BrokerError> {
        self.ask(|reply| Ask::OpenRecord { id, reply }).await
    }

    /// Changes a dialog from `old`, if that is what it still shows.
    pub async fn replace(&self, id: DialogId, old: Arc<Item>, new: Item) -> Result<Replaced, BrokerError> {
        self.ask(|reply| Ask::Replace { id, old, new: Arc::new(new), reply }).await
    }

    /// Gives whether it was open.
    pub async fn cancel(&self, id: DialogId, by: Canceller) -> Result<bool, BrokerError> {
        self.ask(|reply| Ask::Cancel { id, by, reply }).await
    }

    pub async fn save_draft(&self, id: DialogId, page: PageId, draft: Draft) -> Result<SaveResult, BrokerError> {
        self.ask(|reply| Ask::SaveDraft { id, page: Some(page), draft: Arc::new(draft), reply }).await
    }

    pub async fn press(&self, id: DialogId, revision: u64, press: Press) -> Result<PressResult, BrokerError> {
        self.ask(|reply| Ask::Press { id, revision, press: Box::new(press), reply }).await
    }

    pub async fn send_message(&self, id: DialogId, message: String) -> Result<PressResult, BrokerError> {
        self.ask(|reply| Ask::Send { id, message, reply }).await
    }

    /// Lets a bound dialog outlive its caller. Gives whether it is still open.
    pub async fn release(&self, id: DialogId) -> Result<bool, BrokerError> {
        self.ask(|reply| Ask::Release { id, reply }).await
    }

    /// Keeps the host until a dialog has come and gone, and then for `linger`.
    pub async fn start(&self, linger: Option<Linger>) -> Result<(), BrokerError> {
        self.ask(|reply| Ask::Start { linger, reply }).await
    }

    /// Gives whether the host stops.
    pub async fn stop(&self, only_if_idle: bool) -> Result<bool, BrokerError> {
        self.ask(|reply| Ask::Stop { only_if_idle, reply }).await
    }

    /// Keeps the host for this long, or until a browser has connected.
    pub async fn expect_inbox(&self, within: Millis) -> Result<(), BrokerError> {
        self.ask(|reply| Ask::ExpectInbox { within, reply }).await
    }

    /// Keeps the host until the worker rests.
    pub async fn at_work(&self, worker: Worker) -> Result<(), BrokerError> {
        self.ask(|reply| Ask::AtWork { worker, reply }).await
    }

    /// Gives why there can be no window, if so.
    pub async fn open_inbox(&self, caller_env: CallerEnv) -> Result<Result<(), String>, BrokerError> {
        // As a request, so that a host that is exiting refuses it.
        self.expect_inbox(0).await?;
        let (done, outcome) = oneshot::channel();
        self.send(Message::OpenInbox(Box::new(caller_env), done));
        outcome.await.map_err(|_| BrokerError::Exiting)
    }

    /// Keeps the host until the result is dropped, for work that the broker does not see.
    pub fn stay(&self) -> InFlight<()> {
        self.begin(|caller, reply| Ask::Hold { caller, reply })
    }

    /// For an event that has no reply.
    pub fn tell(&self, event: Event) {
        self.send(Message::Event(event));
    }

    /// Loads a hidden window for the dialog that this caller is about to send.
    pub fn prepare_window(&self, caller_env: CallerEnv) {
        self.send(Message::PrepareWindow(Box::new(caller_env)));
    }

    async fn ask<T: Send + 'static>(&self, make: impl FnOnce(ReplyTo<T>) -> Ask) -> Result<T, BrokerError> {
        let mut request = self.begin(|_, reply| make(reply));
        // The broker keeps nothing for a caller that does not wait, so it need not hear that this one has left.
        request.is_over = true;
        request.receive().await
    }

    fn begin<T: Send + 'static>(&self, make: impl FnOnce(CallerId, ReplyTo<T>) -> Ask) -> InFlight<T> {
        let caller = CallerId(self.callers.fetch_add(1, Ordering::Relaxed));
        let (sender, replies) = unbounded_channel();
        self.send(Message::Event(Event::Ask(make(caller, ReplyTo::new(move |reply| _ = sender.send(reply))))));
        InFlight { caller, replies, messages: self.messages.clone(), is_over: false }
    }

    fn send(&self, message: Message) {
        // If the thread has ended, a request is dropped with its `ReplyTo`, and its caller learns it from that.
        let _ = self.messages.send(message);
    }
}

impl<T> InFlight<T> {
    async fn receive(&mut self) -> Result<T, BrokerError> {
        self.replies.recv().await.unwrap_or(Err(BrokerError::Exiting))
    }
}

impl InFlight<WaitUpdate> {
    pub async fn next(&mut self) -> Result<WaitUpdate, BrokerError> {
        let update = self.receive().await;
        self.is_over = !matches!(update, Ok(WaitUpdate::Waiting(_)));
        update
    }
}

impl<T> Drop for InFlight<T> {
    fn drop(&mut self) {
        if !self.is_over {
            let _ = self.messages.send(Message::Event(Event::Left(self.caller)));
        }
    }
}
