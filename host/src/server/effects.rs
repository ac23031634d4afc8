//! The one thread that owns the broker, and performs its effects. It is no async task, because it waits for the disk.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use shared::dialog::permission::ALWAYS_ALLOW;
use shared::draft::Draft;
use shared::problem::Problem;
use shared::protocol::page::SaveResult;
use shared::protocol::window::Rescued;
use tokio::sync::watch;

use super::broker::{Ask, Broker, Effect, Event, Reminding, Reply, ReplyTo, Snapshot};
use super::callers::Callers;
use super::handle::{BrokerHandle, Message};
use super::surface::{Pushes, Reminder, Topic, WindowSecrets, Windows, notification};
use crate::base::caller_env::CallerEnv;
use crate::base::home::{Address, Home};
use crate::base::log::note;
use crate::base::settings::Settings;
use crate::base::time::{self, DAY, Millis, SECOND};
use crate::base::{browser, processes, wire};
use crate::permissions::Permissions;
use crate::store::blobs::Blobs;
use crate::store::journal::{Journal, JournalWriter, Record};
use crate::store::quiet;
use crate::store::rescued::Orphans;
use crate::store::secret_files::SecretFiles;

/// The thread wakes this often to see that its state folder is still there. That also makes up for a sleep not
/// counting the time that the machine is suspended.
const LONGEST_SLEEP: Millis = 2 * SECOND;

struct EffectRunner {
    broker: Broker,
    home: Home,
    address: Address,
    /// Of whoever started the host.
    host_env: CallerEnv,
    journal: JournalWriter,
    callers: Callers,
    windows: Windows,
    pushes: Pushes,
    messages: mpsc::Sender<Message>,
    snapshots: watch::Sender<Snapshot>,
    stepped_at: Millis,
    pruned_at: Millis,
    /// The shortest history that was known then.
    pruned_history: Millis,
    /// The state folder was deleted, and nothing is to be written that would make it again.
    is_abandoned: bool,
    is_exiting: bool,
}

/// Restores the open dialogs, and starts the thread. It ends when the broker says to exit, with the pushes that are still under way.
pub fn start(
    home: &Home,
    settings: &Settings,
    callers: Callers,
    address: &Address,
    secrets: WindowSecrets,
) -> (BrokerHandle, JoinHandle<Pushes>) {
    let now = time::now();
    let host_env = CallerEnv::current(home, settings);
    let journal = JournalWriter::new(Journal::new(home, settings.history));
    let mut broker = Broker::new(settings.linger, now);
    journal.migrate_shelf();
    for (record, draft) in journal.restore() {
        callers.meet(&record.caller_env);
        arrange_reminder(&mut broker, &callers, &record);
        broker.recall(record, draft, &host_env, now);
    }

    let (messages, inbox) = mpsc::channel();
    take_over_windows(home, &mut broker, messages.clone());
    let (snapshots, watcher) = watch::channel(broker.snapshot(now));
    let handle = BrokerHandle::new(messages.clone(), watcher);
    let from_programs = messages.clone();
    let report = Arc::new(move |event| _ = from_programs.send(Message::FromProgram(event)));
    let runner = EffectRunner {
        broker,
        home: home.clone(),
        address: address.clone(),
        host_env,
        journal,
        callers,
        windows: Windows::new(wire::origin(address.port), home.state.clone(), secrets, report),
        pushes: Pushes::new(),
        messages,
        snapshots,
        stepped_at: now,
        pruned_at: 0,
        pruned_history: 0,
        is_abandoned: false,
        is_exiting: false,
    };
    (handle, std::thread::spawn(move || runner.run(inbox)))
}

fn arrange_reminder(broker: &mut Broker, callers: &Callers, record: &Record) {
    let settings = callers.current(&record.caller_env);
    let reminding = Reminding { after: settings.remind_after, is_pushed: settings.ntfy_url.is_some() };
    broker.remind(&record.caller_env, (reminding.is_pushed || settings.remind_command.is_some()).then_some(reminding));
}

/// A restored dialog gets its new window once the person has finished typing in its old one.
fn take_over_windows(home: &Home, broker: &mut Broker, messages: mpsc::Sender<Message>) {
    let orphans = Orphans::find(home);
    let must_wait = orphans.are_running();
    let take_over = move || {
        for Rescued { id, draft, .. } in orphans.take_drafts() {
            let ask = Ask::SaveDraft { id, page: None, draft: Arc::new(draft), reply: ReplyTo::new(|_| {}) };
            let _ = messages.send(Message::Event(Event::Ask(ask)));
        }
        let _ = messages.send(Message::Event(Event::OrphansGone));
    };
    broker.hold_back();
    if must_wait { drop(std::thread::spawn(take_over)) } else { take_over() }
}

