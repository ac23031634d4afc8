//! The one state machine, with no I/O and no clock: `step` takes an event and returns effects.
//!
//! The first outcome of a dialog wins. It is on disk before anyone is woken. Only a press, or a rule that a
//! press saved, can allow anything, and a caller that leaves ends only a dialog that is bound to it. All deadlines live
//! here, the host's exit included.

mod dialog;
mod event;
mod place;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use shared::answer::{Answer, DialogId, Reason};
use shared::field::Entries;
use shared::limits;
use shared::problem::{Pointer, Refusal};
use shared::protocol::page::{Status, Verdict};
use shared::screen::Manner;

pub use event::{Ask, Board, CallerId, Card, Effect, Event, PageId, Pending, Reply, WindowNews};

use self::dialog::Dialog;
use self::place::Place;
use crate::desk::Desk;
use crate::failure::Failure;
use crate::journal::{End, Outcome, Record};
use crate::settings::Linger;
use crate::time::{Millis, SECOND};

/// How long an idle host stays at the least, so that one dialog after another finds it running.
const IDLE: Millis = 500;
/// How long a new host waits for the caller that started it.
const FIRST_CALL: Millis = 5 * SECOND;
/// The next window is loaded this long after one shows, so as not to hold up that one's first paint.
const SETTLING: Millis = 250;
/// One browser tab is opened for all the dialogs of this long.
const BROWSER_PAUSE: Millis = 30 * SECOND;

pub struct Broker {
    /// Oldest first. One that has ended stays only until it is saved, delivered and off the screen.
    dialogs: Vec<Dialog>,
    linger: Linger,
    remind_after: Option<Millis>,
    life: Life,
    idle_since: Option<Millis>,
    first_call_by: Millis,
    inbox_by: Millis,
    inboxes: usize,
    /// The callers that keep the host running: until when, for those that keep it warm.
    keepers: Vec<(CallerId, Option<Millis>)>,
    /// The desk of the latest window, and when to load the next one for it, should the host be staying.
    next_window: Option<(Box<Desk>, Millis)>,
    next_browser_at: Millis,
    ended: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Serving,
    /// `start` was run, and no dialog has come since.
    Expecting,
    Stopping,
    Over,
}

impl Broker {
    pub fn new(linger: Linger, remind_after: Option<Millis>, now: Millis) -> Self {
        Self {
            dialogs: Vec::new(),
            linger,
            remind_after,
            life: Life::Serving,
            idle_since: None,
            first_call_by: now + FIRST_CALL,
            inbox_by: 0,
            inboxes: 0,
            keepers: Vec::new(),
            next_window: None,
            next_browser_at: 0,
            ended: 0,
        }
    }

    pub fn knows(&self, id: &DialogId) -> bool {
        self.dialogs.iter().any(|dialog| dialog.record.id == *id)
    }

    /// Takes in a record from the journal: an open one at the start, or an ended one for the next step.
    pub fn recall(&mut self, record: Record, draft: Entries, desk: &Desk, now: Millis) {
        if !self.knows(&record.id) {
            let mut dialog = Dialog::stored(record, draft, now);
            dialog.offer_desk(desk);
            self.dialogs.push(dialog);
        }
    }

