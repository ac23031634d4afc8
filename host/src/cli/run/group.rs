//! The command's process group. The command gets one of its own, so that Stop reaches all that the command has started.
//!
//! A terminal's signals then come to us alone, and are passed on. A command that reads the terminal is given it.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::sys::signal::{SigSet, Signal, killpg, raise};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, getpgrp, tcgetpgrp, tcsetpgrp};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::job::EXIT_RUN_FAILED;
use crate::base::platform;

const FORWARDED_SIGNALS: [i32; 5] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP];
/// How long the group has to end by itself, once it has been asked to.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A shell gives this plus the signal's number as the status of a command that was killed.
const KILLED_BASE: i32 = 128;
const INTERRUPTED_STATUS: i32 = KILLED_BASE + SIGINT;

#[derive(Clone)]
pub(super) struct Group {
    id: Pid,
    /// The person pressed Ctrl+C.
    was_interrupted: Arc<AtomicBool>,
    /// The person pressed Stop, so none of the group may be left.
    stop_was_pressed: Arc<AtomicBool>,
}

impl Group {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Child)> {
        // A handler of ours would undo for the command what `nohup` has done.
        let signals =
            Signals::new(FORWARDED_SIGNALS.into_iter().filter(|signal| platform::has_default_action(*signal)))?;
        let child = command.process_group(0).spawn()?;
        let id = Pid::from_raw(child.id().cast_signed());
        let group = Self { id, was_interrupted: Arc::default(), stop_was_pressed: Arc::default() };
        let forwarder = group.clone();
        std::thread::spawn(move || forwarder.forward(signals));
        Ok((group, child))
    }

    fn forward(&self, mut signals: Signals) {
        for signal in signals.forever().filter_map(|signal| Signal::try_from(signal).ok()) {
            if signal == Signal::SIGINT {
                self.was_interrupted.store(true, Ordering::Relaxed);
            }
            let _ = killpg(self.id, signal);
        }
    }

    /// Asks the whole group to end, and kills what is left of it after a while.
    pub fn stop(&self) {
        let was_pressed_before = self.stop_was_pressed.swap(true, Ordering::Relaxed);
        if was_pressed_before {
            return;
        }
        let _ = killpg(self.id, Signal::SIGTERM);
        // A suspended process acts on the signal only once it goes on.
        let _ = killpg(self.id, Signal::SIGCONT);
        let group = self.clone();
        std::thread::spawn(move || group.kill_after_grace_period());
    }

    /// Returns as soon as the group is empty.
    fn kill_after_grace_period(&self) {
        let started = Instant::now();
        while killpg(self.id, None).is_ok() {
            if started.elapsed() >= GRACE_PERIOD {
                let _ = killpg(self.id, Signal::SIGKILL);
                return;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Whether the person ended the command, who then need not be told that it failed.
    pub fn was_stopped(&self) -> bool {
        self.stop_was_pressed.load(Ordering::Relaxed) || self.was_interrupted.load(Ordering::Relaxed)
    }

    /// The exit status, as a shell gives it. `Child::wait` is not used, since it does not report a suspension.
    pub fn wait(&self, _child: Child) -> i32 {
        let status = loop {
            match waitpid(self.id, Some(WaitPidFlag::WUNTRACED)) {
                Ok(WaitStatus::Exited(_, status)) => break status,
                Ok(WaitStatus::Signaled(_, signal, _)) => break KILLED_BASE + signal as i32,
                Ok(WaitStatus::Stopped(_, signal @ (Signal::SIGTTIN | Signal::SIGTTOU | Signal::SIGTSTP))) => {
                    self.resume_after(signal);
                }
                Ok(_) | Err(Errno::EINTR) => {}
                Err(_) => break i32::from(EXIT_RUN_FAILED),
            }
        };
        hand_terminal_over(self.id, getpgrp());
        // While the command has the terminal, Ctrl+C goes to it and not to us.
        if status == INTERRUPTED_STATUS {
            self.was_interrupted.store(true, Ordering::Relaxed);
        }
        if self.stop_was_pressed.load(Ordering::Relaxed) {
            self.kill_after_grace_period();
        }
        status
    }

    /// The command was suspended, by Ctrl+Z or because it used the terminal.
    fn resume_after(&self, signal: Signal) {
        let got_terminal = signal != Signal::SIGTSTP && hand_terminal_over(getpgrp(), self.id);
        // After Ctrl+Z, or in the background, we stop with the command until the shell lets us both go on.
        if !got_terminal {
            hand_terminal_over(self.id, getpgrp());
            let _ = raise(Signal::SIGSTOP);
        }
        let _ = killpg(self.id, Signal::SIGCONT);
    }

    /// A shell's loop ends on Ctrl+C only if its command dies of that signal, so then we do.
    pub fn exit_like(&self, status: i32) -> ExitCode {
        if status == INTERRUPTED_STATUS
            && !self.stop_was_pressed.load(Ordering::Relaxed)
            && File::open(platform::TERMINAL).is_ok()
        {
            platform::exit_as_interrupted();
        }
        ExitCode::from(status as u8)
    }
}

/// Hands the terminal from one group to another. Returns whether the first had it.
fn hand_terminal_over(from: Pid, to: Pid) -> bool {
    let Ok(terminal) = File::open(platform::TERMINAL) else { return false };
    // From the background, `tcsetpgrp` would otherwise stop us.
    let _ = SigSet::from(Signal::SIGTTOU).thread_block();
    tcgetpgrp(&terminal) == Ok(from) && tcsetpgrp(&terminal, to).is_ok()
}
