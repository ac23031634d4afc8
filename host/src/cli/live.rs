//! The commands about live windows.

use std::process::ExitCode;

use clap::Subcommand;
use serde_json::Value;
use shared::Real;
use shared::dialog::live::Show;

use super::{Output, host, input};
use crate::client::{Client, LiveWindow};
use crate::failure::Failure;
use crate::log::note;
use crate::time::{self, Millis};
use crate::wire;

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
    let result = match command {
        Window::Show { html, title, recall_text, lifespan } => {
            if lifespan == 0 {
                return Err(Failure::new(400, "Invalid usage", "--lifespan must be more than 0 seconds"));
            }
            let lifespan = Some(Real(lifespan as f64 / 1000.0));
            show(client, Show { html: input::page(&html)?, title, recall_text, lifespan })?
        }
        Window::Write { id, message, wait } => {
            let window = client.window(&id)?;
            let written = window.write(&input::read_any(&message)?)?;
            match wait {
                Some(_) => return events(&window, None, wait, output),
                None => written,
            }
        }
        Window::Wait { id, after, wait } => return events(&client.window(&id)?, after, wait, output),
        Window::Read { id } => return Ok(output.text(client.window(&id)?.text("read")?)),
        Window::Summary { id, text: None } => return Ok(output.text(client.window(&id)?.text("summary")?)),
        Window::Summary { id, text: Some(body) } => {
            return Ok(output.text(client.window(&id)?.replace_summary(&input::read_any(&body)?)?));
        }
        Window::Code { id } => return Ok(output.text(client.window(&id)?.text("code")?)),
        Window::Close { id } => client.window(&id)?.close()?,
        Window::List => client.windows()?,
    };
    Ok(output.result(result))
}

fn show(client: &Client, show: Show) -> Result<Value, Failure> {
    let pending = client.show_window(show)?;
    if let Some((link, address)) = pending.url.as_ref().zip(client.home.address()) {
        note(format_args!("open it in a browser: {link}"));
        host::note_tunnel(address.port);
    }
    Ok(wire::shown(&pending))
}

fn events(
    window: &LiveWindow<'_>,
    after: Option<u64>,
    patience: Option<Millis>,
    output: Output,
) -> Result<ExitCode, Failure> {
    let reply =
        window.events(after, patience, |waited| note(format_args!("still waiting, after {} s", waited.as_secs())))?;
    let code = output.result(reply.clone());
    // Only now: events that were never printed must come again.
    if code == ExitCode::SUCCESS {
        window.mark_read(after, &reply);
    }
    Ok(code)
}
