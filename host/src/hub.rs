//! The one thread that owns the broker and performs its effects, and the handle that others reach it by.
//!
//! It is a thread and not a task because it waits for the disk.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use shared::field::Entries;
use shared::problem::Problem;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;

use crate::blobs::Blobs;
use crate::broker::{Ask, Board, Broker, CallerId, Effect, Event, Reply};
use crate::desk::Desk;
use crate::failure::Failure;
use crate::home::Home;
use crate::journal::{Journal, Record};
use crate::log::note;
use crate::permit::Gate;
use crate::present::{News, Presenter};
use crate::remind::Reminder;
use crate::time::{self, DAY, Millis, SECOND};
use crate::vault::Vault;

/// A sleep does not count the time that the machine is suspended, so no sleep towards a deadline is longer.
const LONGEST_SLEEP: Millis = 30 * SECOND;

pub enum Job {
    Ask(CallerId, Ask, UnboundedSender<Reply>),
    Tell(Event),
    Presenter(News),
    /// A dialog is expected at this desk.
    GetReady(Box<Desk>),
}

#[derive(Clone)]
pub struct Hub {
    jobs: mpsc::Sender<Job>,
    callers: Arc<AtomicU64>,
    /// It closes when the host exits.
    pub board: watch::Receiver<Board>,
}

/// One request in flight. Dropping it before the final reply tells the broker that the caller has left.
pub struct Call {
    caller: CallerId,
    replies: UnboundedReceiver<Reply>,
    jobs: mpsc::Sender<Job>,
    finished: bool,
}

impl Hub {
    pub fn call(&self, ask: Ask) -> Call {
        let caller = CallerId(self.callers.fetch_add(1, Ordering::Relaxed));
        let (sender, replies) = unbounded_channel();
        // If the host is exiting, the sender is dropped with the job, and the call learns it from that.
        let _ = self.jobs.send(Job::Ask(caller, ask, sender));
        Call { caller, replies, jobs: self.jobs.clone(), finished: false }
    }

    /// The final reply.
    pub async fn ask(&self, ask: Ask) -> Reply {
        let mut call = self.call(ask);
        loop {
            match call.next().await {
                Reply::Waiting(_) => {}
                reply => return reply,
            }
        }
    }

    pub fn get_ready(&self, desk: &Desk) {
        let _ = self.jobs.send(Job::GetReady(desk.clone().into()));
    }

    pub fn tell(&self, event: Event) {
        let _ = self.jobs.send(Job::Tell(event));
    }
}

impl Call {
    pub async fn next(&mut self) -> Reply {
        let reply = self.replies.recv().await.unwrap_or_else(|| Reply::Refused(Failure::host_leaving()));
        self.finished = !matches!(reply, Reply::Waiting(_));
        reply
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if !self.finished {
            let _ = self.jobs.send(Job::Tell(Event::Left(self.caller)));
        }
    }
}

/// What the hub's thread works with.
pub struct Parts {
    pub broker: Broker,
    pub home: Home,
    pub journal: Journal,
    pub presenter: Presenter,
    pub reminder: Option<Reminder>,
    /// The desk of whoever started the host.
    pub desk: Desk,
}

struct Worker {
    parts: Parts,
    callers: HashMap<CallerId, UnboundedSender<Reply>>,
    board: watch::Sender<Board>,
    stepped_at: Millis,
    pruned_at: Millis,
    exiting: bool,
}

/// Restores the open dialogs, and starts the thread. It ends when the broker says to exit.
pub fn start(
    mut parts: Parts,
    (jobs, inbox): (mpsc::Sender<Job>, mpsc::Receiver<Job>),
) -> (Hub, std::thread::JoinHandle<()>) {
    let now = time::now();
    for record in parts.journal.open() {
        let draft = parts.journal.draft(&record.id);
        parts.broker.recall(record, draft, &parts.desk, now);
    }
    let (board, watcher) = watch::channel(parts.broker.board(now));
    let worker = Worker { parts, callers: HashMap::new(), board, stepped_at: now, pruned_at: 0, exiting: false };
    (Hub { jobs, callers: Arc::default(), board: watcher }, std::thread::spawn(move || worker.run(inbox)))
}

