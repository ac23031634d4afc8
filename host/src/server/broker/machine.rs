//! The broker itself: all its dialogs, and the host's life.

use std::collections::BTreeMap;
use std::sync::Arc;

use shared::answer::Answer;
use shared::draft::Draft;
use shared::id::DialogId;
use shared::protocol::page::{DialogStatus, PressResult, SaveResult};
use shared::screen::Manner;

use super::dialog::{Dialog, HeldReply};
use super::error::BrokerError;
use super::event::{Ask, Effect, Event, Wait, WindowEvent};
use super::placement::Placement;
use super::reply::Reply;
use super::snapshot::{OpenDialog, Snapshot};
use super::staying::Staying;
use super::{admission, placing};
use crate::base::caller_env::CallerEnv;
use crate::base::settings::{Linger, Ui};
use crate::base::time::{Millis, SECOND};
use crate::base::wire::Worker;
use crate::store::journal::Record;

/// The next window is loaded this long after one shows, so as not to hold up that one's first paint.
const FIRST_PAINT: Millis = 250;
/// One browser tab is opened for all the dialogs of this long.
const BROWSER_PAUSE: Millis = 30 * SECOND;

pub struct Broker {
    /// Oldest first. One that has ended stays only until it is saved, delivered and off the screen.
    dialogs: Vec<Dialog>,
    staying: Staying,
    quiet_until: Millis,
    /// By `CallerEnv::config`, for the callers who want reminders.
    reminding: BTreeMap<Option<String>, Reminding>,
    phase: Phase,
    /// When to load a hidden window, and for whom, should the host be staying.
    next_window: Option<(Millis, Box<CallerEnv>)>,
    next_browser_at: Millis,
    ended: u64,
}

#[derive(Clone, Copy)]
pub struct Reminding {
    pub after: Millis,
    /// It goes to the person's phone, so they can be reached with no inbox open.
    pub is_pushed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Serving,
    /// `start` was run, and no dialog has come since.
    Expecting,
    Stopping,
    Over,
}

impl Broker {
    pub fn new(linger: Linger, now: Millis) -> Self {
        Self {
            dialogs: Vec::new(),
            staying: Staying::new(linger, now),
            quiet_until: 0,
            reminding: BTreeMap::new(),
            phase: Phase::Serving,
            next_window: None,
            next_browser_at: 0,
            ended: 0,
        }
    }

    /// Has reminders run for the dialogs of callers with this one's settings.
    pub fn remind(&mut self, caller_env: &CallerEnv, reminding: Option<Reminding>) {
        match reminding {
            Some(reminding) => self.reminding.insert(caller_env.config.clone(), reminding),
            None => self.reminding.remove(&caller_env.config),
        };
    }

    pub fn knows(&self, id: &DialogId) -> bool {
        self.dialogs.iter().any(|dialog| dialog.record.id == *id)
    }

    pub fn workers(&self) -> impl Iterator<Item = &Worker> {
        self.staying.workers()
    }

    /// Takes in a record from the journal: an open one at the start, or an ended one for the next step.
    pub fn recall(&mut self, record: Record, draft: Draft, host_env: &CallerEnv, now: Millis) {
        if !self.knows(&record.id) {
            self.dialogs.push_mut(Dialog::stored(record, draft, now)).offer_env(host_env);
        }
    }

    /// Shows none of the dialogs so far until `Event::OrphansGone`.
    pub fn hold_back(&mut self) {
        for dialog in &mut self.dialogs {
            dialog.placement = Placement::Held;
        }
    }

    pub fn step(&mut self, event: Event, now: Millis) -> Vec<Effect> {
        let mut effects = Vec::new();
        // Deadlines go first, so that a late answer never beats its timeout.
        for dialog in &mut self.dialogs {
            dialog.expire(now);
        }
        self.on_event(event, now, &mut effects);
        self.advance_dialogs(now, &mut effects);
        self.advance_host(now, &mut effects);
        effects
    }

    fn find(&mut self, id: &DialogId) -> Result<&mut Dialog, BrokerError> {
        let found = self.dialogs.iter_mut().find(|dialog| dialog.record.id == *id);
        found.ok_or_else(|| BrokerError::UnknownDialog(id.clone()))
    }

