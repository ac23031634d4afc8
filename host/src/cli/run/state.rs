//! What the threads that copy the output share with the threads that talk to the host.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use shared::id::DialogId;

use super::tracker::{OutputTracker, Stream};
use crate::cli::job_questions::Questions;

/// The longest that `run` stays for its last report to reach the host.
pub(super) const LAST_REPORT_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Succeeded,
    Failed(i32),
    /// The person ended the command, and need not be told.
    Stopped,
}

#[derive(Clone, PartialEq)]
pub(super) enum WindowStage {
    Unopened,
    Opening,
    Open(DialogId),
    /// The person closed it, or it could not be shown.
    Gone,
}

pub(super) struct State {
    pub output: OutputTracker,
    pub last_output_at: Instant,
    /// There is something new to show.
    pub needs_patch: bool,
    /// Stop has been pressed.
    pub is_stopping: bool,
    /// None if there is no command, or no file for them.
    pub questions: Option<Questions>,
    /// The title of the one that the command is waiting for.
    pub awaited: Option<String>,
    pub window: WindowStage,
    pub ending: Option<Ending>,
    /// A reporter runs, and has not yet told the host how the command ended.
    pub is_reporting: bool,
}

pub(super) struct SharedState {
    state: Mutex<State>,
    updated: Condvar,
}

impl SharedState {
    pub fn new() -> Self {
        let state = State {
            output: OutputTracker::default(),
            last_output_at: Instant::now(),
            needs_patch: false,
            is_stopping: false,
            questions: None,
            awaited: None,
            window: WindowStage::Unopened,
            ending: None,
            is_reporting: false,
        };
        Self { state: Mutex::new(state), updated: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change, and wakes the threads that wait for one.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.updated.notify_all();
    }

    /// Returns the state once the condition holds, or when the time is up.
    pub fn wait_until(&self, timeout: Duration, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.updated.wait_timeout_while(self.lock(), timeout, |state| !condition(state));
        let (state, _timed_out) = waited.unwrap_or_else(PoisonError::into_inner);
        state
    }

    /// This wakes nobody, since the reporter looks at intervals however much is printed.
    pub fn record_output(&self, stream: Stream, bytes: &[u8]) {
        let mut state = self.lock();
        state.output.push(stream, bytes);
        state.last_output_at = Instant::now();
        state.needs_patch = true;
    }

    /// Says how the command ended, and waits a little for that to be reported.
    pub fn end(&self, ending: Ending) {
        self.update(|state| state.ending = Some(ending));
        // That removes their file, which an exit by a signal would not.
        self.wait_until(LAST_REPORT_TIMEOUT, |state| !state.is_reporting).questions = None;
    }
}
