//! Watches for a sign that a prompt's question has gone: it was answered in the agent's terminal, or the agent has quit.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::time::Duration;

use crate::agents::hook::Sign;
use crate::base::platform;

const INTERVAL: Duration = Duration::from_millis(100);

/// Calls `on_gone` from a thread of its own, if a sign comes before this process ends.
pub(super) fn start(sign: Option<Sign>, on_gone: impl FnOnce() + Send + 'static) {
    let mut has_come = sign.map(watcher);
    std::thread::spawn(move || {
        while !platform::is_stdout_abandoned() && !has_come.as_mut().is_some_and(|has_come| has_come()) {
            std::thread::sleep(INTERVAL);
        }
        on_gone();
    });
}

fn watcher(sign: Sign) -> Box<dyn FnMut() -> bool + Send> {
    match sign {
        Sign::Appended { file, text } => {
            let start = file.metadata().map_or(0, |file| file.len());
            Box::new(move || {
                let mut added = Vec::new();
                let _ = File::open(&file)
                    .and_then(|mut file| file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut added)));
                memchr::memmem::find(&added, text.as_bytes()).is_some()
            })
        }
        Sign::Changed { file, from, to } => {
            let mut was_seen = false;
            Box::new(move || {
                let text = fs::read_to_string(&file).unwrap_or_default();
                was_seen |= text.contains(from);
                was_seen && text.contains(to)
            })
        }
    }
}
