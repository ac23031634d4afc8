//! `demo`: the examples, one after another.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use shared::answer::Answer;
use shared::dialog::Source;
use shared::examples::EXAMPLES;
use shared::intake::{self, Intake};
use shared::live::Show;
use shared::problem::quote;
use shared::suggest::one_of;

use super::hints::WaitHints;
use super::live;
use crate::base::error::Error;
use crate::base::log::note;
use crate::client::{Client, Progress};

/// The rest of the examples show awkward cases, for the gallery.
const TOUR: [&str; 14] = [
    "confirm",
    "form",
    "approval",
    PERMISSION,
    "progress",
    "chart-line",
    "rows",
    "report",
    "plan",
    "review",
    PAGE,
    LIVE,
    "wait",
    "notification",
];
const PERMISSION: &str = "permission";
const PAGE: &str = "page";
const LIVE: &str = "live";
const GAME: &str = "path:skill://nimble-window/tictactoe.html";
const SHOP: &str = r#"<!doctype html><meta name="viewport" content="width=device-width">
<body style="font: 16px system-ui; margin: 32px"><h1>Blue mug</h1><p>Holds 300 ml. $12</p><button>Add to basket</button>"#;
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
    /// None for the live window, which has messages in place of one.
    answer: Option<Answer>,
}

/// Dismissing an example ends the tour.
pub fn tour(client: &Client, only: Option<&str>) -> Result<Vec<ExampleAnswer>, Error> {
    let names = only.map_or_else(|| TOUR.to_vec(), |name| vec![name]);
    let mut answers = Vec::new();
    for (index, &name) in names.iter().enumerate() {
        let place = format!("{} of {}", index + 1, names.len());
        let begin = |way_on: &str| note(format_args!("example {place}: {name}; {way_on}"));
        // The window says that it is no real question.
        let announce = |mut intake: Intake| {
            begin("Escape ends the tour");
            intake.request.source = Some(Source { agent: Some("Demo".to_owned()), project: Some(place.clone()) });
            intake
        };
        let answer = match name {
            LIVE => {
                begin("close its window to go on");
                play(client).map(|()| None)?
            }
            PAGE => Some(review_page(|intake| show(client, announce(intake)))?),
            PERMISSION => Some(show(client, announce(prompt()?))?),
            "progress" => Some(animate(client, announce(example(name)?))?),
            _ => Some(show(client, announce(example(name)?))?),
        };
        let was_dismissed = answer.as_ref().is_some_and(|answer| !answer.is_answered());
        answers.push(ExampleAnswer { example: name.to_owned(), answer });
        if was_dismissed {
            break;
        }
    }
    Ok(answers)
}

fn example(name: &str) -> Result<Intake, Error> {
    let Some((_, json)) = EXAMPLES.iter().find(|(known, _)| *known == name) else {
        let names: Vec<&str> = EXAMPLES.iter().map(|(known, _)| *known).chain([PERMISSION, PAGE, LIVE]).collect();
        return Err(Error::invalid("No such example", format!("{}: {}", quote(name), one_of(name, &names))));
    };
    Ok(intake::request(json.as_bytes())?)
}

/// A person runs the tour, and needs no hint on how to resume, nor word that it still waits.
fn show(client: &Client, intake: Intake) -> Result<Answer, Error> {
    let mut hints = WaitHints::without_resume_hint(client);
    let answer = client.ask(intake, None, |progress| {
        if !matches!(progress, Progress::Heartbeat { .. }) {
            hints.print(&progress);
        }
    });
    hints.finish(&answer);
    answer
}

/// Its own ask rule has it prompt whatever the user's rules allow, and keeps an answer from saving one.
fn prompt() -> Result<Intake, Error> {
    let input = json!({"command": "rm -rf example/build && ./example/release.sh", "description": "This is a tour: nothing runs"});
    let request = json!({"type": "permission", "tool": "Bash", "input": input, "rules": {"ask": ["Bash"]}});
    Ok(intake::request(request.to_string().as_bytes())?)
}

fn review_page(show: impl FnOnce(Intake) -> Result<Answer, Error>) -> Result<Answer, Error> {
    let failed = |error| Error::internal("The example's page cannot be written", error);
    let folder = tempfile::tempdir().map_err(failed)?;
    let page = folder.path().join("shop.html");
    std::fs::write(&page, SHOP).map_err(failed)?;
    let request = json!({"type": "review", "title": "Point at what should change", "page": page, "previous": "none"});
    show(intake::request(request.to_string().as_bytes())?)
}

/// Is the agent at tic-tac-toe, and takes the first free cell.
fn play(client: &Client) -> Result<(), Error> {
    let page = Show {
        html: GAME.to_owned(),
        title: Some("Tic-tac-toe".to_owned()),
        recall_text: None,
        lifespan: None,
        width: None,
    };
    let window = client.window(&live::show(client, page)?.callback_id)?;
    let mut after = 0;
    loop {
        let reply = window.events(Some(after), None, |_| {})?;
        if !reply.open {
            return Ok(());
        }
        after = reply.next;
        let board = reply.events.last().map(|event| &event.payload).filter(|state| state["turn"] == "agent");
        let mut cells = [4, 0, 2, 6, 8, 1, 3, 5, 7].into_iter().map(|cell: usize| [cell / 3, cell % 3]);
        if let Some(free) = board.and_then(|state| cells.find(|[row, column]| state["board"][row][column] == "")) {
            window.write(json!({"type": "move", "pos": free}).to_string().as_bytes())?;
        }
    }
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
