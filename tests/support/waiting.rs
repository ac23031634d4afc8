//! Waiting for a condition, by polling. A condition only looks: it never repeats the action under test.

use std::time::{Duration, Instant};

/// How long a test waits for anything.
pub const TIMEOUT: Duration = Duration::from_secs(40);

/// Polls until there is something, or the time is up.
pub fn within<T>(timeout: Duration, mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match poll() {
            None if started.elapsed() < timeout => std::thread::sleep(Duration::from_millis(20)),
            found => return found,
        }
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, poll: impl FnMut() -> Option<T>) -> T {
    match within(TIMEOUT, poll) {
        Some(found) => found,
        None => panic!("gave up waiting for {what}"),
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}
