//! One dialog in the broker: how it ends, and who is told.

use std::sync::Arc;

use shared::answer::{Answer, Reason};
use shared::dialog::Unanswered;
use shared::field::Entries;
use shared::intake::{self, PatchError};
use shared::problem::Problem;
use shared::protocol::page::Verdict;
use shared::reply::{ATTACHMENTS, NOTE};
use shared::screen::{Manner, Sends};

use super::event::{CallerId, Effect, PageId, Pending, Reply};
use super::place::{Failures, Place};
use crate::desk::Desk;
use crate::failure::Failure;
use crate::journal::{End, Outcome, Record};
use crate::time::{Millis, SECOND};

/// A caller that polls, or comes back after a restart, has not left.
const ABSENCE: Millis = 2 * SECOND;
/// A wait that runs out stays this much longer to learn where the dialog is, so that it can give the link.
const PLACING: Millis = 3 * SECOND;
const SAVE_RETRY: Millis = 2 * SECOND;

pub struct Dialog {
    pub record: Arc<Record>,
    pub draft: Arc<Entries>,
    pub typist: Option<PageId>,
    pub place: Place,
    pub failures: Failures,
    /// Another desk to try, should the dialog's own have no display.
    pub other_desk: Option<Desk>,
    disk: Disk,
    waiters: Vec<Waiter>,
    /// Replies that wait for the disk.
    held: Vec<(CallerId, Reply)>,
    last_waited: Millis,
    /// It has ended in this step, and `Effect::Ended` is still to come.
    just_ended: bool,
}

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
    /// What it was last told of `Pending::in_browser`.
    told: Option<bool>,
}

impl Dialog {
    /// A dialog whose record is on disk as it is.
    pub fn stored(record: Record, draft: Entries, now: Millis) -> Self {
        Self {
            place: if record.end.is_some() { Place::Gone } else { Place::Queued },
            record: Arc::new(record),
            draft: Arc::new(draft),
            typist: None,
            failures: Failures::default(),
            other_desk: None,
            disk: Disk::Current,
            waiters: Vec::new(),
            held: Vec::new(),
            last_waited: now,
            just_ended: false,
        }
    }

    pub fn fresh(record: Record, now: Millis) -> Self {
        Self { disk: Disk::Behind, ..Self::stored(record, Entries::new(), now) }
    }

    /// The record, to be changed and then saved.
    pub fn edit(&mut self) -> &mut Record {
        self.disk = Disk::Behind;
        Arc::make_mut(&mut self.record)
    }

    pub fn is_open(&self) -> bool {
        self.record.end.is_none()
    }

    pub fn manner(&self) -> Manner {
        self.record.request.manner()
    }

    pub fn has_waiters(&self) -> bool {
        !self.waiters.is_empty()
    }

    /// Whether the disk has been tried with the record as it is now.
    pub fn is_settled(&self) -> bool {
        matches!(self.disk, Disk::Current | Disk::Failed { .. })
    }

    pub fn unsaved(&self) -> Option<&String> {
        if let Disk::Failed { cause, .. } = &self.disk { Some(cause) } else { None }
    }

    /// Whether the broker can let go of it.
    pub fn is_finished(&self) -> bool {
        !self.is_open() && self.place == Place::Gone && self.disk == Disk::Current
    }

    /// Whether exiting now would lose it, or take it off the screen.
    pub fn needs_host(&self) -> bool {
        self.is_open() || self.place != Place::Gone || (self.disk != Disk::Current && !self.record.end_was_delivered())
    }

    fn left_at(&self) -> Option<Millis> {
        let missed = self.is_open()
            && self.record.awaited
            && self.waiters.is_empty()
            && (self.manner().asks() || self.record.bound);
        missed.then_some(self.last_waited + ABSENCE)
    }

    pub fn caller_left(&self, now: Millis) -> bool {
        self.left_at().is_some_and(|at| now >= at)
    }

