//! A live window with its console, as its agent reads it.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::answer::{self, Reason};
use shared::problem::Problem;
use shared::reveal::one_line;
use shared::{intake, limits};

use super::log::{Author, Console, Entry, Line};
use crate::base::error::{Error, ErrorKind};
use crate::base::replies::{PageEvent, WindowEvents};
use crate::base::time::{self, SECOND};
use crate::store::journal::{Outcome, Record};

pub struct Window {
    /// As it was when the window was looked up.
    pub record: Arc<Record>,
    pub console: Arc<Console>,
}

impl Window {
    pub fn html(&self) -> &str {
        self.record.item.window().map_or("", |window| &window.html)
    }

    fn recall_text(&self) -> &str {
        self.record.item.window().map_or("", |window| &window.recall_text)
    }

    /// The waking messages after number `after`, and then the window's closing.
    pub fn events_after(&self, after: u64) -> WindowEvents {
        let console = self.console.state.borrow();
        let waking = console.after(after).iter().filter(|line| line.wakes);
        let mut events: Vec<PageEvent> =
            waking.map(|line| PageEvent { seq: line.seq, payload: line.payload.clone() }).collect();
        if let Some(payload) = self.closing_event()
            && console.last_seq() >= after
        {
            events.push(PageEvent { seq: console.last_seq() + 1, payload });
        }
        let next = events.last().map_or(after, |event| event.seq);
        let held =
            |site| Problem::general(format!("what the page sends to {site} is held until the person allows that site"));
        let warnings = console.held_sites.iter().map(held).collect();
        WindowEvents { events, next, open: self.record.is_open(), recall_text: self.recall_text().to_owned(), warnings }
    }

    /// None while it is open, or if the caller closed it.
    fn closing_event(&self) -> Option<Value> {
        let reason = match &self.record.end.as_ref()?.outcome {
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

    /// Gives where the cursor is asked to be, which is never past the last event.
    pub fn move_cursor(&self, after: u64, next: u64) -> Result<u64, Error> {
        let last = self.console.state.borrow().last_seq() + u64::from(!self.record.is_open());
        let next = next.min(last);
        self.console.move_cursor(after, next)?;
        Ok(next)
    }

    /// One line a message. Text with a line break is quoted, so that it cannot pass for another line.
    pub fn transcript(&self) -> String {
        let written = |line: &Line| {
            let speaker = if line.from == Author::Page { "Frontend" } else { "You" };
            let plain = line.payload.as_str().filter(|text| !text.contains(char::is_control));
            format!("{speaker}>{}\n", plain.map_or_else(|| line.payload.to_string(), str::to_owned))
        };
        self.console.state.borrow().lines.iter().map(written).collect()
    }

    /// A head that is always current, and a body that the agent may replace.
    pub fn summary(&self) -> String {
        let state = if self.record.is_open() {
            let left = self.record.deadline.unwrap_or_default().saturating_sub(time::now());
            format!("open, for {} s more", left / SECOND)
        } else {
            let event = self.closing_event().unwrap_or_default();
            format!("closed ({})", event["reason"].as_str().unwrap_or("by you"))
        };
        let console = self.console.state.borrow();
        format!(
            "# {title}\ncallback_id: {id}\nstate: {state}\nconsole lines: {lines}\nunread events: {unread}\n\n{body}\n",
            title = one_line(&self.record.title(), 200),
            id = self.record.id.callback_id(),
            lines = console.lines.len(),
            unread = console.after(console.cursor).iter().filter(|line| line.wakes).count(),
            body = console.summary.as_deref().unwrap_or(self.recall_text()).trim_end(),
        )
    }

    pub fn replace_summary(&self, bytes: &[u8]) -> Result<(), Error> {
        if bytes.len() > limits::MESSAGE_BYTES {
            let advice = format!("it takes at most {} KiB", limits::MESSAGE_BYTES >> 10);
            return Err(Error::new(ErrorKind::TooLarge, "The summary is too large", advice));
        }
        self.console.record(Entry::Summary(intake::text(bytes)?))
    }
}
