//! The broker, driven by a world that stands in for the effects: it has a disk, a screen and a clock.

mod answers;
mod any_order;
mod places;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use shared::answer::Answer;
use shared::dialog::Press;
use shared::draft::Draft;
use shared::id::DialogId;
use shared::intake;
use shared::item::Item;
use shared::protocol::page::PressResult;
use shared::protocol::window::Position;

use super::{Ask, Broker, BrokerError, CallerId, Canceller, Effect, Event, ReplyTo, Wait, WaitUpdate, WindowEvent};
use crate::base::caller_env::CallerEnv;
use crate::base::settings::Linger;
use crate::base::time::Millis;
use crate::store::journal::{Record, Trust};

type Update = Result<WaitUpdate, BrokerError>;

struct World {
    broker: Broker,
    now: Millis,
    disk: BTreeMap<DialogId, Record>,
    disk_is_full: bool,
    windows: BTreeMap<DialogId, Position>,
    /// What has just been sent to a caller that waits.
    outbox: Arc<Mutex<Vec<(CallerId, Update)>>>,
    updates: HashMap<CallerId, Vec<Update>>,
    /// The effects that the world only takes note of.
    others: Vec<Effect>,
    serial: u64,
    caller_env: CallerEnv,
}

fn broker(now: Millis) -> Broker {
    let mut broker = Broker::new(Linger::For(0), now);
    broker.remind(&CallerEnv::default(), Some(super::Reminding { after: 60_000, is_pushed: false }));
    broker
}

impl World {
    fn new() -> Self {
        Self {
            broker: broker(0),
            now: 0,
            disk: BTreeMap::new(),
            disk_is_full: false,
            windows: BTreeMap::new(),
            outbox: Arc::default(),
            updates: HashMap::new(),
            others: Vec::new(),
            serial: 0,
            caller_env: CallerEnv {
                session: serde_json::from_str(r#"{"DISPLAY":":0"}"#).unwrap(),
                ..CallerEnv::default()
            },
        }
    }

    fn step(&mut self, event: Event) {
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            for effect in self.broker.step(event, self.now) {
                events.extend(self.perform(effect));
            }
        }
    }

    fn perform(&mut self, effect: Effect) -> Option<Event> {
        match effect {
            Effect::Save(record) if self.disk_is_full => {
                return Some(Event::Saved(record.id.clone(), Err("full".into())));
            }
            Effect::Save(record) => {
                let before = self.disk.insert(record.id.clone(), (*record).clone());
                assert!(
                    before.and_then(|before| before.end).is_none_or(|end| Some(end) == record.end),
                    "an end changed"
                );
                return Some(Event::Saved(record.id.clone(), Ok(())));
            }
            Effect::Reply(reply) => {
                reply.send();
                let sent = self.outbox.lock().unwrap().pop();
                if let Some((caller, update)) = sent {
                    self.deliver(caller, update);
                }
            }
            Effect::OpenWindow { record, position, .. } => {
                assert!(
                    matches!(position, Position::QUESTIONS | Position::STRIP)
                        || !self.windows.values().any(|taken| *taken == position),
                    "two windows in one place"
                );
                assert!(self.windows.insert(record.id.clone(), position).is_none(), "shown twice");
            }
            Effect::CloseWindow(id) => assert!(self.windows.remove(&id).is_some()),
            other => self.others.push(other),
        }
        None
    }

    fn deliver(&mut self, caller: CallerId, update: Update) {
        if let Ok(WaitUpdate::Answer(answer)) = &update {
            let is_on_disk = self.disk.get(&answer.dialog_id).is_some_and(|stored| {
                answer.seq.unwrap_or(1) <= stored.delivered && (answer.open || stored.end.is_some())
            });
            let is_warned = answer.warnings.iter().any(|warning| warning.message.contains("could not be saved"));
            assert!(is_on_disk || is_warned, "a caller was woken before the disk, and not told so");
        }
        let updates = self.updates.entry(caller).or_default();
        assert!(updates.iter().all(|earlier| matches!(earlier, Ok(WaitUpdate::Waiting(_)))), "a second final reply");
        updates.push(update);
    }

    fn send(&mut self, ask: Ask) {
        let key = if let Ask::Submit { record, .. } = &ask { record.scoped_key() } else { None };
        let ended = || self.disk.values().filter(|record| record.end.is_some());
        let stored = ended()
            .find(|record| Some(&record.id) == ask.id())
            .or_else(|| ended().rfind(|record| key.is_some() && record.scoped_key() == key));
        if let Some(record) = stored.cloned() {
            self.broker.recall(record, Draft::default(), &self.caller_env, self.now);
        }
        self.step(Event::Ask(ask));
    }

