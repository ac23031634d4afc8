//! One dialog in the broker: its record, and who is told of it.

use std::sync::Arc;

use shared::answer::Deferral;
use shared::draft::Draft;
use shared::item::Item;
use shared::problem::Problem;
use shared::protocol::page::{PressResult, SaveResult};
use shared::screen::Manner;

use super::error::BrokerError;
use super::event::{CallerId, Canceller, Effect, Wait};
use super::placement::{Failures, Placement};
use super::reply::{Pending, Replaced, Reply, ReplyTo, WaitUpdate};
use super::snapshot::PageId;
use crate::base::caller_env::CallerEnv;
use crate::base::time::{Millis, SECOND};
use crate::store::journal::{Outcome, Record};

/// A caller that polls, or comes back after a restart, has not left.
const ABSENCE: Millis = 2 * SECOND;
/// A wait that runs out stays this much longer to learn where the dialog is, so that it can give the link.
const PLACING: Millis = 3 * SECOND;
const SAVE_RETRY: Millis = 2 * SECOND;

pub struct Dialog {
    pub record: Arc<Record>,
    pub draft: Arc<Draft>,
    pub typist: Option<PageId>,
    pub placement: Placement,
    pub failures: Failures,
    /// Another session to try, should the dialog's own have no display.
    pub other_env: Option<CallerEnv>,
    /// Its window's × was pressed, and counts from then.
    pub closes_at: Option<Millis>,
    /// It has ended, and its window may stay as a notice until then.
    pub notice_until: Option<Millis>,
    /// It was put off until then.
    pub back_at: Option<Millis>,
    /// The person is typing in it, as far as is known. Quiet waits for that, or the rest would go to another program.
    pub typing_until: Option<Millis>,
    pub deferred: Option<Deferral>,
    disk: Disk,
    /// `Event::Saved` is still to come. Until then no other save starts, so that the last is of the latest record.
    is_saving: bool,
    waiters: Vec<Waiter>,
    held: Vec<HeldReply>,
    last_waited: Millis,
    /// It has ended in this step, and `Effect::Ended` is still to come.
    pub just_ended: bool,
}

/// How the file stands to the record.
#[derive(Clone, Debug, PartialEq)]
enum Disk {
    Current,
    Behind,
    Saving,
    Failed { cause: String, retry_at: Millis },
}

struct Waiter {
    caller: CallerId,
    after: Option<u64>,
    until: Option<Millis>,
    reply: ReplyTo<WaitUpdate>,
    /// What it was last told of `Pending::in_browser` and `Pending::deferred`.
    told: Option<(bool, Option<Deferral>)>,
    is_replay: bool,
    /// These end its wait.
    messages: Vec<String>,
}

/// A reply that waits until the disk has been tried.
pub enum HeldReply {
    Press(ReplyTo<PressResult>, PressResult),
    Draft(ReplyTo<SaveResult>),
    Replaced(ReplyTo<Replaced>, Vec<String>),
    Done(ReplyTo<bool>, bool),
}

impl Dialog {
    /// A dialog whose record is on disk as it is.
    pub fn stored(record: Record, draft: Draft, now: Millis) -> Self {
        Self {
            placement: if record.is_open() { Placement::Queued } else { Placement::Gone },
            record: Arc::new(record),
            draft: Arc::new(draft),
            typist: None,
            failures: Failures::default(),
            other_env: None,
            closes_at: None,
            notice_until: None,
            back_at: None,
            typing_until: None,
            deferred: None,
            disk: Disk::Current,
            is_saving: false,
            waiters: Vec::new(),
            held: Vec::new(),
            last_waited: now,
            just_ended: false,
        }
    }

    pub fn fresh(record: Record, now: Millis) -> Self {
        Self { disk: Disk::Behind, ..Self::stored(record, Draft::default(), now) }
    }

    /// The record, to be changed and then saved.
    pub fn edit(&mut self) -> &mut Record {
        self.disk = Disk::Behind;
        Arc::make_mut(&mut self.record)
    }

    pub fn is_open(&self) -> bool {
        self.record.is_open()
    }

    pub fn manner(&self) -> Manner {
        self.record.item.manner()
    }

    /// Only the page that somebody has typed in would have it.
    pub fn may_hold_secret(&self) -> bool {
        self.typist.is_some() && self.record.screen().has_secret_field()
    }

    pub fn has_waiters(&self) -> bool {
        !self.waiters.is_empty()
    }

    /// Whether the disk has been tried with the record as it is now.
    pub fn disk_was_tried(&self) -> bool {
        matches!(self.disk, Disk::Current | Disk::Failed { .. })
    }

