//! The commands about live windows.

use std::process::ExitCode;
use std::time::Instant;

use clap::Subcommand;
use serde_json::{Value, json};
use shared::Real;
use shared::dialog::live::Show;
use shared::intake::{self, Intake};
use ureq::http::Method;

use super::{Output, host, input, print_text};
use crate::client::Client;
use crate::failure::Failure;
use crate::log::note;
use crate::time::{self, Millis, SECOND};
use crate::{live, wire};

/// A long wait is made of short ones, each of which finds the host afresh and ends in a heartbeat.
const SLICE: Millis = 10 * SECOND;

const HELP: &str = r#"Example:
  id=$(agent-interact window show path:skill://nimble-window/tictactoe.html --title "Tic-tac-toe" | jq -r .callback_id)
  agent-interact window wait "$id"
  agent-interact window write "$id" '{"type":"move","pos":[1,1]}' --wait 50

The built-in pages are tictactoe.html, gomoku.html and wordle.html. In a page of your own, use
nimble.sendMessage(wake, payload) and nimble.setMessageHandler(fn)."#;

#[derive(Subcommand)]
#[command(after_help = HELP)]
pub enum Window {
    /// Show HTML in a small topmost window, and print its callback_id at once
    Show {
        /// A literal, @file, - for stdin, path:FILE, or path:skill://nimble-window/NAME.html
        html: String,
        #[arg(long)]
        title: Option<String>,
        /// Comes back with every wait, as a reminder of what the window is for
        #[arg(long, value_name = "TEXT")]
        recall_text: Option<String>,
        /// Close it after this long
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds, default_value = "1800")]
        lifespan: Millis,
    },
    /// Send a message to the page, or a reserved command to its window
    Write {
        id: String,
        /// JSON or plain text: a literal, @file, or - for stdin
        #[arg(allow_hyphen_values = true)]
        message: String,
        /// Then wait this long, and print what `window wait` would
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
        wait: Option<Millis>,
    },
    /// Print the page's waking messages that have not been printed yet
    Wait {
        id: String,
        /// Those after this number instead
        #[arg(long, value_name = "SEQ")]
        after: Option<u64>,
        /// Print no events if there are none by then
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
        wait: Option<Millis>,
    },
    /// Print the whole console, as plain text
    Read { id: String },
    /// Print the summary, as plain text, after replacing its body with TEXT if that is given
    Summary {
        id: String,
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
    },
    /// Print the HTML, as plain text
    Code { id: String },
    /// Close a window; this wakes nobody
    Close { id: String },
    /// List the open windows
    List,
}

pub fn run(command: Window, client: &Client, output: Output) -> Result<ExitCode, Failure> {
    let path =
        |id: &str, rest: &str| live::parse_id(id).map(|id| format!("/api/window/{}{rest}", live::callback_id(&id)));
    let text = |method: Method, path: String, body: &[u8]| {
        let text = client.with_host(|link| client.text(link, method.clone(), &path, body))?;
        Ok(if output.envelope { output.result(text.into()) } else { print_text(&text) })
    };
    let result = match command {
        Window::Show { html, title, recall_text, lifespan } => {
            if lifespan == 0 {
                return Err(Failure::new(400, "Invalid usage", "--lifespan must be more than 0 seconds"));
            }
            show(
                client,
                Show { html: page(&html)?, title, recall_text, lifespan: Some(Real(lifespan as f64 / 1000.0)) },
            )?
        }
        Window::Write { id, message, wait } => {
            let (message, route) = (input::read_any(&message)?, path(&id, "/write")?);
            let written = client.call_once(Method::POST, &route, &message)?;
            match wait {
                Some(_) => return events(client, &path(&id, "")?, None, wait, output),
                None => written,
            }
        }
        Window::Wait { id, after, wait } => return events(client, &path(&id, "")?, after, wait, output),
        Window::Read { id } => return text(Method::GET, path(&id, "/read")?, &[]),
        Window::Summary { id, text: None } => return text(Method::GET, path(&id, "/summary")?, &[]),
        Window::Summary { id, text: Some(body) } => {
            return text(Method::PUT, path(&id, "/summary")?, &input::read_any(&body)?);
        }
        Window::Code { id } => return text(Method::GET, path(&id, "/code")?, &[]),
        Window::Close { id } => client.call_once(Method::DELETE, &path(&id, "")?, &[])?,
        Window::List => {
            let from_host = client.find()?.and_then(|link| client.call(&link, Method::GET, "/api/windows", &[]).ok());
            let stored = || {
                client
                    .journal()
                    .open()
                    .iter()
                    .filter(|record| record.request.live().is_some())
                    .map(live::listing)
                    .collect()
            };
            from_host.unwrap_or_else(stored)
        }
    };
    Ok(output.result(result))
}

/// The HTML that an argument stands for. A built-in page keeps its name.
fn page(argument: &str) -> Result<String, Failure> {
    let bytes = match argument.strip_prefix("path:") {
        Some(uri) if uri.starts_with("skill://") => return Ok(argument.to_owned()),
        Some(file) => input::read_any(&format!("@{}", file.strip_prefix("file://").unwrap_or(file)))?,
        None if argument.ends_with(".html") && !argument.starts_with('@') && !argument.contains('<') => {
            return Err(Failure::new(
                400,
                "This is no HTML",
                format!("it looks like a file's name; pass it as @{argument}"),
            ));
        }
        None => input::read_any(argument)?,
    };
    Ok(intake::text(&bytes)?)
}

fn show(client: &Client, show: Show) -> Result<Value, Failure> {
    let pending = client.dialog(Intake { request: live::request(show)?, warnings: Vec::new() }, Some(0), |_| {})?;
    if let Some((link, address)) = pending.url.as_ref().zip(client.home.address()) {
        note(format_args!("open it in a browser: {link}"));
        host::note_tunnel(address.port);
    }
    Ok(wire::shown(&pending))
}

fn events(
    client: &Client,
    window: &str,
    after: Option<u64>,
    patience: Option<Millis>,
    output: Output,
) -> Result<ExitCode, Failure> {
    let started = Instant::now();
    let left = || patience.map(|patience| patience.saturating_sub(started.elapsed().as_millis() as Millis));
    let after = after.map(|seq| format!("&after={seq}")).unwrap_or_default();
    let reply = loop {
        let slice = || left().map_or(SLICE, |left| left.min(SLICE)) as f64 / 1000.0;
        let reply = client.with_host(|link| {
            client.call(link, Method::GET, &format!("{window}/wait?peek=1&wait={}{after}", slice()), &[])
        })?;
        if reply["events"] != json!([]) || reply["open"] == false || left() == Some(0) {
            break reply;
        }
        note(format_args!("still waiting, after {} s", started.elapsed().as_secs()));
    };
    let moved = (reply["events"] != json!([])).then(|| format!("{window}/cursor?next={}{after}", reply["next"]));
    let code = output.result(reply);
    // Only now: events that were never printed must come again.
    if let Some(Err(failure)) =
        moved.filter(|_| code == ExitCode::SUCCESS).map(|moved| client.call_once(Method::POST, &moved, &[]))
    {
        note(format_args!("these events will be printed again: {failure}"));
    }
    Ok(code)
}
