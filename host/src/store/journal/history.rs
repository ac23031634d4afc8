//! Searching the dialogs that have ended, and putting one into words.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::answer::{self, Reason};
use shared::dialog::notification;
use shared::dialog::permission;
use shared::item::Listing;
use shared::protocol::page::{HistoryLine, PastDialog};
use shared::reveal::one_line;
use shared::screen::Screen;

use super::folders::Folder;
use super::reader::Journal;
use super::record::{Outcome, Record};
use crate::base::replies::HistoryEntry;
use crate::base::time::{self, Millis, SECOND};

/// A file's time may be behind the clock by this much.
const FILE_TIME_STEP: Millis = 2 * SECOND;

impl Journal {
    /// The records that hold every word of `search`, in their request or their answer. The last to end is first.
    pub fn history(&self, search: &str, limit: usize) -> Vec<Record> {
        let words: Vec<String> = search.split_whitespace().map(str::to_lowercase).collect();
        let oldest = time::now().saturating_sub(self.keep);
        let is_kept =
            |record: &Record| record.end.as_ref().is_some_and(|end| end.at >= oldest) || !record.end_was_delivered();
        let ended_at = |record: &Record| record.end.as_ref().map_or(0, |end| end.at);
        let mut found: Vec<Record> = Vec::new();
        for (written_at, id) in self.folders.last_written_first(Folder::Done) {
            // A record is written as it ends, or later, so none of the rest has ended after those that are found.
            if found.len() == limit && found.last().is_none_or(|last| ended_at(last) > written_at + FILE_TIME_STEP) {
                break;
            }
            let is_wanted =
                |record: &Record| record.listing() == Listing::Dialogs && is_kept(record) && record.holds_all(&words);
            if let Some(record) = self.done(&id).filter(is_wanted) {
                let place =
                    found.partition_point(|other| (ended_at(other), &other.id) > (ended_at(&record), &record.id));
                found.insert(place, record);
                found.truncate(limit);
            }
        }
        found
    }
}

fn gather_text(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend(["\n", string]),
        Value::Number(number) => text.extend(["\n", &number.to_string()]),
        Value::Array(items) => {
            for item in items {
                gather_text(item, text);
            }
        }
        Value::Object(fields) => {
            // A hint is our own wording, and the same in many records.
            for (_, field) in fields.iter().filter(|(key, _)| *key != "hint") {
                gather_text(field, text);
            }
        }
        Value::Null | Value::Bool(_) => {}
    }
}

impl Record {
    fn holds_all(&self, lowercase_words: &[String]) -> bool {
        if lowercase_words.is_empty() {
            return true;
        }
        let mut text = self.outcome_in_words();
        let mut request = json!(self.item.request());
        // A preview has lines of a file that the caller may not read, which a search would give away letter by letter.
        if let Some(fields) = request.as_object_mut() {
            fields.shift_remove("preview");
        }
        gather_text(&json!([self.id, request, self.submissions, self.messages, self.answer(), self.unsent]), &mut text);
        let text = text.to_lowercase();
        lowercase_words.iter().all(|word| text.contains(word))
    }

    /// Its line in `history`.
    pub fn history_entry(&self) -> HistoryEntry {
        let error = match self.end.as_ref().map(|end| &end.outcome) {
            Some(Outcome::Error(refusal)) => Some(refusal.clone()),
            Some(Outcome::Answer(_)) | None => None,
        };
        HistoryEntry {
            summary: self.summary(),
            closed_at: self.end.as_ref().map(|end| end.at),
            answer: self.answer().cloned(),
            error,
            entered_later: self.entered_later(),
            submissions: self.submissions.clone(),
            messages: self.messages.clone(),
        }
    }

    /// Its line in the inbox's history.
    pub fn history_line(&self) -> HistoryLine {
        let screen = self.screen();
        let answered = self.press().is_some();
        HistoryLine {
            id: self.id.clone(),
            title: one_line(&screen.title, 200),
            message: one_line(screen.message.as_deref().unwrap_or_default(), 200),
            asker: self.asker(),
            closed_at: self.end.as_ref().map_or(self.created_at, |end| end.at),
            outcome: one_line(&self.outcome_in_words(), 80),
            answered,
            queued: !answered && self.answer().is_some_and(|answer| answer.action == notification::QUEUED),
        }
    }

    /// All of it, for the inbox's history. `screen` is its own, prepared.
    pub fn past_dialog(&self, screen: Arc<Screen>) -> PastDialog {
        let sent = self.sent();
        let is_unsent = self.unsent_as_answer().is_some() && screen.in_words(&self.unsent) != screen.in_words(&sent);
        let draft = if is_unsent { self.unsent.clone() } else { sent };
        let was_entered_later = self.entered_later().is_some();
        PastDialog {
            line: self.history_line(),
            screen,
            draft,
            is_unsent,
            was_entered_later,
            submissions: self.submissions.clone(),
            messages: self.messages.clone(),
        }
    }

    fn outcome_in_words(&self) -> String {
        if let (Some(press), Some(request)) = (self.press(), self.item.request()) {
            return request.outcome_in_words(&press.button, &press.draft, self.language);
        }
        let words = self.language.words();
        let Some(answer) = self.answer() else { return words.was_failed.to_owned() };
        let outcome = match answer.action.as_str() {
            answer::CANCELLED if answer.reason == Some(Reason::Caller) => words.was_withdrawn,
            answer::CANCELLED => words.was_cancelled,
            answer::TIMEOUT => words.was_timed_out,
            answer::SHUTDOWN => words.was_shut_down,
            permission::ALLOW => words.allow,
            permission::DENY => words.deny,
            _ => words.title_notification,
        };
        outcome.to_owned()
    }
}