fn save(journal: &JournalWriter, record: &Record) -> Event {
    let saved = journal.save(record).inspect_err(|error| {
        note(format_args!("{} could not be saved: {error}", record.id));
        if record.end_was_delivered() {
            journal.forget(record);
        }
    });
    Event::Saved(record.id.clone(), saved.map_err(|error| error.to_string()))
}

impl EffectRunner {
    fn run(mut self, inbox: mpsc::Receiver<Message>) -> Pushes {
        self.step([Event::Quiet { until: quiet::until(&self.home) }]);
        while !self.is_exiting {
            self.prune_daily();
            let deadline = self.broker.next_deadline(self.stepped_at).unwrap_or(Millis::MAX);
            let sleep = deadline.saturating_sub(time::now()).min(LONGEST_SLEEP);
            let received = inbox.recv_timeout(Duration::from_millis(sleep));
            if !self.is_abandoned && self.home.has_lost(&self.address) {
                self.is_abandoned = true;
                self.step([Event::Abandoned]);
            }
            match received {
                Ok(message) => self.on_message(message),
                Err(RecvTimeoutError::Timeout) if time::now() >= deadline => self.step([Event::Tick]),
                Err(RecvTimeoutError::Timeout) => self.notice_gone_workers(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        // The server stops as the snapshots close, and need not wait for the windows to go.
        drop((inbox, self.broker, self.snapshots));
        self.windows.shut_down();
        self.pushes
    }

    /// An agent that is killed ends no turn.
    fn notice_gone_workers(&mut self) {
        let gone = self.broker.workers().filter(|worker| worker.process.is_some_and(|id| !processes::is_running(id)));
        let events: Vec<Event> = gone.map(|worker| Event::Rests(worker.name.clone())).collect();
        if !events.is_empty() {
            self.step(events);
        }
    }

    fn on_message(&mut self, message: Message) {
        match message {
            Message::Event(Event::Ask(ask)) => self.on_ask(ask),
            Message::Event(event) => self.step([event]),
            Message::FromProgram(event) => {
                let events = self.windows.on_program_event(event);
                self.step(events);
            }
            Message::PrepareWindow(caller_env) => self.windows.prepare(&caller_env),
            Message::OpenInbox(caller_env, done) => {
                let opened = self.windows.open_inbox(&caller_env).map(|event| self.step(event));
                let _ = done.send(opened);
            }
        }
    }

    /// The broker holds only what is open. It is first handed what the journal has on the request's dialog.
    fn on_ask(&mut self, ask: Ask) {
        let Some(id) = ask.id().filter(|id| !self.broker.knows(id)) else { return self.step([Event::Ask(ask)]) };
        let submitted = if let Ask::Submit { record, .. } = &ask { Some(Record::clone(record)) } else { None };
        if let Some(record) = &submitted {
            arrange_reminder(&mut self.broker, &self.callers, record);
        }
        let journal = self.journal.reader();
        let by_key = || journal.done_with_key_of(submitted.as_ref()?);
        if let Some(ended) = journal.done(id).or_else(by_key) {
            self.broker.recall(ended, Draft::default(), &self.host_env, time::now());
        }
        // A new dialog starts with what was typed when the same was last asked.
        let shelved = submitted.as_ref().and_then(|record| self.journal.shelved(record));
        let Some((record, draft)) = submitted.zip(shelved) else { return self.step([Event::Ask(ask)]) };
        self.step([Event::Ask(ask), Event::Unshelved(record.id.clone(), Arc::new(draft))]);
        if self.broker.knows(&record.id) {
            self.journal.unshelve(&record);
        }
    }

    /// Gives the broker these events, and those that come of its effects.
    fn step(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut events: VecDeque<Event> = events.into_iter().collect();
        let mut replies = Vec::new();
        while let Some(event) = events.pop_front() {
            self.stepped_at = time::now();
            for effect in self.broker.step(event, self.stepped_at) {
                self.perform(effect, &mut events, &mut replies);
            }
        }
        // The snapshot goes first, so that a caller who lists the dialogs after its reply sees the change.
        self.snapshots.send_replace(self.broker.snapshot(self.stepped_at));
        for reply in replies {
            reply.send();
        }
    }

    fn perform(&mut self, effect: Effect, events: &mut VecDeque<Event>, replies: &mut Vec<Reply>) {
        if let Effect::Ended(record) = &effect
            && record.reminded
        {
            self.pushes.withdraw(&record.id, Topic::of(&self.callers.current(&record.caller_env)));
        }
        match effect {
            Effect::Save(record) if self.is_abandoned => events.push_back(Event::Saved(record.id.clone(), Ok(()))),
            Effect::Ended(_) | Effect::Shelve(_) if self.is_abandoned => {}
            Effect::Save(record) if record.item.is_heavy() => {
                let (journal, messages) = (self.journal.clone(), self.messages.clone());
                std::thread::spawn(move || _ = messages.send(Message::Event(save(&journal, &record))));
            }
            Effect::Save(record) => events.push_back(save(&self.journal, &record)),
            Effect::Ended(record) if record.permission().is_some() => events.extend(self.conclude_prompt(&record)),
            Effect::Ended(record) | Effect::Shelve(record) => self.journal.shelve(&record),
            Effect::SaveDraft(id, draft, reply) => {
                let error = self.journal.save_draft(&id, &draft).err();
                replies.push(
                    reply.with(Ok(error.map_or(SaveResult::Saved, |error| SaveResult::NotOnDisk(error.to_string())))),
                );
            }
            Effect::Reply(reply) => replies.push(reply),
            Effect::OpenWindow { record, position, failures } => {
                if let Some(event) = self.windows.open(&record, position, failures) {
                    events.push_back(Event::Window(record.id.clone(), event));
                }
            }
            Effect::CloseWindow(id) => self.windows.close(&id),
            Effect::PrepareWindow(caller_env) => self.windows.prepare(&caller_env),
            Effect::Notify(record) => {
                let messages = self.messages.clone();
                std::thread::spawn(move || {
                    let taken = notification::send(&record);
                    let _ = messages.send(Message::Event(Event::Notified(record.id.clone(), taken)));
                });
            }
            Effect::OpenBrowser(record) => {
                browser::open(&wire::link(None, self.address.port, &record.id), &record.caller_env.session);
            }
            Effect::Remind(record) => self.remind(&record),
            Effect::Exit => self.is_exiting = true,
        }
    }

    fn remind(&mut self, record: &Record) {
        let settings = self.callers.current(&record.caller_env);
        let link = wire::link(self.callers.public_url().as_deref(), self.address.port, &record.id);
        if let Some(topic) = Topic::of(&settings) {
            self.pushes.push(topic, record, link.clone());
        }
        if let Some(command) = settings.remind_command {
            Reminder { command, folder: self.callers.home(&record.caller_env).config, link }.run(record);
        }
    }

    /// Saves what a prompt granted before its caller hears of it, and decides the other prompts that this covers.
    fn conclude_prompt(&self, record: &Record) -> Vec<Event> {
        let Some(request) = record.item.request() else { return Vec::new() };
        let grant = record.press().filter(|press| press.button == ALWAYS_ALLOW).map(|press| press.draft.grant);
        let home = self.callers.home(&record.caller_env);
        let permissions = Permissions::new(&home);
        match permissions.record_end(request, record.answer(), grant) {
            Ok(false) => Vec::new(),
            Ok(true) => {
                let snapshot = self.broker.snapshot(self.stepped_at);
                // One that the person has written in is theirs to decide.
                let untouched = snapshot
                    .dialogs
                    .iter()
                    .filter(|other| self.callers.home(&other.record.caller_env).config == home.config)
                    .filter(|other| other.record.is_open() && !other.record.screen().has_entries(&other.draft));
                let waiting: Vec<_> =
                    untouched.filter_map(|other| Some((&other.record.id, other.record.permission()?))).collect();
                permissions.reconsider(&waiting).into_iter().map(Box::new).map(Event::Ruled).collect()
            }
            Err(error) => {
                let warning = format!("this call is allowed, but its rule could not be saved: {error}");
                vec![Event::Warn(record.id.clone(), Problem::general(warning))]
            }
        }
    }

    fn prune_daily(&mut self) {
        let now = time::now();
        let shortest = self.callers.shortest_history();
        if now < self.pruned_at + DAY && shortest >= self.pruned_history {
            return;
        }
        (self.pruned_at, self.pruned_history) = (now, shortest);
        let callers = self.callers.clone();
        let journal = self.journal.clone();
        let home = self.home.clone();
        std::thread::spawn(move || {
            SecretFiles::new(&home).resume();
            journal.prune(&Blobs::new(&home), now, shortest, |record| callers.settings(&record.caller_env).history);
        });
    }
}
