//! Passes the command's output on unchanged, and lets the window see it.

use std::io::{self, Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::state::SharedState;
use super::tracker::Stream;

const BUFFER_BYTES: usize = 64 * 1024;
/// Something that the command left running may hold its pipes for ever, so silence for this long ends the output.
const SILENCE: Duration = Duration::from_millis(100);
/// Output that goes on after the command has exited is passed on for this many times `SILENCE` at the most.
const MAX_LATE_ROUNDS: u32 = 20;

/// The threads that copy a command's stdout and stderr.
pub(super) struct Relay {
    writes: Arc<WriteCounts>,
    /// Nothing is sent. Each thread holds a sender, so this disconnects when the last one ends.
    threads_alive: Receiver<()>,
}

#[derive(Default)]
struct WriteCounts {
    started: AtomicU64,
    finished: AtomicU64,
}

impl Relay {
    pub fn start(child: &mut Child, state: &Arc<SharedState>) -> Self {
        let (alive, threads_alive) = mpsc::channel();
        let relay = Self { writes: Arc::default(), threads_alive };
        if let Some(pipe) = child.stdout.take() {
            relay.spawn(pipe, Stream::Stdout, Arc::clone(state), alive.clone());
        }
        if let Some(pipe) = child.stderr.take() {
            relay.spawn(pipe, Stream::Stderr, Arc::clone(state), alive);
        }
        relay
    }

    fn spawn(&self, pipe: impl Read + Send + 'static, stream: Stream, state: Arc<SharedState>, alive: Sender<()>) {
        let writes = Arc::clone(&self.writes);
        std::thread::spawn(move || {
            copy(pipe, stream, &state, &writes);
            drop(alive);
        });
    }

    /// Waits for the rest of the output, once the command has exited.
    pub fn drain(self) {
        let mut late_rounds = 0;
        let mut finished_before = self.writes.finished.load(Ordering::SeqCst);
        while self.threads_alive.recv_timeout(SILENCE) == Err(RecvTimeoutError::Timeout) {
            let finished = self.writes.finished.load(Ordering::SeqCst);
            // A write that a slow reader holds up is always waited for.
            let is_writing = self.writes.started.load(Ordering::SeqCst) > finished;
            if !is_writing {
                late_rounds += 1;
                if finished == finished_before || late_rounds >= MAX_LATE_ROUNDS {
                    return;
                }
            }
            finished_before = finished;
        }
    }
}

pub(super) fn copy_stdin(state: &SharedState) {
    copy(io::stdin(), Stream::Stdout, state, &WriteCounts::default());
}

fn copy(mut source: impl Read, stream: Stream, state: &SharedState, writes: &WriteCounts) {
    let mut destination: Box<dyn Write> = match stream {
        Stream::Stdout => Box::new(io::stdout()),
        Stream::Stderr => Box::new(io::stderr()),
    };
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        let bytes = match source.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(count) => &buffer[..count],
        };
        writes.started.fetch_add(1, Ordering::SeqCst);
        state.record_output(stream, bytes);
        let written = destination.write_all(bytes).and_then(|()| destination.flush());
        writes.finished.fetch_add(1, Ordering::SeqCst);
        // Returning closes the pipe, so the command learns that its reader has gone, as it would without us.
        if written.is_err() {
            return;
        }
    }
}
