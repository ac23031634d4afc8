//! `run`: a command as a row of the strip. Nothing that happens to the window or the host reaches the command.

#[cfg(unix)]
mod group;
#[cfg(windows)]
#[path = "group_windows.rs"]
mod group;
mod job;
mod progress;
mod relay;
mod reporter;
mod requests;
mod state;
mod tracker;

use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;

use self::group::Group;
use self::job::EXIT_RUN_FAILED;
pub use self::job::Job;
use self::relay::Relay;
use self::reporter::Reporter;
use self::state::{Ending, SharedState};
use super::job_questions::{self, Questions};
use crate::base::error::Error;
use crate::base::log::note;
use crate::cli::terminal;
use crate::client::Client;

pub fn run(job: &Job, client: Result<Client, Error>) -> ExitCode {
    if let Err(error) = &client {
        note(format_args!("there will be no window: {error}"));
    }
    match job.to_command() {
        Some(command) => run_command(job, command, client.ok()),
        None => pass_stdin_through(job, client.ok()),
    }
}

/// Stdout belongs to the command, so an error of `run` itself goes to stderr.
pub fn fail(error: &Error) -> ExitCode {
    note(error);
    EXIT_RUN_FAILED.into()
}

fn run_command(job: &Job, mut command: Command, client: Option<Client>) -> ExitCode {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    terminal::lend_to(&mut command);
    let program = command.get_program().to_owned();
    let (questions, files) = Questions::new().ok().unzip();
    command.envs(files.map(|files| (job_questions::VARIABLE, files)));
    let (group, mut child) = match Group::spawn(command) {
        Ok(spawned) => spawned,
        Err(error) => {
            let advice = format!("{}: {error}; for a shell's line, use `run -- sh -c '…'`", program.display());
            return fail(&Error::internal("The command cannot be started", advice));
        }
    };
    let state = open_window(job, client, Some(group.clone()));
    state.update(|state| state.questions = questions);
    let relay = Relay::start(&mut child, &state);
    let status = group.wait(child);
    relay.drain();
    state.end(match status {
        _ if group.was_stopped() => Ending::Stopped,
        0 => Ending::Succeeded,
        status => Ending::Failed(status),
    });
    group.exit_like(status)
}

fn pass_stdin_through(job: &Job, client: Option<Client>) -> ExitCode {
    let state = open_window(job, client, None);
    relay::copy_stdin(&state);
    state.end(Ending::Succeeded);
    ExitCode::SUCCESS
}

/// With no client there is no window, and nothing reads the state.
fn open_window(job: &Job, client: Option<Client>, group: Option<Group>) -> Arc<SharedState> {
    let state = Arc::new(SharedState::new());
    if let Some(client) = client {
        Reporter::new(job, client, group, Arc::clone(&state)).start();
    }
    state
}
