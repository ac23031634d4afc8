//! `demo`: the examples, one after another.

use std::time::Duration;

use serde_json::{Value, json};
use shared::answer::Answer;
use shared::examples::EXAMPLES;
use shared::intake;
use shared::problem::quote;

use super::dialogs;
use crate::client::Client;
use crate::failure::Failure;
use crate::log::note;

/// The rest of the examples show awkward cases, for the gallery.
const TOUR: [&str; 9] =
    ["confirm", "form", "approval", "progress", "chart-line", "report", "review", "wait", "notification"];
const STEP: Duration = Duration::from_millis(700);

/// Prints the answers, by example. Dismissing one ends the tour.
pub fn tour(client: &Client, only: Option<&str>) -> Result<Value, Failure> {
    let names = only.map_or_else(|| TOUR.to_vec(), |name| vec![name]);
    let mut answers = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let Some((_, text)) = EXAMPLES.iter().find(|(own, _)| own == name) else {
            let known: Vec<&str> = EXAMPLES.iter().map(|(name, _)| *name).collect();
            return Err(Failure::new(
                400,
                "No such example",
                format!("{}: {}", quote(name), intake::one_of(name, &known)),
            ));
        };
        note(format_args!("example {} of {}: {name}; Escape ends the tour", index + 1, names.len()));
        let intake = intake::request(text.as_bytes())?;
        let answer = if *name == "progress" { animate(client, intake)? } else { dialogs::show(client, intake)? };
        let dismissed = answer.action.starts_with("__");
        answers.push(json!({"example": name, "answer": answer}));
        if dismissed {
            break;
        }
    }
    Ok(answers.into())
}

/// Moves the progress example along with patches, as an agent would.
fn animate(client: &Client, intake: intake::Intake) -> Result<Answer, Failure> {
    let id = client.dialog(intake, Some(0), |_| {})?.dialog_id;
    let step = |id: &str, status: &str| json!({"id": id, "status": status});
    let patches = [
        json!({"percent": 55}),
        json!({"percent": 70, "steps": [step("test", "completed"), step("upload", "running")]}),
        json!({"percent": 90, "steps": [step("upload", "completed"), step("switch", "running")]}),
        json!({"percent": 100, "steps": [step("switch", "completed")]}),
    ];
    for patch in patches {
        std::thread::sleep(STEP);
        // The person may close it at any step.
        if client.patch(id.as_str(), patch.to_string().as_bytes()).is_err() {
            break;
        }
    }
    client.wait(id, None, None, |_| {})
}
