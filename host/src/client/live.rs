//! The calls about live windows.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use shared::id::DialogId;
use ureq::http::Method;

use super::connect::Client;
use super::wait::time_left;
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::replies::{Closed, Cursor, Reloaded, WindowEvents, WindowSummary, Written};
use crate::base::time::{Millis, SECOND};
use crate::base::tokens;

/// A long wait is made of short ones, each of which finds the host afresh and ends in a heartbeat.
const SHORT_WAIT: Millis = 10 * SECOND;

/// One live window, open or closed.
pub struct WindowHandle<'client> {
    client: &'client Client,
    path: String,
}

/// What can be read of a live window as plain text.
#[derive(Clone, Copy)]
pub enum WindowText {
    Summary,
    Console,
    Code,
}

impl Client {
    pub fn window(&self, callback_id: &str) -> Result<WindowHandle<'_>, Error> {
        let id = DialogId::from_callback_id(callback_id.trim()).ok_or_else(|| Error::unknown_window(callback_id))?;
        Ok(WindowHandle { client: self, path: format!("/api/window/{}", id.callback_id()) })
    }

    /// With no host, these are the windows that return at its next start.
    pub fn windows(&self) -> Result<Vec<WindowSummary>, Error> {
        if let Some(connection) = self.find()?
            && let Ok(windows) = connection.call(Method::GET, "/api/windows", &[])
        {
            return Ok(windows);
        }
        Ok(self.journal().window_summaries())
    }
}

impl WindowHandle<'_> {
    pub fn write(&self, message: &[u8]) -> Result<Written, Error> {
        self.call_once(Method::POST, &format!("{}/write", self.path), message)
    }

    pub fn reload(&self) -> Result<Reloaded, Error> {
        self.call_once(Method::POST, &format!("{}/reload", self.path), &[])
    }

    pub fn close(&self) -> Result<Closed, Error> {
        self.call_once(Method::DELETE, &self.path, &[])
    }

    pub fn text(&self, text: WindowText) -> Result<String, Error> {
        let route = match text {
            WindowText::Summary => "summary",
            WindowText::Console => "read",
            WindowText::Code => "code",
        };
        let path = format!("{}/{route}", self.path);
        self.client.with_host(|connection| connection.call_for_text(Method::GET, &path, &[]))
    }

    /// Returns the whole summary, with this as its body.
    pub fn replace_summary(&self, body: &[u8]) -> Result<String, Error> {
        let path = format!("{}/summary", self.path);
        self.client.with_host(|connection| connection.call_for_text(Method::PUT, &path, body))
    }

    /// Waits for waking messages. They come again until `mark_read` is called.
    pub fn events(
        &self,
        after: Option<u64>,
        timeout: Option<Millis>,
        on_heartbeat: impl Fn(Duration),
    ) -> Result<WindowEvents, Error> {
        let started = Instant::now();
        loop {
            let reply: WindowEvents = self.client.with_host(|connection| {
                let wait = time_left(timeout, started).map_or(SHORT_WAIT, |left| left.min(SHORT_WAIT));
                let path = format!("{}/wait?peek=1&wait={}{}", self.path, wait as f64 / 1000.0, after_query(after));
                connection.call(Method::GET, &path, &[])
            })?;
            if !reply.events.is_empty() || !reply.open || time_left(timeout, started) == Some(0) {
                return Ok(reply);
            }
            on_heartbeat(started.elapsed());
        }
    }

    /// Moves the stored cursor past what `events` gave.
    pub fn mark_read(&self, after: Option<u64>, reply: &WindowEvents) {
        if reply.events.is_empty() {
            return;
        }
        let path = format!("{}/cursor?next={}{}", self.path, reply.next, after_query(after));
        if let Err(error) = self.call_once::<Cursor>(Method::POST, &path, &[]) {
            note(format_args!("these events will come again: {error}"));
        }
    }

    /// A call that is done once, though it may have to be sent to several hosts in turn.
    fn call_once<T: DeserializeOwned>(&self, method: Method, path: &str, body: &[u8]) -> Result<T, Error> {
        let key = tokens::new();
        self.client.with_host(|connection| connection.with_idempotency_key(&key).call(method.clone(), path, body))
    }
}

fn after_query(after: Option<u64>) -> String {
    after.map(|seq| format!("&after={seq}")).unwrap_or_default()
}
