//! The commands that take a request as JSON, or a dialog's id.

use std::process::ExitCode;

use serde::Serialize;
use shared::answer::{Answer, Gate, PENDING};
use shared::dialog::Request;
use shared::intake::{self, Intake};
use shared::problem::Problem;
use shared::screen::Manner;
use shared::words::Language;

use super::hints::WaitHints;
use super::interrupt::Interrupt;
use crate::base::error::Error;
use crate::base::replies::{HistoryEntry, Patched};
use crate::base::time::Millis;
use crate::cli::connector::Connector;
use crate::cli::job_questions::{self, Line};
use crate::cli::{input, terminal};
use crate::client::{Client, Progress, parse_id};

#[derive(Serialize)]
pub struct Validated {
    valid: bool,
    request: Request,
    warnings: Vec<Problem>,
}

pub fn validate(json: &str, connector: &Connector) -> Result<Validated, Error> {
    let Intake { request, warnings } = intake::request(&input::read(json, connector)?)?;
    Ok(Validated { valid: true, request, warnings })
}

pub fn open(connector: &Connector, json: &str, timeout: Option<Millis>) -> Result<Answer, Error> {
    let intake = intake::request(&input::read(json, connector)?)?;
    ask(&connector.client_on(intake.request.port)?, intake, timeout)
}

/// Opens a dialog and waits, with hints on stderr.
pub(super) fn ask(client: &Client, intake: Intake, timeout: Option<Millis>) -> Result<Answer, Error> {
    let client = &for_waiting(client, timeout);
    let mut hints = if intake.request.manner() == Manner::Toast {
        WaitHints::without_resume_hint(client)
    } else {
        WaitHints::with_resume_hint(client)
    };
    let title = intake.request.manner().asks().then(|| intake.request.screen(Language::default()).title);
    let interrupt = Interrupt::watch(client);
    let answer = client.ask(intake, timeout, |progress| {
        if let Progress::Open(pending) = &progress {
            interrupt.on_open(&pending.id);
        }
        tell_job(&progress, title.as_deref());
        hints.print(&progress);
    });
    hints.finish(&answer);
    answer.inspect(tell_job_of_answer)
}

fn for_waiting(client: &Client, timeout: Option<Millis>) -> Client {
    if timeout == Some(0) { client.clone() } else { terminal::chosen_for(client, false) }
}

fn tell_job(progress: &Progress<'_>, title: Option<&str>) {
    if let Progress::Open(pending) | Progress::TimedOut(pending) = progress {
        job_questions::tell(&Line::Waits {
            id: pending.id.clone(),
            title: title.map(str::to_owned),
            process: std::process::id(),
        });
    }
}

fn tell_job_of_answer(answer: &Answer) {
    let id = answer.dialog_id.clone();
    let code = answer.gate.map(|gate| gate.exit_code(answer));
    job_questions::tell(&if answer.open || answer.action == PENDING { Line::Leaves(id) } else { Line::Ends(id, code) });
}

pub fn wait(client: &Client, id: &str, after: Option<u64>, timeout: Option<Millis>) -> Result<Answer, Error> {
    let client = &for_waiting(client, timeout);
    let mut hints = WaitHints::without_resume_hint(client);
    let answer = client.wait(parse_id(id)?, after, timeout, |progress| {
        tell_job(&progress, None);
        hints.print(&progress);
    });
    hints.finish(&answer);
    answer.inspect(tell_job_of_answer)
}

pub(super) fn gated(client: &Client, gate: Gate) -> Client {
    let mut client = client.clone();
    client.gate = Some(gate);
    client
}

/// A yes that could not be printed is a failure too.
pub fn exit_code(printed: ExitCode, answer: &Answer, gate: Option<Gate>) -> ExitCode {
    match gate.map(|gate| gate.exit_code(answer)) {
        None | Some(0) => printed,
        Some(code) => code.into(),
    }
}

pub fn patch(client: &Client, id: &str, json: &str) -> Result<Patched, Error> {
    let patch = input::read(json, client)?;
    client.patch(&parse_id(id)?, &patch)
}

pub fn history(client: &Client, search: &str, limit: usize) -> Vec<HistoryEntry> {
    client.journal().history(search, limit).iter().map(|record| record.history_entry()).collect()
}