    /// Sends a request that gets one reply, at once.
    fn ask<T: Send + 'static>(&mut self, make: impl FnOnce(ReplyTo<T>) -> Ask) -> Result<T, BrokerError> {
        let (sender, replies) = std::sync::mpsc::channel();
        self.send(make(ReplyTo::new(move |reply| sender.send(reply).unwrap())));
        let mut replies: Vec<_> = replies.try_iter().collect();
        assert_eq!(replies.len(), 1);
        replies.remove(0)
    }

    fn begin_wait(&mut self, after: Option<u64>, timeout: Option<Millis>, make: impl FnOnce(Wait) -> Ask) -> CallerId {
        self.serial += 1;
        let caller = CallerId(self.serial);
        let outbox = Arc::clone(&self.outbox);
        let reply = ReplyTo::new(move |update| outbox.lock().unwrap().push((caller, update)));
        self.send(make(Wait { caller, after, timeout, reply }));
        caller
    }

    fn submit_as(&mut self, trust: Trust, request: Value, timeout: Option<Millis>) -> CallerId {
        let item = Item::Dialog(intake::request(request.to_string().as_bytes()).unwrap().request);
        let id = DialogId::new(self.now, self.serial as u32);
        let record = Box::new(Record::new(id, item, trust, self.caller_env.clone(), self.now));
        self.begin_wait(None, timeout, |wait| Ask::Submit { record, wait })
    }

    /// Opens a dialog with a caller that waits.
    fn open(&mut self, request: Value) -> (DialogId, CallerId) {
        let caller = self.submit_as(Trust::Token, request, None);
        let id = match self.update(caller) {
            Ok(WaitUpdate::Waiting(pending)) => pending.id.clone(),
            Ok(WaitUpdate::Answer(answer)) => answer.dialog_id.clone(),
            other => panic!("{other:?}"),
        };
        (id, caller)
    }

    fn wait(&mut self, id: &DialogId, after: Option<u64>) -> CallerId {
        self.begin_wait(after, None, |wait| Ask::Wait { id: id.clone(), caller_env: None, wait })
    }

    fn press(&mut self, id: &DialogId, revision: u64, button: &str) -> PressResult {
        let press = Box::new(Press { button: button.into(), ..Press::default() });
        self.ask(|reply| Ask::Press { id: id.clone(), revision, press, reply }).unwrap()
    }

    fn cancel(&mut self, id: &DialogId) -> bool {
        self.ask(|reply| Ask::Cancel { id: id.clone(), by: Canceller::Caller, reply }).unwrap()
    }

    /// Gives whether the dialog took it.
    fn patch(&mut self, id: &DialogId, patch: Value) -> bool {
        let Ok(record) = self.ask(|reply| Ask::OpenRecord { id: id.clone(), reply }) else { return false };
        let Ok(patched) = intake::patch(record.item.request().unwrap(), patch.to_string().as_bytes()) else {
            return false;
        };
        let new = Arc::new(Item::Dialog(patched.request));
        self.ask(|reply| Ask::Replace { id: id.clone(), old: Arc::clone(&record.item), new, reply }).is_ok()
    }

    fn stop(&mut self) {
        // One that has exited already refuses.
        let _ = self.ask(|reply| Ask::Stop { only_if_idle: false, reply });
    }

    fn window(&mut self, id: &DialogId, event: WindowEvent) {
        self.step(Event::Window(id.clone(), event));
    }

    /// Lets time pass, waking the broker only when it asks to be.
    fn pass(&mut self, time: Millis) {
        let until = self.now + time;
        while let Some(deadline) = self.broker.next_deadline(self.now).filter(|deadline| *deadline <= until) {
            self.now = deadline;
            self.step(Event::Tick);
        }
        self.now = until;
    }

    /// The host is killed, and another starts from the disk.
    fn restart(&mut self) {
        self.broker = broker(self.now);
        self.windows.clear();
        self.others.retain(|effect| !matches!(effect, Effect::Exit));
        for record in self.disk.values().filter(|record| record.end.is_none()) {
            self.broker.recall(record.clone(), Draft::default(), &self.caller_env, self.now);
        }
        self.step(Event::Tick);
    }

    fn update(&self, caller: CallerId) -> &Update {
        self.updates[&caller].last().unwrap()
    }

    fn answer(&self, caller: CallerId) -> Option<&Answer> {
        if let Ok(WaitUpdate::Answer(answer)) = self.update(caller) { Some(answer) } else { None }
    }

    fn action(&self, caller: CallerId) -> Option<&str> {
        self.answer(caller).map(|answer| answer.action.as_str())
    }

    fn error(&self, caller: CallerId) -> Option<&BrokerError> {
        self.update(caller).as_ref().err()
    }

    fn count(&self, kind: fn(&Effect) -> bool) -> usize {
        self.others.iter().filter(|effect| kind(effect)).count()
    }

    fn has_exited(&self) -> bool {
        self.count(|effect| matches!(effect, Effect::Exit)) > 0
    }
}
