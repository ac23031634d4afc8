//! The commands about dialogs.

use serde_json::{Value, json};
use shared::answer::Answer;
use shared::intake::{self, Intake};
use shared::screen::Manner;

use super::{Connect, host, input};
use crate::client::{Client, Progress, parse_id};
use crate::failure::Failure;
use crate::journal::Record;
use crate::log::note;
use crate::time::Millis;

pub fn validate(json: &str) -> Result<Value, Failure> {
    let Intake { request, warnings } = intake::request(&input::read(json)?)?;
    Ok(json!({"valid": true, "request": request, "warnings": warnings}))
}

pub fn open(client: Connect<'_>, json: &str, patience: Option<Millis>) -> Result<Value, Failure> {
    let intake = intake::request(&input::read(json)?)?;
    Ok(json!(ask(&client(intake.request.port)?, intake, patience)?))
}

/// Opens a dialog and waits, with hints on stderr.
pub fn ask(client: &Client, intake: Intake, patience: Option<Millis>) -> Result<Answer, Failure> {
    let mut narrator = Narrator { client, announced: intake.request.manner() == Manner::Toast, link: None };
    let answer = client.dialog(intake, patience, |progress| narrator.tell(&progress))?;
    narrator.conclude(&answer);
    Ok(answer)
}

/// As `ask`, for a person, who needs no hint on how to resume.
pub fn show(client: &Client, intake: Intake) -> Result<Answer, Failure> {
    let mut narrator = Narrator { client, announced: true, link: None };
    client.dialog(intake, None, |progress| narrator.tell(&progress))
}

pub fn wait(client: &Client, id: &str, after: Option<u64>, patience: Option<Millis>) -> Result<Value, Failure> {
    let mut narrator = Narrator { client, announced: true, link: None };
    let answer = client.wait(parse_id(id)?, after, patience, |progress| narrator.tell(&progress))?;
    narrator.conclude(&answer);
    Ok(json!(answer))
}

pub fn history(client: &Client, search: &str, limit: usize) -> Value {
    client.journal().history(search, limit).iter().map(Record::history_line).collect()
}

/// Tells stderr how a wait goes. An agent that kills the command still has these lines.
struct Narrator<'client> {
    client: &'client Client,
    announced: bool,
    link: Option<String>,
}

impl Narrator<'_> {
    fn tell(&mut self, progress: &Progress<'_>) {
        match progress {
            Progress::Open(pending) => self.announce(pending),
            Progress::Heartbeat(id, waited) => {
                note(format_args!("still waiting for {id}, after {} s", waited.as_secs()))
            }
        }
    }

    fn conclude(&mut self, answer: &Answer) {
        if answer.is_pending() {
            self.announce(answer);
        }
    }

    fn announce(&mut self, Answer { dialog_id: id, url, hint, .. }: &Answer) {
        if !std::mem::replace(&mut self.announced, true) {
            let resume = hint.as_deref().and_then(|hint| hint.split('`').nth(1)).unwrap_or_default();
            note(format_args!("dialog {id} is open; if this command ends first, resume with: {resume}"));
        }
        if let Some(link) = url.as_ref().filter(|_| *url != self.link) {
            note(format_args!("answer it in a browser: {link}"));
            self.client.home.address().iter().for_each(|address| host::note_tunnel(address.port));
            self.link.clone_from(url);
        }
    }
}
