//! A live window in words, for its agent.

use serde_json::{Value, json};
use shared::answer::{self, Reason};
use shared::reveal::one_line;

use super::callback_id;
use super::console::{Author, Line, State};
use crate::journal::{Outcome, Record};
use crate::time::{self, SECOND};

/// The event that wakes the caller as the window goes. None while it is open, or if the caller closed it.
pub fn closing_event(record: &Record) -> Option<Value> {
    let reason = match &record.end.as_ref()?.outcome {
        Outcome::Error(refusal) => {
            return Some(json!({"type": "window-closed", "reason": "failed", "error": refusal.to_string()}));
        }
        Outcome::Answer(answer) => match (answer.action.as_str(), answer.reason) {
            (_, Some(Reason::Caller)) => return None,
            (answer::TIMEOUT, _) => "expired",
            (answer::SHUTDOWN, _) => "shutdown",
            _ => "closed_by_user",
        },
    };
    Some(json!({"type": "window-closed", "reason": reason}))
}

/// One line a message. Text with a line break is quoted, so that it cannot pass for another line.
pub fn transcript(lines: &[Line]) -> String {
    let written = |line: &Line| {
        let speaker = if line.from == Author::Page { "Frontend" } else { "You" };
        let plain = line.payload.as_str().filter(|text| !text.contains(char::is_control));
        format!("{speaker}>{}\n", plain.map_or_else(|| line.payload.to_string(), str::to_owned))
    };
    lines.iter().map(written).collect()
}

pub fn listing(record: &Record) -> Value {
    let recall_text = record.request.live().map(|live| &live.recall_text);
    json!({"callback_id": callback_id(&record.id), "title": record.title(), "recall_text": recall_text, "createdAt": record.created_at, "expiresAt": record.deadline})
}

/// A head that is always current, and a body that the agent may replace.
pub fn summary(record: &Record, console: &State) -> String {
    let state = match (&record.end, closing_event(record)) {
        (None, _) => {
            format!("open, for {} s more", record.deadline.unwrap_or_default().saturating_sub(time::now()) / SECOND)
        }
        (Some(_), Some(event)) => format!("closed ({})", event["reason"].as_str().unwrap_or_default()),
        (Some(_), None) => "closed (by you)".to_owned(),
    };
    let unread = console.after(console.cursor).iter().filter(|line| line.wakes).count();
    let body =
        console.summary.as_deref().or(record.request.live().map(|live| live.recall_text.as_str())).unwrap_or_default();
    let (title, id, lines) = (one_line(&record.title(), 200), callback_id(&record.id), console.lines.len());
    format!(
        "# {title}\ncallback_id: {id}\nstate: {state}\nconsole lines: {lines}\nunread events: {unread}\n\n{}\n",
        body.trim_end()
    )
}
