//! The commands about live windows.

use std::process::ExitCode;

use clap::Subcommand;
use shared::live::{Show, WIDTHS};
use shared::real::Real;

use super::hints::print_tunnel_hint;
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::replies::ShownWindow;
use crate::base::time::{self, Millis};
use crate::cli::input;
use crate::cli::output::Output;
use crate::client::{Client, WindowHandle, WindowText};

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
        /// The window's title
        #[arg(long)]
        title: Option<String>,
        /// Comes back with every wait, as a reminder of what the window is for
        #[arg(long, value_name = "TEXT")]
        recall_text: Option<String>,
        /// Close it after this long
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds, default_value = "1800")]
        lifespan: Millis,
        /// In pixels; by default 360, or as wide as the page needs
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(*WIDTHS.start())..=i64::from(*WIDTHS.end())))]
        width: Option<u32>,
    },
    /// Start the page again, from its file if it has one
    Reload { id: String },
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

pub fn run(command: Window, client: &Client, output: Output) -> Result<ExitCode, Error> {
    Ok(match command {
        Window::Show { html, title, recall_text, lifespan, width } => {
            if lifespan == 0 {
                return Err(Error::invalid("Invalid usage", "--lifespan must be more than 0 seconds"));
            }
            let lifespan = Some(Real::seconds_of_ms(lifespan));
            output.json(&show(client, Show { html, title, recall_text, lifespan, width })?)
        }
        Window::Reload { id } => output.json(&client.window(&id)?.reload()?),
        Window::Write { id, message, wait } => {
            let window = client.window(&id)?;
            let written = window.write(&input::read_any(&message, client)?)?;
            if wait.is_some() { print_events(&window, None, wait, output)? } else { output.json(&written) }
        }
        Window::Wait { id, after, wait } => print_events(&client.window(&id)?, after, wait, output)?,
        Window::Read { id } => output.text(&client.window(&id)?.text(WindowText::Console)?),
        Window::Summary { id, text: None } => output.text(&client.window(&id)?.text(WindowText::Summary)?),
        Window::Summary { id, text: Some(body) } => {
            output.text(&client.window(&id)?.replace_summary(&input::read_any(&body, client)?)?)
        }
        Window::Code { id } => output.text(&client.window(&id)?.text(WindowText::Code)?),
        Window::Close { id } => output.json(&client.window(&id)?.close()?),
        Window::List => output.json(&client.windows()?),
    })
}

pub(super) fn show(client: &Client, show: Show) -> Result<ShownWindow, Error> {
    let (html, file) = input::page(&show.html, client)?;
    let shown = client.show_window(Show { html, ..show }, file, Vec::new())?;
    if let Some(url) = &shown.url {
        note(format_args!("open it in a browser: {url}"));
        print_tunnel_hint(client);
    }
    Ok(shown)
}

fn print_events(
    window: &WindowHandle<'_>,
    after: Option<u64>,
    timeout: Option<Millis>,
    output: Output,
) -> Result<ExitCode, Error> {
    let events =
        window.events(after, timeout, |waited| note(format_args!("still waiting, after {} s", waited.as_secs())))?;
    let printed = output.json(&events);
    // Events that were never printed must come again, so they are marked only now.
    if printed == ExitCode::SUCCESS {
        window.mark_read(after, &events);
    }
    Ok(printed)
}
