//! How a record ends, and what becomes of the words that the person had entered.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use shared::answer::{Answer, Reason, Unsent};
use shared::dialog::{Press, PressError};
use shared::draft::{Draft, UploadedFile, blob_in};
use shared::item::Item;
use shared::node::Node;
use shared::pattern;

use super::record::{End, Outcome, Record};
use crate::base::time::Millis;

impl Record {
    /// Ends it with no press. What had been entered comes back as the answer's `draft`, and stays in the history.
    pub fn end_unanswered(&mut self, mut outcome: Outcome, draft: &Draft, now: Millis) {
        self.unsent = draft.clone();
        if let (Outcome::Answer(answer), Some(unsent)) = (&mut outcome, self.unsent_as_answer()) {
            *answer.draft_mut() = unsent;
        }
        self.end_with(outcome, None, now);
    }

    pub(super) fn unsent_as_answer(&self) -> Option<Unsent> {
        self.item.request()?.unsent(&self.unsent, self.submissions.last(), self.language)
    }

    /// All that was entered, if the person went on after its caller had got the `draft`.
    pub(super) fn entered_later(&self) -> Option<Unsent> {
        self.unsent_as_answer()
            .filter(|unsent| self.answer().and_then(|answer| answer.draft.as_deref()) != Some(unsent))
    }

    /// The person cancels, with the note of `draft`, and lets the rest go.
    pub fn end_cancelled(&mut self, draft: &Draft, now: Millis) {
        self.end_with(
            Outcome::Answer(Box::new(draft.add_note_to(Answer::cancelled(&self.id, Reason::User)))),
            None,
            now,
        );
    }

    /// Does the part of `answer_to` that may take long, so that the broker need not.
    pub fn match_patterns(&self, press: &mut Press) {
        let Some(request) = self.item.request() else { return };
        let found = RefCell::new(BTreeSet::new());
        let matcher = |pattern: &str, text: &str| {
            pattern::matches(pattern, text) && found.borrow_mut().insert((pattern.to_owned(), text.to_owned()))
        };
        // Only what it has matched on the way is wanted.
        let _ = request.answer(&self.id, press, self.language, &matcher);
        press.matches = found.into_inner();
    }

    pub fn answer_to(&self, press: &Press) -> Result<Answer, PressError> {
        let request = self.item.request().ok_or(PressError::NoSuchButton)?;
        let was_matched = |pattern: &str, text: &str| press.matches.contains(&(pattern.to_owned(), text.to_owned()));
        let mut answer = request.answer(&self.id, press, self.language, &was_matched)?;
        if self.stale && answer.is_answered() {
            answer.mark_stale();
        }
        Ok(answer)
    }

    /// Adds a submission, or ends it. A yes that is stale, and cannot say so, is not given.
    pub fn take_answer(&mut self, mut answer: Answer, mut press: Press, now: Millis) {
        if answer.open {
            answer.seq = Some(self.last_seq());
            answer.messages = self.collect_messages();
            self.submissions.push(answer);
            return;
        }
        let screen = self.screen();
        if let Some(button) = screen.button(&press.button) {
            if answer.stale && button.is_bare_consent() {
                let mut sent_back = Answer::cancelled(&self.id, Reason::User);
                sent_back.mark_stale();
                return self.end_unanswered(Outcome::Answer(Box::new(sent_back)), &press.draft, now);
            }
            press.draft = screen.sent_by(button, &press.draft);
        }
        let press = answer.is_answered().then_some(press);
        self.end_with(Outcome::Answer(Box::new(answer)), press, now);
    }

    fn end_with(&mut self, mut outcome: Outcome, press: Option<Press>, now: Millis) {
        if let Outcome::Answer(answer) = &mut outcome {
            answer.seq = (!self.submissions.is_empty()).then(|| self.last_seq());
            answer.messages = self.collect_messages();
        }
        // A command's output may hold tokens, so it is kept only while its window needs it.
        if let Item::Job(_) = *self.item
            && let Some(request) = Arc::make_mut(&mut self.item).request_mut()
        {
            request.content.get_or_insert_default().retain(|node| !matches!(node, Node::Log(_)));
        }
        self.end = Some(End { at: now, outcome, press });
    }

    /// What its end has sent, to be shown in the dialog's own fields.
    pub fn sent(&self) -> Draft {
        if let Some(press) = self.press() {
            return press.draft.clone();
        }
        let Some(answer) = self.answer() else { return Draft::default() };
        let files = answer
            .attachments
            .iter()
            .map(|file| UploadedFile { blob: blob_in(&file.path).to_owned(), file: file.clone() });
        Draft { note: answer.note.clone(), attachments: files.collect(), ..Draft::default() }
    }
}