    pub fn step(&mut self, event: Event, now: Millis) -> Vec<Effect> {
        let mut effects = Vec::new();
        // Deadlines go first, so that a late answer never beats its timeout.
        self.dialogs.iter_mut().for_each(|dialog| dialog.expire(now));
        match event {
            Event::Ask(caller, _) if matches!(self.life, Life::Stopping | Life::Over) => {
                effects.push(Effect::Reply(caller, Reply::Refused(Failure::host_leaving())));
            }
            Event::Ask(caller, ask) => {
                (self.first_call_by, self.idle_since) = (0, None);
                let reply =
                    self.ask(caller, ask, now, &mut effects).unwrap_or_else(|failure| Some(Reply::Refused(failure)));
                effects.extend(reply.map(|reply| Effect::Reply(caller, reply)));
            }
            Event::Left(caller) => {
                self.keepers.retain(|(keeper, _)| *keeper != caller);
                self.dialogs.iter_mut().for_each(|dialog| dialog.remove_waiter(caller, now));
            }
            Event::Saved(id, trouble) => {
                if let Ok(dialog) = self.find(&id) {
                    dialog.saved(trouble, now);
                    self.ended += u64::from(!dialog.is_open());
                }
            }
            Event::Window(id, news) => {
                let desk = self.find(&id).ok().map(|dialog| {
                    dialog.hear(news.clone(), now, &mut effects);
                    dialog.record.desk.clone()
                });
                if let Some(desk) = desk.filter(|_| news == WindowNews::Shown && self.is_warm()) {
                    self.next_window = Some((desk.into(), now + SETTLING));
                }
            }
            Event::Notified(id, taken) => self.find(&id).into_iter().for_each(|dialog| dialog.notified(taken, now)),
            Event::Ruled(answer) => self.find(&answer.dialog_id.clone()).into_iter().for_each(|dialog| {
                dialog.end_with((*answer).clone(), now);
            }),
            Event::Warn(id, warning) => {
                self.find(&id).into_iter().for_each(|dialog| dialog.edit().warnings.push(warning.clone()))
            }
            Event::Unshelved(id, draft) => self
                .find(&id)
                .into_iter()
                .filter(|dialog| dialog.draft.is_empty())
                .for_each(|dialog| dialog.draft = Arc::clone(&draft)),
            Event::InboxOpened => (self.inboxes, self.inbox_by, self.next_browser_at) = (self.inboxes + 1, 0, 0),
            Event::InboxClosed => self.inboxes = self.inboxes.saturating_sub(1),
            Event::Tick => {}
        }
        self.settle(now, &mut effects);
        effects
    }

    fn find(&mut self, id: &DialogId) -> Result<&mut Dialog, Failure> {
        self.dialogs
            .iter_mut()
            .find(|dialog| dialog.record.id == *id)
            .ok_or_else(|| Failure::unknown_dialog(id.as_str()))
    }

    /// Gives the reply, unless that must wait for the disk or the person.
    fn ask(
        &mut self,
        caller: CallerId,
        ask: Ask,
        now: Millis,
        effects: &mut Vec<Effect>,
    ) -> Result<Option<Reply>, Failure> {
        match ask {
            Ask::Submit { record, after, patience } => {
                let dialog = self.admit(*record, now)?;
                dialog.add_waiter(caller, after.or(Some(dialog.record.delivered)), patience, now);
                self.life = Life::Serving;
            }
            Ask::Wait { id, after, patience, desk } => {
                let dialog = self.find(&id)?;
                desk.iter().for_each(|desk| dialog.offer_desk(desk));
                dialog.add_waiter(caller, after, patience, now);
            }
            Ask::Patch { id, patch } => {
                let dialog = self.find(&id)?;
                let warnings = dialog.patch(&patch, now)?;
                dialog.hold(caller, Reply::Patched(warnings));
            }
            Ask::Cancel { id, reason } => {
                let Ok(dialog) = self.find(&id) else { return Ok(Some(Reply::Did(false))) };
                let cancelled = dialog.cancel(reason, now);
                // The page has asked before it discards what was typed.
                if reason == Reason::User {
                    dialog.draft = Arc::default();
                }
                if dialog.manner() == Manner::Toast {
                    dialog.leave_screen(Place::Gone, effects);
                }
                dialog.hold(caller, Reply::Did(cancelled));
            }
            Ask::Draft { id, page, entries } => {
                let Some(dialog) = self.find(&id).ok().filter(|dialog| dialog.is_open()) else {
                    return Ok(Some(Reply::DraftSaved(None)));
                };
                (dialog.draft, dialog.typist) = (Arc::new(entries), Some(page));
                effects.push(Effect::SaveDraft(id, Arc::clone(&dialog.draft), caller));
            }
            Ask::Press { id, revision, button, entries } => {
                let Ok(dialog) = self.find(&id) else { return Ok(Some(Reply::Verdict(Verdict::TooLate))) };
                let verdict = dialog.press(revision, &button, entries, now);
                dialog.hold(caller, Reply::Verdict(verdict));
            }
            Ask::Start { linger } => {
                self.linger = linger.unwrap_or(self.linger);
                if !self.dialogs.iter().any(Dialog::is_open) {
                    self.life = Life::Expecting;
                }
                return Ok(Some(Reply::Did(true)));
            }
            Ask::ExpectInbox(patience) => {
                self.inbox_by = self.inbox_by.max(now + patience);
                return Ok(Some(Reply::Did(true)));
            }
            Ask::Release(id) => {
                let dialog = self.find(&id)?;
                dialog.edit().bound = false;
                dialog.hold(caller, Reply::Did(dialog.is_open()));
            }
            Ask::KeepWarm(span) => self.keepers.push((caller, Some(now.saturating_add(span)))),
            Ask::Stay => self.keepers.push((caller, None)),
            Ask::Stop { only_if_idle } => {
                let stops = !only_if_idle || !self.dialogs.iter().any(Dialog::needs_host);
                if stops {
                    self.stop(now, effects);
                }
                return Ok(Some(Reply::Did(stops)));
            }
        }
        Ok(None)
    }

