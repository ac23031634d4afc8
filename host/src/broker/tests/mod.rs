//! The broker, driven by a world that stands in for the hub: it has a disk, a screen and a clock.

mod answers;
mod any_order;
mod places;

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde_json::Value;
use shared::answer::{Answer, DialogId};
use shared::field::Entries;
use shared::protocol::page::Verdict;
use shared::protocol::window::Spot;

use super::{Ask, Broker, CallerId, Effect, Event, Reply, WindowNews};
use crate::desk::Desk;
use crate::journal::{Record, Trust};
use crate::settings::Linger;
use crate::time::Millis;

struct World {
    broker: Broker,
    now: Millis,
    disk: BTreeMap<DialogId, Record>,
    disk_is_full: bool,
    windows: BTreeMap<DialogId, Spot>,
    replies: HashMap<CallerId, Vec<Reply>>,
    /// The effects that the world only takes note of.
    others: Vec<Effect>,
    serial: u64,
    desk: Desk,
}

impl World {
    fn new() -> Self {
        Self {
            broker: Broker::new(Linger::For(0), Some(60_000), 0),
            now: 0,
            disk: BTreeMap::new(),
            disk_is_full: false,
            windows: BTreeMap::new(),
            replies: HashMap::new(),
            others: Vec::new(),
            serial: 0,
            desk: Desk { session: serde_json::from_str(r#"{"DISPLAY":":0"}"#).unwrap(), ..Desk::default() },
        }
    }

    fn tell(&mut self, event: Event) {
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
                return Some(Event::Saved(record.id.clone(), Some("full".into())));
            }
            Effect::Save(record) => {
                let before = self.disk.insert(record.id.clone(), (*record).clone());
                assert!(
                    before.and_then(|before| before.end).is_none_or(|end| Some(end) == record.end),
                    "an end changed"
                );
                return Some(Event::Saved(record.id.clone(), None));
            }
            Effect::Reply(caller, reply) => {
                if let Reply::Answer(answer) = &reply {
                    let stored = self.disk.get(&answer.dialog_id);
                    let on_disk = stored.is_some_and(|own| {
                        answer.seq.unwrap_or(1) <= own.delivered && (answer.open || own.end.is_some())
                    });
                    assert!(on_disk || !answer.warnings.is_empty(), "a caller was woken before the disk");
                }
                let replies = self.replies.entry(caller).or_default();
                assert!(replies.iter().all(|earlier| matches!(earlier, Reply::Waiting(_))), "a second final reply");
                replies.push(reply);
            }
            Effect::Present { record, spot, .. } => {
                assert!(!self.windows.values().any(|taken| *taken == spot), "two windows in one place");
                assert!(self.windows.insert(record.id.clone(), spot).is_none(), "shown twice");
            }
            Effect::Dismiss(id) => assert!(self.windows.remove(&id).is_some()),
            other => self.others.push(other),
        }
        None
    }

    fn ask(&mut self, ask: Ask) -> CallerId {
        let key = if let Ask::Submit { record, .. } = &ask { record.scoped_key() } else { None };
        let ended = || self.disk.values().filter(|record| record.end.is_some());
        let stored = ended()
            .find(|record| Some(&record.id) == ask.id())
            .or_else(|| ended().rfind(|record| key.is_some() && record.scoped_key() == key));
        if let Some(record) = stored.cloned() {
            self.broker.recall(record, Entries::new(), &self.desk, self.now);
        }
        self.serial += 1;
        let caller = CallerId(self.serial);
        self.tell(Event::Ask(caller, ask));
        caller
    }

    fn submit_as(&mut self, trust: Trust, request: Value, patience: Option<Millis>) -> CallerId {
        let intake = shared::intake::request(request.to_string().as_bytes()).unwrap();
        let record =
            Record::new(DialogId::new(self.now, self.serial as u32), intake, trust, self.desk.clone(), self.now);
        self.ask(Ask::Submit { record: Box::new(record), after: None, patience })
    }

    /// Opens a dialog with a caller that waits.
    fn open(&mut self, request: Value) -> (DialogId, CallerId) {
        let caller = self.submit_as(Trust::Token, request, None);
        let id = match self.reply(caller) {
            Reply::Waiting(pending) => pending.id.clone(),
            Reply::Answer(answer) => answer.dialog_id.clone(),
            other => panic!("{other:?}"),
        };
        (id, caller)
    }

    fn wait(&mut self, id: &DialogId, after: Option<u64>) -> CallerId {
        self.ask(Ask::Wait { id: id.clone(), after, patience: None, desk: None })
    }

    fn press(&mut self, id: &DialogId, revision: u64, button: &str) -> Verdict {
        let caller = self.ask(Ask::Press { id: id.clone(), revision, button: button.into(), entries: Entries::new() });
        let Reply::Verdict(verdict) = self.reply(caller) else { panic!("{:?}", self.reply(caller)) };
        verdict.clone()
    }

    fn window(&mut self, id: &DialogId, news: WindowNews) {
        self.tell(Event::Window(id.clone(), news));
    }

    /// Lets time pass, waking the broker only when it asks to be.
    fn pass(&mut self, time: Millis) {
        let until = self.now + time;
        while let Some(deadline) = self.broker.next_deadline(self.now).filter(|deadline| *deadline <= until) {
            self.now = deadline;
            self.tell(Event::Tick);
        }
        self.now = until;
    }

    /// The host is killed, and another starts from the disk.
    fn restart(&mut self) {
        self.broker = Broker::new(Linger::For(0), Some(60_000), self.now);
        self.windows.clear();
        self.others.retain(|effect| !matches!(effect, Effect::Exit));
        for record in self.disk.values().filter(|record| record.end.is_none()) {
            self.broker.recall(record.clone(), Entries::new(), &self.desk, self.now);
        }
        self.tell(Event::Tick);
    }

    fn reply(&self, caller: CallerId) -> &Reply {
        self.replies[&caller].last().unwrap()
    }

    fn answer(&self, caller: CallerId) -> Option<&Answer> {
        if let Reply::Answer(answer) = self.reply(caller) { Some(answer) } else { None }
    }

    fn action(&self, caller: CallerId) -> Option<&str> {
        self.answer(caller).map(|answer| answer.action.as_str())
    }

    fn status(&self, caller: CallerId) -> Option<u16> {
        if let Reply::Refused(failure) = self.reply(caller) { Some(failure.status) } else { None }
    }

    fn count(&self, kind: fn(&Effect) -> bool) -> usize {
        self.others.iter().filter(|effect| kind(effect)).count()
    }

    fn has_exited(&self) -> bool {
        self.count(|effect| matches!(effect, Effect::Exit)) > 0
    }
}