impl Worker {
    fn run(mut self, jobs: mpsc::Receiver<Job>) {
        self.step([Event::Tick]);
        while !self.exiting {
            self.prune_daily();
            let job = match self.parts.broker.next_deadline(self.stepped_at) {
                Some(at) => jobs.recv_timeout(Duration::from_millis(at.saturating_sub(time::now()).min(LONGEST_SLEEP))),
                None => jobs.recv().map_err(RecvTimeoutError::from),
            };
            match job {
                Ok(Job::Ask(caller, ask, replies)) => match self.recall_for(&ask) {
                    Ok(()) => {
                        self.callers.insert(caller, replies);
                        self.step_with_shelved(caller, ask);
                    }
                    Err(failure) => drop(replies.send(Reply::Refused(failure))),
                },
                Ok(Job::Tell(event)) => {
                    if let Event::Left(caller) = &event {
                        self.callers.remove(caller);
                    }
                    self.step([event]);
                }
                Ok(Job::Presenter(news)) => {
                    let events = self.parts.presenter.hear(news);
                    self.step(events);
                }
                Ok(Job::GetReady(desk)) => self.parts.presenter.get_ready(&desk),
                Err(RecvTimeoutError::Timeout) => self.step([Event::Tick]),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        // The server stops as the board closes, and need not wait for the windows to go.
        drop((jobs, self.callers, self.board));
        self.parts.presenter.close();
    }

    /// Hands the broker the ended dialog that a request may be about.
    fn recall_for(&mut self, ask: &Ask) -> Result<(), Failure> {
        let Parts { broker, journal, desk, .. } = &mut self.parts;
        let Some(id) = ask.id().filter(|id| !broker.knows(id)) else { return Ok(()) };
        let key = if let Ask::Submit { record, .. } = ask { record.scoped_key() } else { None };
        match (journal.done(id).or_else(|| journal.done_with_key(&key?)), ask) {
            (Some(record), _) => broker.recall(record, Entries::new(), desk, time::now()),
            (None, Ask::Wait { .. }) => {
                if let Some(path) = journal.damaged(id) {
                    let advice = format!("it was set aside as {}; ask again", path.display());
                    return Err(Failure::new(404, "The dialog's record is damaged", advice));
                }
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// A request that opens a new dialog gets what was typed when the same was last asked.
    fn step_with_shelved(&mut self, caller: CallerId, ask: Ask) {
        let shelved = match &ask {
            Ask::Submit { record, .. } if !self.parts.broker.knows(&record.id) => {
                self.parts.journal.shelved(record).map(|found| (record.id.clone(), found))
            }
            _ => None,
        };
        let Some((id, (shelf, draft))) = shelved else { return self.step([Event::Ask(caller, ask)]) };
        self.step([Event::Ask(caller, ask), Event::Unshelved(id.clone(), Arc::new(draft))]);
        if self.parts.broker.knows(&id) {
            self.parts.journal.unshelve(&shelf, &id);
        }
    }

    fn step(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut events: VecDeque<Event> = events.into_iter().collect();
        let mut replies = Vec::new();
        while let Some(event) = events.pop_front() {
            self.stepped_at = time::now();
            for effect in self.parts.broker.step(event, self.stepped_at) {
                events.extend(self.perform(effect, &mut replies));
            }
        }
        // The board goes first, so that a caller who lists the dialogs after its reply sees the change.
        self.board.send_replace(self.parts.broker.board(self.stepped_at));
        for (caller, reply) in replies {
            let sender = match reply {
                Reply::Waiting(_) => self.callers.get(&caller).cloned(),
                _ => self.callers.remove(&caller),
            };
            let _ = sender.map(|sender| sender.send(reply));
        }
    }

    fn perform(&mut self, effect: Effect, replies: &mut Vec<(CallerId, Reply)>) -> Vec<Event> {
        let Parts { journal, presenter, reminder, .. } = &mut self.parts;
        match effect {
            Effect::Save(record) => return vec![Event::Saved(record.id.clone(), save(journal, &record))],
            Effect::Ended(record, _) if record.request.permission().is_some() => return self.conclude_prompt(&record),
            Effect::Ended(record, draft) => journal.shelve(&record, &draft),
            Effect::SaveDraft(id, entries, caller) => {
                replies.push((
                    caller,
                    Reply::DraftSaved(journal.save_draft(&id, &entries).err().map(|error| error.to_string())),
                ));
            }
            Effect::Reply(caller, reply) => replies.push((caller, reply)),
            Effect::Present { record, spot, failures } => {
                return presenter
                    .open(&record, spot, failures)
                    .map(|news| Event::Window(record.id.clone(), news))
                    .into_iter()
                    .collect();
            }
            Effect::GetReady(desk) => presenter.get_ready(&desk),
            Effect::Dismiss(id) => presenter.dismiss(&id),
            Effect::Notify(record) => presenter.notify(&record),
            Effect::OpenBrowser(record) => presenter.open_browser(&record),
            Effect::Remind(record) => reminder.iter().for_each(|reminder| reminder.run(&record)),
            Effect::Exit => self.exiting = true,
        }
        Vec::new()
    }

    /// Saves what a prompt granted before its caller hears of it, and settles the others that this covers.
    fn conclude_prompt(&self, record: &Record) -> Vec<Event> {
        match Gate::new(&self.parts.home).record_end(record) {
            Ok(false) => Vec::new(),
            Ok(true) => {
                let (gate, board) = (Gate::new(&self.parts.home), self.parts.broker.board(self.stepped_at));
                let waiting = board.cards.iter().filter(|card| card.record.end.is_none());
                waiting
                    .filter_map(|card| gate.reconsider(&card.record))
                    .map(|answer| Event::Ruled(Box::new(answer)))
                    .collect()
            }
            Err(error) => vec![Event::Warn(
                record.id.clone(),
                Problem::general(format!("this call is allowed, but its rule could not be saved: {error}")),
            )],
        }
    }

    fn prune_daily(&mut self) {
        if self.stepped_at >= self.pruned_at + DAY {
            self.pruned_at = self.stepped_at;
            let (journal, home) = (self.parts.journal.clone(), self.parts.home.clone());
            std::thread::spawn(move || {
                Vault::new(&home).resume();
                journal.prune(time::now());
                journal.prune_blobs(&Blobs::new(&home), time::now());
            });
        }
    }
}

/// Returns why it failed, if it did.
fn save(journal: &Journal, record: &Record) -> Option<String> {
    let error = journal.save(record).err()?;
    note(format_args!("{} could not be saved: {error}", record.id));
    if record.end_was_delivered() {
        journal.forget(record);
    }
    Some(error.to_string())
}
