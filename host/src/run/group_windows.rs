//! The command's process tree on Windows. It shares our console, so Ctrl+C reaches it by itself.

use std::io;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const GRACE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Group {
    id: u32,
    stopped: Arc<AtomicBool>,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        command.spawn().map(|child| (Self { id: child.id(), stopped: Arc::default() }, child))
    }

    /// Asks the whole tree to end, and kills what is left of it after a while.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
        let id = self.id.to_string();
        let end = move |force: Option<&str>| {
            Command::new("taskkill")
                .args(["/T", "/PID", &id])
                .args(force)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
        };
        std::thread::spawn(move || {
            // A console program has no window to ask through, and then the first try fails.
            if end(None).is_ok_and(|status| status.success()) {
                std::thread::sleep(GRACE);
            }
            end(Some("/F"))
        });
    }

    pub fn was_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub fn wait(&self, mut child: Child) -> i32 {
        child.wait().ok().and_then(|status| status.code()).unwrap_or(super::OWN_FAILURE.into())
    }

    /// A status here has 32 bits, which an `ExitCode` cannot hold.
    pub fn exit_like(&self, status: i32) -> ExitCode {
        std::process::exit(status)
    }
}
