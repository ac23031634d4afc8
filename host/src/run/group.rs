//! The command's process group. It is one of its own, so that Stop reaches all that the command has started.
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

use crate::platform;

/// How long the group has to end by itself, once it has been asked to.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Group {
    id: Pid,
    /// The person ended it, so its failure is no news.
    stopped: Arc<AtomicBool>,
    /// Stop was pressed, and none of the group may be left.
    ending: Arc<AtomicBool>,
}

/// Whether a signal is ignored, as under `nohup`. A handler of ours would undo that for the command.
#[expect(unsafe_code, reason = "a signal's action can only be read through sigaction")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, the call only writes the current one, for which all zeros is a valid start.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Hands the terminal from one group to another. Returns whether the first had it.
fn hand_over(from: Pid, to: Pid) -> bool {
    let Ok(terminal) = File::open(platform::TERMINAL) else { return false };
    // From the background, the call would otherwise stop us.
    let _ = SigSet::from(Signal::SIGTTOU).thread_block();
    tcgetpgrp(&terminal) == Ok(from) && tcsetpgrp(&terminal, to).is_ok()
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut signals = Signals::new(
            [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP].into_iter().filter(|signal| !is_ignored(*signal)),
        )?;
        let child = command.process_group(0).spawn()?;
        let group =
            Self { id: Pid::from_raw(child.id().cast_signed()), stopped: Arc::default(), ending: Arc::default() };
        let own = group.clone();
        std::thread::spawn(move || {
            for signal in signals.forever().filter_map(|signal| Signal::try_from(signal).ok()) {
                own.stopped.fetch_or(signal == Signal::SIGINT, Ordering::Relaxed);
                let _ = killpg(own.id, signal);
            }
        });
        Ok((group, child))
    }

    /// Asks the whole group to end, and kills what is left of it after a while.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
        if !self.ending.swap(true, Ordering::Relaxed) {
            let _ = killpg(self.id, Signal::SIGTERM).and_then(|()| killpg(self.id, Signal::SIGCONT));
            let group = self.clone();
            std::thread::spawn(move || group.see_out());
        }
    }

    fn see_out(&self) {
        let asked = Instant::now();
        while killpg(self.id, None).is_ok() {
            if asked.elapsed() >= GRACE {
                let _ = killpg(self.id, Signal::SIGKILL);
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn was_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// The exit status as a shell gives it: 128 and the signal's number, for a command that was killed.
    pub fn wait(&self, _child: Child) -> i32 {
        let status = loop {
            match waitpid(self.id, Some(WaitPidFlag::WUNTRACED)) {
                Ok(WaitStatus::Exited(_, status)) => break status,
                Ok(WaitStatus::Signaled(_, signal, _)) => break 128 + signal as i32,
                Ok(WaitStatus::Stopped(_, signal @ (Signal::SIGTTIN | Signal::SIGTTOU | Signal::SIGTSTP))) => {
                    // Suspended, or in the background: we stop with it, until the shell lets us both go on.
                    if signal == Signal::SIGTSTP || !hand_over(getpgrp(), self.id) {
                        hand_over(self.id, getpgrp());
                        let _ = raise(Signal::SIGSTOP);
                    }
                    let _ = killpg(self.id, Signal::SIGCONT);
                }
                Ok(_) | Err(Errno::EINTR) => {}
                Err(_) => break i32::from(super::OWN_FAILURE),
            }
        };
        hand_over(self.id, getpgrp());
        self.stopped.fetch_or(status == 128 + SIGINT, Ordering::Relaxed);
        if self.ending.load(Ordering::Relaxed) {
            self.see_out();
        }
        status
    }

    /// A shell's loop ends on Ctrl+C only if its command dies of that signal.
    pub fn exit_like(&self, status: i32) -> ExitCode {
        if status == 128 + SIGINT && !self.ending.load(Ordering::Relaxed) && File::open(platform::TERMINAL).is_ok() {
            let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
        }
        ExitCode::from(status as u8)
    }
}
