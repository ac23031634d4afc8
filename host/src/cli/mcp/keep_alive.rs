//! Keeps the host running for a while after each tool call, so that the next dialog finds a window ready.

use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use crate::base::time::Millis;
use crate::client::Client;

const AFTER_LAST_USE: Duration = Duration::from_secs(10 * 60);

#[derive(Clone)]
pub(super) struct KeepAlive {
    uses: Sender<Instant>,
}

impl KeepAlive {
    /// The host is held by an open connection, so the hold ends with this process.
    pub fn new(client: Client) -> Self {
        let (uses, queued_uses) = mpsc::channel::<Instant>();
        std::thread::spawn(move || {
            while let Ok(first_use) = queued_uses.recv() {
                // Uses queue up while a hold blocks this thread, and only the last of them counts.
                let last_use = queued_uses.try_iter().last().unwrap_or(first_use);
                client.keep_alive(AFTER_LAST_USE.saturating_sub(last_use.elapsed()).as_millis() as Millis);
            }
        });
        Self { uses }
    }

    pub fn renew(&self) {
        let _ = self.uses.send(Instant::now());
    }
}