    /// The dialog that a request belongs to: an earlier one where it has a twin, else its own.
    fn admit(&mut self, record: Record, now: Millis) -> Result<&mut Dialog, Failure> {
        if let Some(index) = self.twin(&record)? {
            self.dialogs[index].offer_desk(&record.desk);
            return Ok(&mut self.dialogs[index]);
        }
        let is_live = record.request.live().is_some();
        let alike = self
            .dialogs
            .iter()
            .filter(|dialog| dialog.needs_host() && dialog.record.request.live().is_some() == is_live)
            .count();
        if is_live && alike >= limits::LIVE_WINDOWS {
            return Err(Failure::new(
                429,
                "Too many live windows",
                format!("{alike} are open, which is the most; close one"),
            ));
        }
        if alike >= limits::OPEN_DIALOGS {
            let advice =
                format!("{} are open, which is the most; wait for an answer, or cancel one", limits::OPEN_DIALOGS);
            return Err(Failure::new(429, "Too many open dialogs", advice));
        }
        Ok(self.dialogs.push_mut(Dialog::fresh(record, now)))
    }

    fn twin(&self, record: &Record) -> Result<Option<usize>, Failure> {
        // A command chooses its dialog's id, so that sending it again after a lost reply opens no second one.
        if let Some(index) = self.dialogs.iter().position(|dialog| dialog.record.id == record.id) {
            return Ok(Some(index));
        }
        let Some(key) = record.scoped_key() else {
            return Ok(self.dialogs.iter().position(|dialog| {
                let same = dialog.record.fingerprint == record.fingerprint && dialog.record.asker() == record.asker();
                same && dialog.is_open()
                    && !dialog.has_waiters()
                    && dialog.record.can_be_resumed()
                    && record.can_be_resumed()
            }));
        };
        let keyed =
            self.dialogs.iter().enumerate().filter(|(_, dialog)| dialog.record.scoped_key().as_ref() == Some(&key));
        let Some((index, latest)) = keyed.max_by_key(|(_, dialog)| (dialog.is_open(), dialog.record.created_at)) else {
            return Ok(None);
        };
        // A dialog that could not be shown has asked nobody, and leaves its key free.
        if matches!(latest.record.end, Some(End { outcome: Outcome::Error(_), .. })) {
            return Ok(None);
        }
        if latest.record.fingerprint != record.fingerprint {
            let advice = format!("belongs to {}, which has another request; use a new key", latest.record.id);
            return Err(Failure {
                status: 409,
                refusal: Refusal::at("The key is in use", &Pointer::root().key("key"), advice),
            });
        }
        let consent_is_spent = latest.manner() == Manner::Consent && latest.record.end_was_delivered();
        Ok((!consent_is_spent).then_some(index))
    }

    fn stop(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        self.life = Life::Stopping;
        for dialog in &mut self.dialogs {
            dialog.end_with(Answer::shut_down(&dialog.record.id), now);
            dialog.leave_screen(Place::Gone, effects);
        }
    }

