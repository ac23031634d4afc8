//! What the person enters into a dialog, and each way that it can end.

use std::sync::Arc;

use shared::answer::{Answer, Reason};
use shared::dialog::{Press, PressError};
use shared::draft::Draft;
use shared::protocol::page::{PressResult, SaveResult};

use super::dialog::{Dialog, HeldReply};
use super::event::{Canceller, Effect};
use super::reply::ReplyTo;
use crate::base::time::{Millis, SECOND};
use crate::store::journal::{Outcome, Record};

const UNDO: Millis = 5 * SECOND;
/// In case its page never lets it go.
const LONGEST_NOTICE: Millis = 3_600 * SECOND;

impl Dialog {
    /// The first outcome wins. Returns whether this was it.
    fn end(&mut self, end: impl FnOnce(&mut Record)) -> bool {
        let was_open = self.is_open();
        if was_open {
            end(self.edit());
            self.just_ended = true;
        }
        was_open
    }

    /// Ends it by no act of the person's. If they may be typing, its window stays until its page lets it go.
    pub fn interrupt(&mut self, outcome: Outcome, now: Millis) -> bool {
        let draft = Arc::clone(&self.draft);
        let has_ended = self.end(|record| record.end_unanswered(outcome, &draft, now));
        if has_ended && (self.manner().asks() || !draft.is_empty()) {
            self.notice_until = Some(now + LONGEST_NOTICE);
        }
        has_ended
    }

    pub fn end_with(&mut self, answer: Answer, now: Millis) -> bool {
        self.interrupt(Outcome::Answer(Box::new(answer)), now)
    }

    pub fn cancel(&mut self, by: Canceller, now: Millis) -> bool {
        match by {
            Canceller::Caller => self.end_with(Answer::cancelled(&self.record.id, Reason::Caller), now),
            Canceller::Person(draft) => self.end(|record| record.end_cancelled(&draft, now)),
        }
    }

    /// The person has pressed its window's ×. If they have entered something, they can undo that for a moment.
    pub fn begin_closing(&mut self, now: Millis) {
        let has_entries = self.may_hold_secret() || self.record.screen().has_entries(&self.draft);
        if self.is_open() && has_entries && self.closes_at.is_none() {
            self.closes_at = Some(now + UNDO);
        } else {
            self.dismiss(now);
        }
    }

    /// Its window is to go now.
    pub fn dismiss(&mut self, now: Millis) {
        self.end_with(self.draft.add_note_to(Answer::cancelled(&self.record.id, Reason::User)), now);
        self.notice_until = None;
    }

    pub fn expire(&mut self, now: Millis) {
        if self.closes_at.take_if(|at| now >= *at).is_some() || self.notice_until.is_some_and(|until| now >= until) {
            self.dismiss(now);
        }
        if self.is_open() && self.record.deadline.is_some_and(|deadline| now >= deadline) {
            self.end_with(Answer::timed_out(&self.record.id), now);
        }
        // It was restored after a crash, and its caller has not come back for it.
        if self.record.bound && self.caller_left(now) {
            self.cancel(Canceller::Caller, now);
        }
    }

    /// What is typed into one that has ended unanswered is kept too.
    pub fn take_draft(&mut self, draft: Arc<Draft>, reply: ReplyTo<SaveResult>, now: Millis) -> Effect {
        if self.record.press().is_some() {
            return Effect::Reply(reply.with(Ok(SaveResult::TooLate)));
        }
        self.draft = Arc::clone(&draft);
        if self.is_open() {
            self.typing_until = Some(now + shared::answering::STILL);
            return Effect::SaveDraft(self.record.id.clone(), draft, reply);
        }
        self.edit().unsent = Draft::clone(&draft);
        self.hold(HeldReply::Draft(reply));
        Effect::Shelve(Arc::clone(&self.record))
    }

    /// A press that was meant for the file as it was does not count.
    pub fn set_stale(&mut self, stale: bool) {
        if self.is_open() && self.record.stale != stale {
            self.edit().stale = stale;
            self.edit().revision += u64::from(stale);
        }
    }

    pub fn take_message(&mut self, message: String) -> PressResult {
        if !self.is_open() {
            return PressResult::TooLate;
        }
        self.edit().messages.push(message);
        PressResult::Taken
    }

    pub fn press(&mut self, revision: u64, press: Press, now: Millis) -> PressResult {
        if !self.is_open() {
            return PressResult::TooLate;
        }
        match self.record.answer_to(&press) {
            _ if revision != self.record.revision => PressResult::Stale,
            Err(PressError::NoSuchButton) => PressResult::Stale,
            Err(PressError::Invalid(errors)) => PressResult::Invalid(errors),
            Ok(answer) => {
                self.edit().take_answer(answer, press, now);
                self.just_ended = !self.is_open();
                PressResult::Taken
            }
        }
    }
}
