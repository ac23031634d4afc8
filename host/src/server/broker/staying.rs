//! What keeps the host running, besides its dialogs.

use super::event::CallerId;
use crate::base::settings::Linger;
use crate::base::time::{MINUTE, Millis, SECOND};
use crate::base::wire::Worker;

/// How long an idle host stays at the least, so that one dialog after another finds it running.
const IDLE: Millis = 500;
/// How long a new host waits for the caller that started it.
const FIRST_CALL: Millis = 5 * SECOND;
/// An agent that is interrupted may not say so, and an MCP server cannot tell. After this long with no sign, it rests.
const WORK: Millis = 10 * MINUTE;

pub(super) struct Staying {
    pub linger: Linger,
    pub inboxes: usize,
    /// An inbox is loading, or being paired.
    pub inbox_by: Millis,
    /// Callers with work that the broker does not see.
    pub holds: Vec<CallerId>,
    /// Each with the time from which it rests.
    workers: Vec<(Worker, Millis)>,
    first_call_by: Millis,
    idle_since: Option<Millis>,
}

impl Staying {
    pub fn new(linger: Linger, now: Millis) -> Self {
        let first_call_by = now + FIRST_CALL;
        Self {
            linger,
            inboxes: 0,
            inbox_by: 0,
            holds: Vec::new(),
            workers: Vec::new(),
            first_call_by,
            idle_since: None,
        }
    }

    pub fn on_call(&mut self) {
        self.first_call_by = 0;
        self.idle_since = None;
    }

    pub fn works(&mut self, worker: Worker, now: Millis) {
        self.rests(&worker.name);
        self.workers.push((worker, now + WORK));
    }

    pub fn rests(&mut self, name: &str) {
        self.workers.retain(|(worker, _)| worker.name != name);
    }

    pub fn workers(&self) -> impl Iterator<Item = &Worker> {
        self.workers.iter().map(|(worker, _)| worker)
    }

    /// After every event. `is_needed`: something else keeps the host.
    pub fn advance(&mut self, is_needed: bool, now: Millis) {
        self.workers.retain(|(_, until)| now < *until);
        let is_busy = is_needed || self.inboxes > 0 || !self.holds.is_empty() || !self.workers.is_empty();
        self.idle_since = if is_busy { None } else { self.idle_since.or(Some(now)) };
    }

    /// Whether the host will stay after its last dialog.
    pub fn outlasts_dialogs(&self) -> bool {
        !matches!(self.linger, Linger::For(..=IDLE)) || !self.workers.is_empty()
    }

    pub fn exit_at(&self) -> Option<Millis> {
        let Linger::For(linger) = self.linger else { return None };
        Some((self.idle_since? + linger.max(IDLE)).max(self.first_call_by).max(self.inbox_by))
    }

    pub fn deadlines(&self) -> impl Iterator<Item = Millis> {
        self.workers.iter().map(|(_, until)| *until).chain(self.exit_at())
    }
}
