//! Linux and macOS.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, killpg};

/// The controlling terminal, which an agent that captures our output does not read.
pub const TERMINAL: &str = "/dev/tty";

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

/// Makes a rename in this folder survive a power cut.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(path)?.sync_all() {
        // Some network and shared file systems cannot.
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        outcome => outcome,
    }
}

/// Makes `command` outlive us: it leaves our session and folder, and inherits none of our caller's pipes.
#[expect(unsafe_code, reason = "only `pre_exec` can start a session")]
pub fn detach(command: &mut Command) {
    command.current_dir("/");
    // SAFETY: both calls are async-signal-safe, and neither allocates.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            close_fds::set_fds_cloexec(3, &[]);
            Ok(())
        });
    }
}

/// Starts a program of ours that is to outlive us.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    detach(command);
    command.spawn()
}

/// `detach` has seen to that.
pub fn close_inherited_handles() {}

/// The file that stdin reads, if it is one that has a name.
pub fn stdin_file() -> Option<PathBuf> {
    #[cfg(target_os = "macos")]
    let path = {
        let mut path = PathBuf::new();
        nix::fcntl::fcntl(io::stdin(), nix::fcntl::FcntlArg::F_GETPATH(&mut path)).ok().map(|_| path)
    };
    #[cfg(not(target_os = "macos"))]
    let path = std::fs::read_link("/proc/self/fd/0").ok();
    path.filter(|path| path.is_file())
}

/// Whether whoever started us has closed their end of our output, as happens when they exit.
pub fn is_stdout_abandoned() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(stdout.as_fd(), PollFlags::POLLOUT)];
    let is_closed = |events: PollFlags| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP);
    poll(&mut watched, PollTimeout::ZERO).is_ok() && watched[0].revents().is_some_and(is_closed)
}

/// Whether the keys of a terminal, such as Ctrl+C, signal this process.
pub fn is_in_foreground() -> bool {
    File::open(TERMINAL).is_ok_and(|terminal| nix::unistd::tcgetpgrp(terminal) == Ok(nix::unistd::getpgrp()))
}

pub fn exit_as_interrupted() {
    let _ = signal_hook::low_level::emulate_default_handler(libc::SIGINT);
}

/// Does what Ctrl+C does while the terminal is not raw, so that a script around us stops too.
pub fn interrupt_job() {
    let _ = killpg(nix::unistd::getpgrp(), Signal::SIGINT);
}

/// The same for Ctrl+Z. It returns when the job goes on.
pub fn suspend_job() {
    let _ = killpg(nix::unistd::getpgrp(), Signal::SIGTSTP);
}

/// Whether a signal is neither ignored nor handled.
#[expect(unsafe_code, reason = "a signal's action can only be read through sigaction")]
pub fn has_default_action(signal: i32) -> bool {
    // SAFETY: with no new action, the call only writes the current one, for which all zeros is a valid start.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_DFL
    }
}

/// Has `clean_up` run first when a signal that has no handler ends this process.
pub fn before_signals_end_us(clean_up: fn()) {
    let wanted =
        [libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGINT].into_iter().filter(|it| has_default_action(*it));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// No file here has a second name, but for its letter case.
pub fn true_name(_path: &Path) -> Option<PathBuf> {
    None
}

/// A command for what the user has called `name`.
pub fn command(name: &OsStr) -> Command {
    Command::new(name)
}

/// Runs a line that the user wrote.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

/// Has a large buffer go back to the system when it is freed. glibc would keep up to 32 MiB each, for every thread.
#[cfg_attr(target_env = "gnu", expect(unsafe_code, reason = "std has no say over the allocator"))]
pub fn return_large_buffers() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes two numbers, and only sets a threshold.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}
