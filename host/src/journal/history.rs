//! Searching the dialogs that have ended, and putting one into words.

use serde_json::{Value, json};
use shared::answer::{self, Reason};
use shared::dialog::permission;
use shared::field::Field;
use shared::protocol::page::{Past, Recollection};
use shared::reveal::one_line;
use shared::screen::Screen;

use super::{Journal, Outcome, Record};
use crate::time;

impl Journal {
    /// The newest records that hold every word of `search`, in their request or their answer.
    pub fn history(&self, search: &str, limit: usize) -> Vec<Record> {
        let words: Vec<String> = search.split_whitespace().map(str::to_lowercase).collect();
        let oldest = time::now().saturating_sub(self.keep);
        let kept =
            |record: &Record| record.end.as_ref().is_some_and(|end| end.at >= oldest) || !record.end_was_delivered();
        let fits = |record: &Record| {
            let mut text = record.past().outcome;
            gather_text(&json!([record.id, record.request, record.submissions, record.answer()]), &mut text);
            let text = text.to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let newest_first = self.ids("done").into_iter().rev().filter_map(|id| self.done(&id));
        newest_first
            .filter(|record| record.is_dialog() && kept(record) && (words.is_empty() || fits(record)))
            .take(limit)
            .collect()
    }
}

fn gather_text(value: &Value, text: &mut String) {
    match value {
        Value::String(own) => text.extend(["\n", own]),
        Value::Number(number) => text.extend(["\n", &number.to_string()]),
        Value::Array(items) => items.iter().for_each(|item| gather_text(item, text)),
        Value::Object(fields) => {
            // A hint is our own wording, and the same in many records.
            fields.iter().filter(|(key, _)| *key != "hint").for_each(|(_, field)| gather_text(field, text));
        }
        Value::Null | Value::Bool(_) => {}
    }
}

impl Record {
    pub fn answer(&self) -> Option<&answer::Answer> {
        match &self.end.as_ref()?.outcome {
            Outcome::Answer(answer) => Some(answer),
            Outcome::Error(_) => None,
        }
    }

    /// Its line in `history`.
    pub fn history_line(&self) -> Value {
        let mut line = self.summary();
        line["closedAt"] = json!(self.end.as_ref().map(|end| end.at));
        line["source"] = self.source();
        line["answer"] = json!(self.answer());
        if let Some(Outcome::Error(refusal)) = self.end.as_ref().map(|end| &end.outcome) {
            line["error"] = json!(refusal);
        }
        if !self.submissions.is_empty() {
            line["submissions"] = json!(self.submissions);
        }
        line
    }

    /// Who asked, as far as the host can vouch for it.
    pub fn source(&self) -> Value {
        match self.asker() {
            shared::protocol::page::Asker::Known(source) => json!(source),
            shared::protocol::page::Asker::Http => json!({"agent": "HTTP"}),
        }
    }

    pub fn past(&self) -> Past {
        let (screen, words) = (self.screen(), self.language.words());
        let pressed = self.end.as_ref().and_then(|end| end.pressed.as_ref());
        let outcome = match (self.answer().map(|answer| (answer.action.as_str(), answer.reason)), pressed) {
            (None, _) => words.was_failed.to_owned(),
            (Some((answer::CANCELLED, Some(Reason::Caller))), _) => words.was_withdrawn.to_owned(),
            (Some((answer::CANCELLED, _)), _) => words.was_cancelled.to_owned(),
            (Some((answer::TIMEOUT, _)), _) => words.was_timed_out.to_owned(),
            (Some((answer::SHUTDOWN, _)), _) => words.was_shut_down.to_owned(),
            (Some((permission::ALLOW, _)), None) => words.allow.to_owned(),
            (Some((permission::DENY, _)), None) => words.deny.to_owned(),
            (Some(_), None) => words.title_notification.to_owned(),
            (Some(_), Some((button, entries))) => {
                let choices = screen.fields().into_iter().find(|field| matches!(field, Field::Choices(_)));
                match (self.request.type_name(), button.as_str(), choices) {
                    ("confirm", _, Some(field @ Field::Choices(choices))) => {
                        let picked = field.shown(entries);
                        let is_picked = |id: &str| picked.as_array().is_some_and(|ids| ids.iter().any(|own| own == id));
                        let options = choices.options.iter().filter(|option| is_picked(&option.id));
                        options
                            .map(|option| option.label.as_str())
                            .chain(self.answer().and_then(|answer| answer.other.as_deref()))
                            .collect::<Vec<_>>()
                            .join(", ")
                    }
                    ("approval" | "review", "approved", _) => words.was_approved.to_owned(),
                    ("approval", _, _) => words.was_rejected.to_owned(),
                    ("form", ..) => words.was_submitted.to_owned(),
                    _ => screen.buttons.iter().find(|own| own.id == *button).map_or(button, |own| &own.label).clone(),
                }
            }
        };
        Past {
            id: self.id.clone(),
            title: one_line(&screen.title, 200),
            message: one_line(screen.message.as_deref().unwrap_or_default(), 200),
            asker: self.asker(),
            closed_at: self.end.as_ref().map_or(self.created_at, |end| end.at),
            outcome: one_line(&outcome, 80),
            answered: pressed.is_some(),
            queued: pressed.is_none() && self.answer().is_some_and(|answer| answer.action == "queued"),
        }
    }

    pub fn recollection(&self, screen: Screen) -> Recollection {
        let entries = self.end.as_ref().and_then(|end| end.pressed.clone()).map(|(_, entries)| entries);

        Recollection { past: self.past(), screen, entries: entries.unwrap_or_default() }
    }
}