    fn change(&mut self, id: &DialogId, change: impl FnOnce(&mut Dialog)) {
        if let Ok(dialog) = self.find(id) {
            change(dialog);
        }
    }

    fn on_event(&mut self, event: Event, now: Millis, effects: &mut Vec<Effect>) {
        match event {
            Event::Ask(ask) if matches!(self.phase, Phase::Stopping | Phase::Over) => {
                effects.push(Effect::Reply(ask.refuse(BrokerError::Exiting)));
            }
            Event::Ask(ask) => {
                self.staying.on_call();
                if let Some(reply) = self.on_ask(ask, now, effects) {
                    effects.push(Effect::Reply(reply));
                }
            }
            Event::Left(caller) => {
                self.staying.holds.retain(|holder| *holder != caller);
                for dialog in &mut self.dialogs {
                    dialog.remove_waiter(caller, now);
                }
            }
            Event::Saved(id, result) => {
                let Ok(dialog) = self.find(&id) else { return };
                dialog.on_saved(result, now);
                if !dialog.is_open() {
                    self.ended += 1;
                }
            }
            Event::Window(id, event) => {
                let needs_next_window = event == WindowEvent::Shown && self.staying.outlasts_dialogs();
                let Ok(dialog) = self.find(&id) else { return };
                dialog.on_window_event(event, now, effects);
                if needs_next_window {
                    self.next_window = Some((now + FIRST_PAINT, Box::new(dialog.record.caller_env.clone())));
                }
            }
            Event::Notified(id, taken) => self.change(&id, |dialog| dialog.on_notified(taken, now)),
            Event::Ruled(answer) => self.change(&answer.dialog_id.clone(), |dialog| _ = dialog.end_with(*answer, now)),
            Event::Warn(id, warning) => self.change(&id, |dialog| dialog.edit().warnings.push(warning)),
            Event::Unshelved(id, draft) => self.change(&id, |dialog| {
                if dialog.draft.is_empty() {
                    dialog.draft = draft;
                }
            }),
            Event::Stale(id, stale) => self.change(&id, |dialog| dialog.set_stale(stale)),
            Event::KeepOpen(id) => self.change(&id, |dialog| dialog.closes_at = None),
            Event::Dismiss(id) => self.change(&id, |dialog| {
                if !dialog.is_open() || dialog.closes_at.is_some() {
                    dialog.dismiss(now);
                }
            }),
            Event::PutOff(id) => self.change(&id, |dialog| dialog.put_off(now)),
            Event::StoppedTyping => {
                for dialog in &mut self.dialogs {
                    dialog.typing_until = None;
                }
            }
            Event::Quiet { until } => self.quiet_until = until,
            Event::Rests(name) => self.staying.rests(&name),
            Event::OrphansGone => {
                for dialog in self.dialogs.iter_mut().filter(|dialog| dialog.placement == Placement::Held) {
                    dialog.placement = Placement::Queued;
                }
            }
            Event::InboxOpened => {
                self.staying.inboxes += 1;
                self.staying.inbox_by = 0;
                self.next_browser_at = 0;
            }
            Event::InboxClosed => {
                self.staying.inboxes = self.staying.inboxes.saturating_sub(1);
                if self.staying.inboxes == 0 {
                    for dialog in &mut self.dialogs {
                        dialog.on_last_inbox_gone(now);
                    }
                }
            }
            Event::Abandoned => self.stop(now, effects),
            Event::Tick => {}
        }
    }