    pub fn save_error(&self) -> Option<&String> {
        if let Disk::Failed { cause, .. } = &self.disk { Some(cause) } else { None }
    }

    /// Whether the broker can let go of it.
    pub fn is_finished(&self) -> bool {
        !self.is_open() && self.placement == Placement::Gone && self.disk == Disk::Current
    }

    /// Whether exiting now would lose it, or take it off the screen.
    pub fn needs_host(&self) -> bool {
        let is_only_here = self.disk != Disk::Current && !self.record.end_was_delivered();
        self.is_open() || self.placement != Placement::Gone || is_only_here
    }

    /// From when its caller counts as gone, if one is missed.
    fn caller_left_at(&self) -> Option<Millis> {
        let needs_caller = self.is_open() && self.record.awaited && (self.manner().asks() || self.record.bound);
        (needs_caller && !self.has_waiters()).then_some(self.last_waited + ABSENCE)
    }

    pub fn caller_left(&self, now: Millis) -> bool {
        self.caller_left_at().is_some_and(|at| now >= at)
    }

    /// Puts `new` in the place of `old`, which a patch was worked out from.
    pub fn replace(&mut self, old: &Arc<Item>, new: Arc<Item>, now: Millis) -> Result<(), BrokerError> {
        if !self.is_open() {
            return Err(BrokerError::Closed(self.record.id.clone()));
        }
        if !Arc::ptr_eq(old, &self.record.item) {
            return Err(BrokerError::Outdated);
        }
        let before = self.record.screen();
        let after = new.screen(self.record.language);
        if !before.offers_the_same(&after) {
            before.forget_stale_picks(&after, Arc::make_mut(&mut self.draft));
            self.edit().revision += 1;
        }
        if new.timeout_ms() != old.timeout_ms() {
            self.edit().deadline = new.timeout_ms().map(|timeout| now + timeout);
        }
        self.edit().item = new;
        Ok(())
    }

    /// `is_replay`: its key has found an answer that a caller has had already.
    pub fn add_waiter(&mut self, Wait { caller, after, timeout, reply }: Wait, is_replay: bool, now: Millis) {
        if timeout != Some(0) && !self.record.awaited && self.is_open() {
            self.edit().awaited = true;
        }
        let until = timeout.map(|timeout| now + timeout);
        self.waiters.push(Waiter { caller, after, until, reply, told: None, is_replay, messages: Vec::new() });
    }

    pub fn remove_waiter(&mut self, caller: CallerId, now: Millis) {
        let Some(index) = self.waiters.iter().position(|waiter| waiter.caller == caller) else { return };
        self.waiters.remove(index);
        self.last_waited = now;
        if self.record.bound && !self.has_waiters() {
            self.cancel(Canceller::Caller, now);
        }
    }

    pub fn hold(&mut self, reply: HeldReply) {
        self.held.push(reply);
    }

    pub fn on_saved(&mut self, result: Result<(), String>, now: Millis) {
        self.is_saving = false;
        // If it changed while it was being saved, it is still behind.
        if self.disk == Disk::Saving {
            self.disk = match result {
                Ok(()) => Disk::Current,
                Err(cause) => Disk::Failed { cause, retry_at: now + SAVE_RETRY },
            };
        }
    }

    /// Saves the record if it has changed. Only once that is done does it tell anyone anything.
    pub fn save_then_reply(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        let outcomes = self.waiters.iter().filter_map(|waiter| self.record.outcome_after(waiter.after));
        if let Some(seq) = outcomes.map(|(seq, _)| seq).max().filter(|seq| *seq > self.record.delivered) {
            self.edit().delivered = seq;
        }
        // A caller that waits for as long as it takes expects only an answer, which then has the messages.
        let polls = |waiter: &Waiter| waiter.until.is_some() && self.record.outcome_after(waiter.after).is_none();
        if let Some(index) = self.waiters.iter().position(polls).filter(|_| self.record.has_new_messages()) {
            let messages = self.edit().collect_messages();
            self.waiters[index].messages.extend(messages);
        }
        if std::mem::take(&mut self.just_ended) {
            effects.push(Effect::Ended(Arc::clone(&self.record)));
        }
        match self.disk {
            _ if self.is_saving => {}
            Disk::Current => self.reply(now, effects),
            Disk::Failed { retry_at, .. } if now < retry_at => self.reply(now, effects),
            Disk::Behind | Disk::Saving | Disk::Failed { .. } => {
                self.is_saving = true;
                self.disk = Disk::Saving;
                effects.push(Effect::Save(Arc::clone(&self.record)));
            }
        }
    }

