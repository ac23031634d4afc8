//! Ctrl+C at a terminal takes a question away. Any other way of ending its command leaves it to be resumed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use shared::id::DialogId;

use crate::base::platform;
use crate::cli::terminal;
use crate::client::Client;

/// For a question that is on its way to the host.
const OPENING: Duration = Duration::from_secs(3);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ASKED: Mutex<Option<DialogId>> = Mutex::new(None);
static OPENED: Condvar = Condvar::new();

/// It lasts for as long as a command waits for its question.
pub struct Interrupt;

impl Interrupt {
    pub fn watch(client: &Client) -> Self {
        let client = client.clone();
        if platform::is_in_foreground() {
            // It fails where there is one already, or the signal is ignored, which then stays so.
            let _ = ctrlc::try_set_handler(move || {
                IS_INTERRUPTED.store(true, Ordering::SeqCst);
                terminal::restore();
                if let Ok((asked, _)) = OPENED.wait_timeout_while(asked(), OPENING, |asked| asked.is_none()) {
                    let _ = asked.as_ref().map(|id| client.cancel(id.as_str()));
                }
                platform::exit_as_interrupted();
            });
        }
        Self
    }

    pub fn on_open(&self, id: &DialogId) {
        *asked() = Some(id.clone());
        OPENED.notify_all();
    }
}

fn asked() -> MutexGuard<'static, Option<DialogId>> {
    ASKED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Interrupt {
    /// A script stops on Ctrl+C only if its command dies of that, and does not go on to print an answer.
    fn drop(&mut self) {
        if IS_INTERRUPTED.load(Ordering::SeqCst) {
            platform::exit_as_interrupted();
        }
    }
}