    /// Gives the reply, unless that must wait for the disk, the person or the time.
    fn on_ask(&mut self, ask: Ask, now: Millis, effects: &mut Vec<Effect>) -> Option<Reply> {
        match ask {
            Ask::Submit { record, wait } => match admission::admit(&mut self.dialogs, &record, now) {
                Ok(dialog) => {
                    let is_replay = dialog.record.id != record.id && dialog.record.end_was_delivered();
                    dialog.add_waiter(
                        Wait { after: wait.after.or(Some(dialog.record.delivered)), ..wait },
                        is_replay,
                        now,
                    );
                    self.phase = Phase::Serving;
                }
                Err(error) => return Some(wait.reply.with(Err(error))),
            },
            Ask::Wait { id, caller_env, wait } => match self.find(&id) {
                Ok(dialog) => {
                    if let Some(caller_env) = caller_env {
                        dialog.offer_env(&caller_env);
                    }
                    dialog.add_waiter(wait, false, now);
                }
                Err(error) => return Some(wait.reply.with(Err(error))),
            },
            Ask::OpenRecord { id, reply } => {
                let record = self.find(&id).map(|dialog| Arc::clone(&dialog.record));
                let open =
                    record.and_then(|record| if record.is_open() { Ok(record) } else { Err(BrokerError::Closed(id)) });
                return Some(reply.with(open));
            }
            Ask::Replace { id, old, new, reply } => {
                match self.find(&id).and_then(|dialog| dialog.replace(&old, new, now).map(|()| dialog)) {
                    Ok(dialog) => {
                        let messages = dialog.edit().collect_messages();
                        dialog.hold(HeldReply::Replaced(reply, messages));
                    }
                    Err(error) => return Some(reply.with(Err(error))),
                }
            }
            Ask::Cancel { id, by, reply } => {
                let Ok(dialog) = self.find(&id) else { return Some(reply.with(Ok(false))) };
                let cancelled = dialog.cancel(by, now);
                if dialog.manner() == Manner::Toast {
                    dialog.move_to(Placement::Gone, effects);
                }
                dialog.hold(HeldReply::Done(reply, cancelled));
            }
            Ask::SaveDraft { id, page, draft, reply } => {
                let Ok(dialog) = self.find(&id) else { return Some(reply.with(Ok(SaveResult::TooLate))) };
                dialog.typist = page;
                effects.push(dialog.take_draft(draft, reply, now));
            }
            Ask::Press { id, revision, press, reply } => {
                let Ok(dialog) = self.find(&id) else { return Some(reply.with(Ok(PressResult::TooLate))) };
                let result = dialog.press(revision, *press, now);
                dialog.hold(HeldReply::Press(reply, result));
            }
            Ask::Send { id, message, reply } => {
                let Ok(dialog) = self.find(&id) else { return Some(reply.with(Ok(PressResult::TooLate))) };
                let result = dialog.take_message(message);
                dialog.hold(HeldReply::Press(reply, result));
            }
            Ask::Release { id, reply } => match self.find(&id) {
                Ok(dialog) => {
                    dialog.edit().bound = false;
                    dialog.hold(HeldReply::Done(reply, dialog.is_open()));
                }
                Err(error) => return Some(reply.with(Err(error))),
            },
            Ask::Start { linger, reply } => {
                self.staying.linger = linger.unwrap_or(self.staying.linger);
                if !self.dialogs.iter().any(Dialog::is_open) {
                    self.phase = Phase::Expecting;
                }
                return Some(reply.with(Ok(())));
            }
            Ask::Stop { only_if_idle, reply } => {
                let stops = !only_if_idle || !self.dialogs.iter().any(Dialog::needs_host);
                if stops {
                    self.stop(now, effects);
                }
                return Some(reply.with(Ok(stops)));
            }
            Ask::ExpectInbox { within, reply } => {
                self.staying.inbox_by = self.staying.inbox_by.max(now + within);
                return Some(reply.with(Ok(())));
            }
            Ask::Hold { caller, .. } => self.staying.holds.push(caller),
            Ask::AtWork { worker, reply } => {
                self.staying.works(worker, now);
                return Some(reply.with(Ok(())));
            }
        }
        None
    }

    fn stop(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        self.phase = Phase::Stopping;
        for dialog in &mut self.dialogs {
            dialog.end_with(Answer::shut_down(&dialog.record.id), now);
            dialog.move_to(Placement::Gone, effects);
        }
    }

