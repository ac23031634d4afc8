//! `demo`: the examples, one after another.

use std::time::Duration;

use serde::Serialize;
use shared::answer::Answer;
use shared::examples::EXAMPLES;
use shared::intake::{self, Intake};
use shared::problem::quote;
use shared::suggest::one_of;

use super::hints::WaitHints;
use crate::base::error::Error;
use crate::base::log::note;
use crate::client::Client;

/// The rest of the examples show awkward cases, for the gallery.
const TOUR: [&str; 9] =
    ["confirm", "form", "approval", "progress", "chart-line", "report", "review", "wait", "notification"];
/// What an agent would send to move the progress example along.
const PROGRESS_PATCHES: [&str; 4] = [
    r#"{"percent":55}"#,
    r#"{"percent":70,"steps":[{"id":"test","status":"completed"},{"id":"upload","status":"running"}]}"#,
    r#"{"percent":90,"steps":[{"id":"upload","status":"completed"},{"id":"switch","status":"running"}]}"#,
    r#"{"percent":100,"steps":[{"id":"switch","status":"completed"}]}"#,
];
const PATCH_INTERVAL: Duration = Duration::from_millis(700);

#[derive(Serialize)]
pub struct ExampleAnswer {
    example: String,
    answer: Answer,
}

/// Dismissing an example ends the tour.
pub fn tour(client: &Client, only: Option<&str>) -> Result<Vec<ExampleAnswer>, Error> {
    let names = only.map_or_else(|| TOUR.to_vec(), |name| vec![name]);
    let mut answers = Vec::new();
    for (index, &name) in names.iter().enumerate() {
        let intake = example(name)?;
        note(format_args!("example {} of {}: {name}; Escape ends the tour", index + 1, names.len()));
        let answer = if name == "progress" { animate(client, intake)? } else { show(client, intake)? };
        let was_dismissed = !answer.is_answered();
        answers.push(ExampleAnswer { example: name.to_owned(), answer });
        if was_dismissed {
            break;
        }
    }
    Ok(answers)
}

fn example(name: &str) -> Result<Intake, Error> {
    let Some((_, json)) = EXAMPLES.iter().find(|(known, _)| *known == name) else {
        let names: Vec<&str> = EXAMPLES.iter().map(|(known, _)| *known).collect();
        return Err(Error::invalid("No such example", format!("{}: {}", quote(name), one_of(name, &names))));
    };
    Ok(intake::request(json.as_bytes())?)
}

/// A person runs the tour, and needs no hint on how to resume.
fn show(client: &Client, intake: Intake) -> Result<Answer, Error> {
    let mut hints = WaitHints::without_resume_hint(client);
    client.ask(intake, None, |progress| hints.print(&progress))
}

fn animate(client: &Client, intake: Intake) -> Result<Answer, Error> {
    let id = client.ask(intake, Some(0), |_| {})?.dialog_id;
    for patch in PROGRESS_PATCHES {
        std::thread::sleep(PATCH_INTERVAL);
        // The person may close the dialog at any step.
        if client.patch(&id, patch.as_bytes()).is_err() {
            break;
        }
    }
    client.wait(id, None, None, |_| {})
}
