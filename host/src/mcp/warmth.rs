//! Keeps the host running for a while after each use, so that the next dialog finds a window ready.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::client::Client;
use crate::time::Millis;

const WARM: Duration = Duration::from_secs(10 * 60);

#[derive(Clone)]
pub struct Warmth(mpsc::Sender<Instant>);

impl Warmth {
    /// The hold is an open connection, so it ends with this process.
    pub fn new(client: Client) -> Self {
        let (uses, used) = mpsc::channel::<Instant>();
        std::thread::spawn(move || {
            while let Ok(first) = used.recv() {
                let latest = used.try_iter().last().unwrap_or(first);
                client.keep_warm(WARM.saturating_sub(latest.elapsed()).as_millis() as Millis);
            }
        });
        Self(uses)
    }

    pub fn renew(&self) {
        let _ = self.0.send(Instant::now());
    }
}