    fn reply(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        for held in std::mem::take(&mut self.held) {
            effects.push(Effect::Reply(self.release(held)));
        }
        let news = Some((matches!(self.placement, Placement::Inbox { .. }), self.deferred));
        for mut waiter in std::mem::take(&mut self.waiters) {
            self.last_waited = now;
            if let Some(last) = self.final_update(&waiter, now) {
                effects.push(Effect::Reply(waiter.reply.with(last)));
                continue;
            }
            if waiter.told != news {
                waiter.told = news;
                effects.push(Effect::Reply(waiter.reply.with(Ok(WaitUpdate::Waiting(self.pending(waiter.after))))));
            }
            self.waiters.push(waiter);
        }
    }

    fn release(&self, held: HeldReply) -> Reply {
        match (held, self.save_error()) {
            (HeldReply::Press(reply, PressResult::Taken), Some(cause)) => {
                reply.with(Ok(PressResult::TakenUnsaved(cause.clone())))
            }
            (HeldReply::Press(reply, result), _) => reply.with(Ok(result)),
            (HeldReply::Draft(reply), cause) => {
                reply.with(Ok(cause.cloned().map_or(SaveResult::Saved, SaveResult::NotOnDisk)))
            }
            (HeldReply::Replaced(reply, messages), _) => {
                reply.with(Ok(Replaced { unsaved: self.disk_warning(), messages }))
            }
            (HeldReply::Done(reply, done), _) => reply.with(Ok(done)),
        }
    }

    /// What ends this wait now, if anything does.
    fn final_update(&self, waiter: &Waiter, now: Millis) -> Option<Result<WaitUpdate, BrokerError>> {
        match self.record.outcome_after(waiter.after) {
            Some((_, Outcome::Answer(mut answer))) => {
                answer.warnings = self.warnings();
                answer.gate = self.record.gate;
                answer.replayed = waiter.is_replay;
                answer.messages.splice(..0, waiter.messages.iter().cloned());
                if waiter.after.is_none() && !self.record.submissions.is_empty() {
                    let id = &self.record.id;
                    let advice =
                        format!("submissions came before this; `agent-interact wait {id} --after 0` gives the first");
                    answer.warnings.push(Problem::general(advice));
                }
                Some(Ok(WaitUpdate::Answer(answer)))
            }
            Some((_, Outcome::Error(refusal))) => Some(Err(BrokerError::CouldNotShow(refusal))),
            None if !waiter.messages.is_empty() || self.end_of_wait(waiter).is_some_and(|at| now >= at) => {
                Some(Ok(WaitUpdate::TimedOut(Pending {
                    messages: waiter.messages.clone(),
                    ..self.pending(waiter.after)
                })))
            }
            None => None,
        }
    }

    fn end_of_wait(&self, waiter: &Waiter) -> Option<Millis> {
        Some(waiter.until? + if self.placement.is_undecided() { PLACING } else { 0 })
    }

    fn pending(&self, after: Option<u64>) -> Pending {
        Pending {
            id: self.record.id.clone(),
            ticket: self.record.ticket.clone(),
            in_browser: matches!(self.placement, Placement::Inbox { .. }),
            deferred: self.deferred,
            after,
            stays_open: self.record.screen().buttons.iter().any(|button| !button.closes),
            gate: self.record.gate,
            warnings: self.warnings(),
            messages: Vec::new(),
        }
    }

    fn warnings(&self) -> Vec<Problem> {
        self.record.warnings.iter().cloned().chain(self.disk_warning()).collect()
    }

    fn disk_warning(&self) -> Option<Problem> {
        let cause = self.save_error()?;
        Some(Problem::general(format!(
            "this could not be saved, and is lost if the host exits: {cause}; free some disk space"
        )))
    }

    /// Every moment at which something about it changes by itself.
    pub fn deadlines(&self) -> impl Iterator<Item = Millis> {
        let timeout = self.record.deadline.filter(|_| self.is_open());
        let retry = if let Disk::Failed { retry_at, .. } = self.disk { Some(retry_at) } else { None };
        let waits = self.waiters.iter().filter_map(|waiter| self.end_of_wait(waiter));
        [
            timeout,
            retry,
            self.caller_left_at(),
            self.placement.deadline(),
            self.closes_at,
            self.notice_until,
            self.back_at,
            self.typing_until,
        ]
        .into_iter()
        .flatten()
        .chain(waits)
    }
}