    fn settle(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        if self.inboxes == 0 {
            self.dialogs.iter_mut().for_each(|dialog| dialog.give_up_if_unseen(now));
        }
        self.dialogs.iter_mut().for_each(|dialog| dialog.move_on(now, effects));
        place::fill_places(&mut self.dialogs, now, effects);
        for dialog in &mut self.dialogs {
            if let Place::Inbox { browser_at } = &mut dialog.place
                && browser_at.take_if(|at| now >= *at).is_some()
                && self.inboxes == 0
                && now >= self.next_browser_at
            {
                self.next_browser_at = now + BROWSER_PAUSE;
                effects.push(Effect::OpenBrowser(Arc::clone(&dialog.record)));
            }
            if reminder_at(dialog, self.remind_after).is_some_and(|at| now >= at) {
                dialog.edit().reminded = true;
                effects.push(Effect::Remind(Arc::clone(&dialog.record)));
            }
            dialog.settle(now, effects);
        }
        self.dialogs.retain(|dialog| !dialog.is_finished());

        if let Some((desk, _)) = self.next_window.take_if(|(_, at)| now >= *at) {
            effects.push(Effect::GetReady(desk));
        }
        let released = self.keepers.extract_if(.., |(_, until)| until.is_some_and(|until| now >= until));
        effects.extend(released.map(|(keeper, _)| Effect::Reply(keeper, Reply::Did(true))));
        let busy = self.life == Life::Expecting
            || self.inboxes > 0
            || !self.keepers.is_empty()
            || self.dialogs.iter().any(Dialog::needs_host);
        self.idle_since = if busy { None } else { self.idle_since.or(Some(now)) };
        let exits = match self.life {
            Life::Stopping => true,
            Life::Serving => self.exit_at().is_some_and(|at| now >= at),
            Life::Expecting | Life::Over => false,
        };
        if exits && self.dialogs.iter().all(Dialog::is_settled) {
            self.life = Life::Over;
            effects.push(Effect::Exit);
        }
    }

    /// Whether the host will stay after its last dialog.
    fn is_warm(&self) -> bool {
        !matches!(self.linger, Linger::For(..=IDLE)) || self.keepers.iter().any(|(_, until)| until.is_some())
    }

    fn exit_at(&self) -> Option<Millis> {
        let Linger::For(linger) = self.linger else { return None };
        Some((self.idle_since? + linger.max(IDLE)).max(self.first_call_by).max(self.inbox_by))
    }

    /// When the next `Tick` is due, given the time of the last step.
    pub fn next_deadline(&self, stepped_at: Millis) -> Option<Millis> {
        let own =
            self.dialogs.iter().flat_map(|dialog| dialog.deadlines().chain(reminder_at(dialog, self.remind_after)));
        let next_window = self.next_window.as_ref().map(|(_, at)| *at);
        own.chain(self.keepers.iter().filter_map(|(_, until)| *until))
            .chain(next_window)
            .chain(self.exit_at())
            .filter(|deadline| *deadline > stepped_at)
            .min()
    }

    pub fn board(&self, now: Millis) -> Board {
        let queued =
            self.dialogs.iter().filter(|dialog| dialog.place == Place::Queued && dialog.manner().asks()).count();
        let card = |dialog: &Dialog| Card {
            record: Arc::clone(&dialog.record),
            draft: Arc::clone(&dialog.draft),
            typist: dialog.typist,
            status: Status { caller_left: dialog.caller_left(now), queued, unsaved: dialog.unsaved().cloned() },
        };
        let shown = self.dialogs.iter().filter(|dialog| dialog.is_open() || dialog.place != Place::Gone);
        Board { cards: shown.map(card).collect(), ended: self.ended }
    }
}

fn reminder_at(dialog: &Dialog, after: Option<Millis>) -> Option<Millis> {
    let waits = dialog.is_open() && dialog.manner().asks() && !dialog.record.reminded;
    after.filter(|_| waits).map(|after| dialog.record.created_at + after)
}
