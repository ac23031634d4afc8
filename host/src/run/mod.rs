//! `run`: a command with a progress window. Nothing that happens to the window or the host reaches the command.

#[cfg(unix)]
mod group;
#[cfg(windows)]
#[path = "group_windows.rs"]
mod group;
mod output;
mod window;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use self::group::Group;
use self::window::{Ending, Window};
use crate::client::Client;
use crate::client::upload::STDIN;
use crate::failure::Failure;
use crate::log::note;
use crate::time::Millis;

const OWN_FAILURE: u8 = 125;
/// Something that the command left running may hold its pipes for ever, so silence for this long ends the output.
const SILENCE: Duration = Duration::from_millis(100);
/// And output that goes on is passed on for this long at the most.
const AFTERMATH: u32 = 20;

pub struct Job {
    pub title: Option<String>,
    pub message: Option<String>,
    pub stall: Millis,
    pub command: Vec<OsString>,
}

/// Its stdout belongs to the command, so the error goes to stderr.
pub fn fail(failure: Failure) -> ExitCode {
    note(failure);
    OWN_FAILURE.into()
}

/// Copies a stream, and lets the window see it. `activity` rises as each write starts and ends, so is odd during one.
fn pump(mut from: impl Read, mut to: impl Write, stream: usize, window: &Window, activity: &AtomicU64) {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let bytes = match from.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(count) => &buffer[..count],
        };
        activity.fetch_add(1, Ordering::Relaxed);
        window.hear(stream, bytes);
        let written = to.write_all(bytes).and_then(|()| to.flush());
        activity.fetch_add(1, Ordering::Relaxed);
        // The pipe closes with this, so the command learns that its reader has gone, as it would without us.
        if written.is_err() {
            return;
        }
    }
}

pub fn run(job: Job, client: Result<Client, Failure>) -> ExitCode {
    let client = client.map_err(|failure| note(format_args!("there will be no window: {failure}"))).ok();
    let Some((program, arguments)) = job.command.split_first().filter(|_| job.command != [STDIN]) else {
        let window = Window::open(&job, client, None);
        pump(io::stdin(), io::stdout(), 0, &window, &AtomicU64::new(0));
        window.close(Ending::Succeeded);
        return ExitCode::SUCCESS;
    };
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (group, mut child) = match Group::spawn(&mut command) {
        Ok(started) => started,
        Err(error) => {
            return fail(Failure::local(
                "The command cannot be started",
                format!("{}: {error}; for a shell's line, use `run -- sh -c '…'`", program.display()),
            ));
        }
    };
    let window = Window::open(&job, client, Some(group.clone()));
    let (activity, (alive, ended)) = (Arc::new([AtomicU64::new(0), AtomicU64::new(0)]), mpsc::channel::<()>());
    let pipes: [Option<Box<dyn Read + Send>>; 2] =
        [child.stdout.take().map(|pipe| Box::new(pipe) as _), child.stderr.take().map(|pipe| Box::new(pipe) as _)];
    for (stream, pipe) in pipes.into_iter().flatten().enumerate() {
        let (window, activity, alive) = (window.clone(), Arc::clone(&activity), alive.clone());
        std::thread::spawn(move || {
            let to: Box<dyn Write> = if stream == 0 { Box::new(io::stdout()) } else { Box::new(io::stderr()) };
            pump(pipe, to, stream, &window, &activity[stream]);
            drop(alive);
        });
    }
    drop(alive);
    let status = group.wait(child);

    let (look, mut rounds) = (|| activity.each_ref().map(|count| count.load(Ordering::Relaxed)), 0);
    let mut before = look();
    while ended.recv_timeout(SILENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
        let (now, is_writing) = (look(), look().iter().any(|count| count % 2 == 1));
        rounds += u32::from(!is_writing);
        if !is_writing && (now == before || rounds >= AFTERMATH) {
            break;
        }
        before = now;
    }
    window.close(match status {
        _ if group.was_stopped() => Ending::Stopped,
        0 => Ending::Succeeded,
        status => Ending::Failed(status),
    });
    group.exit_like(status)
}