    /// After every event: places the dialogs, saves those that changed, and tells their callers.
    fn advance_dialogs(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        for dialog in &mut self.dialogs {
            let is_pushed = self.reminding.get(&dialog.record.caller_env.config).is_some_and(|it| it.is_pushed);
            if self.staying.inboxes == 0 && !(is_pushed && dialog.manner().asks()) {
                dialog.give_up_if_unseen(now);
            }
            dialog.defer(now < self.quiet_until, now, effects);
            dialog.move_on(now, effects);
        }
        placing::fill_places(&mut self.dialogs, now, effects);
        for dialog in &mut self.dialogs {
            if let Placement::Inbox { browser_at } = &mut dialog.placement
                && dialog.deferred.is_none()
                && browser_at.take_if(|at| now >= *at).is_some()
                && self.staying.inboxes == 0
                && now >= self.next_browser_at
                && dialog.record.caller_env.ui != Ui::Terminal
            {
                self.next_browser_at = now + BROWSER_PAUSE;
                effects.push(Effect::OpenBrowser(Arc::clone(&dialog.record)));
            }
            if reminder_at(dialog, &self.reminding).is_some_and(|at| now >= at) {
                dialog.edit().reminded = true;
                effects.push(Effect::Remind(Arc::clone(&dialog.record)));
            }
            dialog.save_then_reply(now, effects);
        }
        self.dialogs.retain(|dialog| !dialog.is_finished());
    }

    /// After every event: exits if nothing keeps the host.
    fn advance_host(&mut self, now: Millis, effects: &mut Vec<Effect>) {
        if let Some((_, caller_env)) = self.next_window.take_if(|(at, _)| now >= *at) {
            effects.push(Effect::PrepareWindow(caller_env));
        }
        self.staying.advance(self.phase == Phase::Expecting || self.dialogs.iter().any(Dialog::needs_host), now);
        let exits = match self.phase {
            Phase::Stopping => true,
            Phase::Serving => self.staying.exit_at().is_some_and(|at| now >= at),
            Phase::Expecting | Phase::Over => false,
        };
        if exits && self.dialogs.iter().all(Dialog::disk_was_tried) {
            self.phase = Phase::Over;
            effects.push(Effect::Exit);
        }
    }

    /// When the next `Tick` is due, given the time of the last step.
    pub fn next_deadline(&self, stepped_at: Millis) -> Option<Millis> {
        let of_dialogs =
            self.dialogs.iter().flat_map(|dialog| dialog.deadlines().chain(reminder_at(dialog, &self.reminding)));
        of_dialogs
            .chain(self.staying.deadlines())
            .chain(self.next_window.as_ref().map(|(at, _)| *at))
            .chain([self.quiet_until])
            .filter(|deadline| *deadline > stepped_at)
            .min()
    }

    pub fn snapshot(&self, now: Millis) -> Snapshot {
        let waits = |dialog: &Dialog| dialog.is_open() && dialog.manner().asks() && dialog.deferred.is_none();
        let waiting = self.dialogs.iter().filter(|dialog| waits(dialog)).count();
        let describe = |dialog: &Dialog| OpenDialog {
            record: Arc::clone(&dialog.record),
            draft: Arc::clone(&dialog.draft),
            typist: dialog.typist,
            status: DialogStatus {
                caller_left: dialog.caller_left(now),
                others: waiting - usize::from(waits(dialog)),
                deferred: dialog.deferred,
                unsaved: dialog.save_error().cloned(),
                stale: dialog.record.stale,
                has_window: dialog.placement.is_shown(),
                closing: dialog.closes_at.is_some(),
                are_messages_collected: dialog.record.messages.first().map(|_| !dialog.record.has_new_messages()),
            },
        };
        let shown = self.dialogs.iter().filter(|dialog| dialog.is_open() || dialog.placement != Placement::Gone);
        Snapshot { dialogs: shown.map(describe).collect(), ended: self.ended, is_quiet: now < self.quiet_until }
    }
}

fn reminder_at(dialog: &Dialog, reminding: &BTreeMap<Option<String>, Reminding>) -> Option<Millis> {
    let waits = dialog.is_open() && dialog.manner().asks() && !dialog.record.reminded && dialog.deferred.is_none();
    reminding.get(&dialog.record.caller_env.config).filter(|_| waits).map(|it| dialog.record.created_at + it.after)
}
