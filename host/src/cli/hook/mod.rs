//! `hook`: an agent's permission hook. It always exits 0, with one thing on stdout that its agent accepts.
//!
//! The agent's profile turns the input into a `HookEvent`, and the `Outcome` back into the agent's format.

mod decide;
mod plan;
mod prompter;
mod questions;
mod telling;
mod turns;
mod watch;

use std::fmt::Display;
use std::io::{Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use serde_json::Value;
use shared::limits;

use self::prompter::Prompter;
use crate::agents::Agent;
use crate::agents::hook::{EventError, HookEvent, Outcome};
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::time::Millis;
use crate::client::{AroundAgent, Client};

/// The prompt's own timeout comes this much before the hook gives up on everything.
const MARGIN: Duration = Duration::from_secs(1);
/// As much as a main thread has, since the shell parser recurses.
const STACK_BYTES: usize = 8 << 20;

/// What the worker has found out so far.
enum Progress {
    Read(Value),
    Decided(Outcome),
}

pub fn run(agent: Agent, timeout: Option<Millis>, client: Result<Client, Error>) -> ExitCode {
    let configured = client.as_ref().ok().and_then(|client| client.settings.hook_timeout);
    let timeout = timeout.or(configured).unwrap_or(agent.profile().hook_timeout());
    let deadline = Instant::now() + Duration::from_millis(timeout);

    // The work runs on a thread of its own, so that its panic or its hang still ends in an answer.
    let (sender, progress) = mpsc::channel();
    let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let outcome = read_and_decide(agent, client, deadline, &sender).unwrap_or_else(|error| {
            note(error);
            Outcome::Undecided
        });
        let _ = sender.send(Progress::Decided(outcome));
    });

    let mut event = Value::Null;
    let outcome = loop {
        match progress.recv_timeout((deadline + MARGIN).saturating_duration_since(Instant::now())) {
            Ok(Progress::Read(read)) => event = read,
            Ok(Progress::Decided(outcome)) => break outcome,
            Err(_) => break Outcome::Undecided,
        }
    };
    if let Some(output) = agent.profile().hook_output(&event, outcome, &AroundAgent::new(agent)) {
        let _ = std::io::stdout().write_all(format!("{output}\n").as_bytes());
    }
    ExitCode::SUCCESS
}

/// Passes the event on before deciding, since even the output for `Undecided` depends on which event it is.
fn read_and_decide(
    agent: Agent,
    client: Result<Client, Error>,
    deadline: Instant,
    progress: &Sender<Progress>,
) -> Result<Outcome, Error> {
    let mut input = Vec::new();
    let event = read_event(&mut input);
    let known_part = event.clone().unwrap_or_else(|_| agent.profile().salvage_event(&input));
    let _ = progress.send(Progress::Read(known_part));

    let event = event?;
    let not_understood = |EventError(cause)| Error::internal("The hook's input is not understood", cause);
    let client = client.map(|client| client.run_by(Some(agent)));
    match (agent.profile().read_event(&event, &AroundAgent::new(agent)).map_err(not_understood)?, client) {
        (HookEvent::Other, _) => Ok(Outcome::NoOpinion),
        (HookEvent::Call(call), Ok(client)) => {
            let client = client.in_session(call.permission.session.clone());
            turns::go_on(agent, &client);
            Ok(decide::by_rules_or_person(&Prompter { agent, client: &client, call: &call, deadline }))
        }
        // With broken settings or flags nothing can be shown, and the deny rules still hold.
        (HookEvent::Call(call), Err(error)) => decide::by_deny_rules(&call).ok_or(error),
        (HookEvent::CallEnded(call), Ok(client)) => {
            Ok(turns::end_call(agent, &call, &client).map_or(Outcome::NoOpinion, Outcome::Tell))
        }
        (HookEvent::Turn(event), Ok(client)) => {
            turns::follow(agent, event, client);
            Ok(Outcome::NoOpinion)
        }
        (HookEvent::CallEnded(_) | HookEvent::Turn(_), Err(error)) => Err(error),
    }
}

/// Reads stdin into `input`, and parses it strictly: what is judged must be exactly what the agent will run. Half an
/// emoji does run as U+FFFD.
fn read_event(input: &mut Vec<u8>) -> Result<Value, Error> {
    std::io::stdin().take(limits::REQUEST_BYTES as u64).read_to_end(input).map_err(unreadable)?;
    let text = shared::text::decode(input).map_err(unreadable)?;
    serde_json::from_str(&shared::text::mend_surrogates(&text)).map_err(unreadable)
}

fn unreadable(cause: impl Display) -> Error {
    Error::internal("The hook's input cannot be read", cause)
}