    /// The first outcome wins. Returns whether this was it.
    pub fn end(&mut self, mut outcome: Outcome, pressed: Option<(String, Entries)>, now: Millis) -> bool {
        if !self.is_open() {
            return false;
        }
        if let Outcome::Answer(answer) = &mut outcome {
            answer.seq = (!self.record.submissions.is_empty()).then(|| self.record.last_seq());
        }
        self.edit().end = Some(End { at: now, outcome, pressed });
        self.just_ended = true;
        true
    }

    pub fn end_with(&mut self, answer: Answer, now: Millis) -> bool {
        self.end(Outcome::Answer(Box::new(answer)), None, now)
    }

    pub fn cancel(&mut self, reason: Reason, now: Millis) -> bool {
        let answer = Answer::cancelled(&self.record.id, reason);
        self.end_with(if reason == Reason::User { answer.noted(&self.draft) } else { answer }, now)
    }

    pub fn expire(&mut self, now: Millis) {
        if self.is_open() && self.record.deadline.is_some_and(|deadline| now >= deadline) {
            self.end_with(Answer::timed_out(&self.record.id), now);
        }
        // Restored after a crash, and its caller has not come back for it.
        if self.record.bound && self.caller_left(now) {
            self.cancel(Reason::Caller, now);
        }
    }

    pub fn press(&mut self, revision: u64, button: &str, entries: Entries, now: Millis) -> Verdict {
        let record = &self.record;
        if !self.is_open() {
            return Verdict::TooLate;
        }
        if revision != record.revision {
            return Verdict::Stale;
        }
        match record.request.answer(&record.id, button, &entries, record.language) {
            Err(Unanswered::NoSuchButton) => return Verdict::Stale,
            Err(Unanswered::Invalid(errors)) => return Verdict::Invalid(errors),
            Ok(mut answer) if answer.open => {
                answer.seq = Some(record.last_seq());
                self.edit().submissions.push(answer);
            }
            Ok(answer) => {
                let sends = record.screen().buttons.iter().any(|own| own.id == button && own.sends != Sends::Nothing);
                let kept = entries.into_iter().filter(|(key, _)| sends || key == NOTE || key == ATTACHMENTS).collect();
                let pressed = answer.reason.is_none().then(|| (button.to_owned(), kept));
                self.end(Outcome::Answer(Box::new(answer)), pressed, now);
            }
        }
        Verdict::Taken
    }

    pub fn patch(&mut self, patch: &[u8], now: Millis) -> Result<Vec<Problem>, Failure> {
        if !self.is_open() {
            let advice = format!("`agent-interact wait {}` tells how; open a new dialog to show more", self.record.id);
            return Err(Failure::new(409, "The dialog has closed", advice));
        }
        let intake = intake::patch(&self.record.request, patch).map_err(|error| match error {
            PatchError::Invalid(refusal) => refusal.into(),
            PatchError::Fixed(refusal) => Failure { status: 409, refusal },
        })?;
        let (before, after) = (self.record.screen(), intake.request.screen(self.record.language));
        let same_offer = before.offers_the_same(&after);
        if !same_offer {
            before.forget_stale_picks(&after, Arc::make_mut(&mut self.draft));
        }
        let record = self.edit();
        record.revision += u64::from(!same_offer);
        if intake.request.timeout != record.request.timeout {
            record.deadline = intake.request.timeout_ms().map(|timeout| now + timeout);
        }
        record.request = Arc::new(intake.request);
        Ok(intake.warnings)
    }

    pub fn add_waiter(&mut self, caller: CallerId, after: Option<u64>, patience: Option<Millis>, now: Millis) {
        if patience != Some(0) && !self.record.awaited && self.is_open() {
            self.edit().awaited = true;
        }
        self.waiters.push(Waiter { caller, after, until: patience.map(|patience| now + patience), told: None });
    }

    pub fn remove_waiter(&mut self, caller: CallerId, now: Millis) {
        if self.waiters.extract_if(.., |waiter| waiter.caller == caller).count() > 0 {
            self.last_waited = now;
            if self.record.bound && !self.has_waiters() {
                self.cancel(Reason::Caller, now);
            }
        }
    }

    /// Gives this reply once the record is on disk.
    pub fn hold(&mut self, caller: CallerId, reply: Reply) {
        self.held.push((caller, reply));
    }

