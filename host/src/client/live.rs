//! The calls about live windows.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shared::answer::Answer;
use shared::dialog::live::Show;
use shared::intake::Intake;
use ureq::http::Method;

use super::Client;
use crate::failure::Failure;
use crate::live;
use crate::log::note;
use crate::time::{Millis, SECOND};

/// A long wait is made of short ones, each of which finds the host afresh and ends in a heartbeat.
const SLICE: Millis = 10 * SECOND;

/// One live window, open or closed.
pub struct LiveWindow<'client> {
    client: &'client Client,
    path: String,
}

impl Client {
    pub fn show_window(&self, show: Show) -> Result<Answer, Failure> {
        self.dialog(Intake { request: live::request(show)?, warnings: Vec::new() }, Some(0), |_| {})
    }

    pub fn window(&self, callback_id: &str) -> Result<LiveWindow<'_>, Failure> {
        Ok(LiveWindow {
            client: self,
            path: format!("/api/window/{}", live::callback_id(&live::parse_id(callback_id)?)),
        })
    }

    pub fn windows(&self) -> Result<Value, Failure> {
        let from_host = self.find()?.and_then(|link| self.call(&link, Method::GET, "/api/windows", &[]).ok());
        Ok(from_host.unwrap_or_else(|| {
            self.journal().open().iter().filter(|record| !record.is_dialog()).map(live::listing).collect()
        }))
    }
}

impl LiveWindow<'_> {
    pub fn write(&self, message: &[u8]) -> Result<Value, Failure> {
        self.client.call_once(Method::POST, &format!("{}/write", self.path), message)
    }

    pub fn close(&self) -> Result<Value, Failure> {
        self.client.call_once(Method::DELETE, &self.path, &[])
    }

    /// Its `read`, `code` or `summary`.
    pub fn text(&self, part: &str) -> Result<String, Failure> {
        self.client.with_host(|link| self.client.text(link, Method::GET, &format!("{}/{part}", self.path), &[]))
    }

    pub fn replace_summary(&self, body: &[u8]) -> Result<String, Failure> {
        self.client.with_host(|link| self.client.text(link, Method::PUT, &format!("{}/summary", self.path), body))
    }

    /// Waits for waking messages. They come again until `mark_read` is called.
    pub fn events(
        &self,
        after: Option<u64>,
        patience: Option<Millis>,
        heartbeat: impl Fn(Duration),
    ) -> Result<Value, Failure> {
        let started = Instant::now();
        let left = || patience.map(|patience| patience.saturating_sub(started.elapsed().as_millis() as Millis));
        loop {
            let slice = || left().map_or(SLICE, |left| left.min(SLICE)) as f64 / 1000.0;
            let route = || format!("{}/wait?peek=1&wait={}{}", self.path, slice(), after_query(after));
            let reply = self.client.with_host(|link| self.client.call(link, Method::GET, &route(), &[]))?;
            if reply["events"] != json!([]) || reply["open"] == false || left() == Some(0) {
                return Ok(reply);
            }
            heartbeat(started.elapsed());
        }
    }

    /// Moves the stored cursor past what `events` gave.
    pub fn mark_read(&self, after: Option<u64>, reply: &Value) {
        let route = format!("{}/cursor?next={}{}", self.path, reply["next"], after_query(after));
        if reply["events"] != json!([])
            && let Err(failure) = self.client.call_once(Method::POST, &route, &[])
        {
            note(format_args!("these events will come again: {failure}"));
        }
    }
}

fn after_query(after: Option<u64>) -> String {
    after.map(|seq| format!("&after={seq}")).unwrap_or_default()
}