    pub fn saved(&mut self, trouble: Option<String>, now: Millis) {
        // If it changed while it was being saved, it is still behind.
        if self.disk == Disk::Saving {
            self.disk = trouble.map_or(Disk::Current, |cause| Disk::Failed { cause, retry_at: now + SAVE_RETRY });
        }
    }

    /// Saves the record if it has changed. Only once that is done does it tell anyone anything.
    pub fn settle(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        let due =
            self.waiters.iter().filter_map(|waiter| self.record.outcome_after(waiter.after)).map(|(seq, _)| seq).max();
        if let Some(seq) = due.filter(|seq| *seq > self.record.delivered) {
            self.edit().delivered = seq;
        }
        if std::mem::take(&mut self.just_ended) {
            effects.push(Effect::Ended(Arc::clone(&self.record), Arc::clone(&self.draft)));
        }
        match self.disk {
            Disk::Saving => {}
            Disk::Current => self.tell(now, effects),
            Disk::Failed { retry_at, .. } if now < retry_at => self.tell(now, effects),
            Disk::Behind | Disk::Failed { .. } => {
                self.disk = Disk::Saving;
                effects.push(Effect::Save(Arc::clone(&self.record)));
            }
        }
    }

    fn tell(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        let trouble = self.unsaved().cloned();
        let disk_warning = trouble.as_ref().map(|cause| {
            Problem::general(format!(
                "this could not be saved, and is lost if the host exits: {cause}; free some disk space"
            ))
        });
        for (caller, reply) in self.held.drain(..) {
            let reply = match (reply, &trouble) {
                (Reply::Verdict(Verdict::Taken), Some(cause)) => Reply::Verdict(Verdict::TakenUnsaved(cause.clone())),
                (Reply::Patched(warnings), _) => {
                    Reply::Patched(warnings.into_iter().chain(disk_warning.clone()).collect())
                }
                (reply, _) => reply,
            };
            effects.push(Effect::Reply(caller, reply));
        }
        let warnings = || self.record.warnings.iter().cloned().chain(disk_warning.clone()).collect();
        let in_browser = matches!(self.place, Place::Inbox { .. });
        let grace = self.grace();
        let had_waiters = self.has_waiters();
        self.waiters.retain_mut(|waiter| {
            let pending = || Pending {
                id: self.record.id.clone(),
                ticket: self.record.ticket.clone(),
                in_browser,
                after: waiter.after,
                stays_open: self.record.screen().buttons.iter().any(|button| !button.closes),
                warnings: warnings(),
            };
            let reply = match self.record.outcome_after(waiter.after) {
                Some((_, Outcome::Answer(mut answer))) => {
                    answer.warnings = warnings();
                    if waiter.after.is_none() && !self.record.submissions.is_empty() {
                        let advice = format!(
                            "submissions came before this; `agent-interact wait {} --after 0` gives the first",
                            self.record.id
                        );
                        answer.warnings.push(Problem::general(advice));
                    }
                    Reply::Answer(answer)
                }
                Some((_, Outcome::Error(refusal))) => Reply::Refused(Failure { status: 500, refusal }),
                None if waiter.until.is_some_and(|until| now >= until + grace) => Reply::Pending(pending()),
                None if waiter.told == Some(in_browser) => return true,
                None => Reply::Waiting(pending()),
            };
            waiter.told = Some(in_browser);
            let stays = matches!(reply, Reply::Waiting(_));
            effects.push(Effect::Reply(waiter.caller, reply));
            stays
        });
        if had_waiters {
            self.last_waited = now;
        }
    }

    fn grace(&self) -> Millis {
        if self.place.is_undecided() { PLACING } else { 0 }
    }

    /// Every moment at which something about it changes by itself.
    pub fn deadlines(&self) -> impl Iterator<Item = Millis> {
        let retry = if let Disk::Failed { retry_at, .. } = self.disk { Some(retry_at) } else { None };
        let own = [self.record.deadline.filter(|_| self.is_open()), retry, self.left_at(), self.place.deadline()];
        let waits = self.waiters.iter().filter_map(|waiter| waiter.until.map(|until| until + self.grace()));
        own.into_iter().flatten().chain(waits)
    }
}
