//! The commands that are the host, and `open`, which pairs a browser with it.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::process::ExitCode;

use crossterm::style::{Color, Stylize};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use serde::Serialize;

use super::hints::print_tunnel_hint;
use crate::base::caller_env::Session;
use crate::base::error::{Error, ErrorKind};
use crate::base::log::note;
use crate::base::replies::HostStatus;
use crate::base::settings::Linger;
use crate::base::wire::{self, Launch};
use crate::base::{browser, platform};
use crate::cli::output::Output;
use crate::client::Client;
use crate::server::{Host, Start};
use crate::store::pairing::{Invitation, Pairing};

/// `start --foreground`.
pub fn serve_in_foreground(client: &Client, linger: Option<Linger>, output: Output) -> Result<ExitCode, Error> {
    // A command that looks for the host holds the lock for an instant, so only a host that answers counts.
    let host = loop {
        if let Some(host) = Host::claim(client.home.clone(), client.settings.clone())? {
            break host;
        }
        if client.find()?.is_some() {
            let advice = "run `agent-interact stop` first";
            return Err(Error::new(ErrorKind::Conflict, "A host is already running", advice));
        }
    };
    output.json(&HostStatus::Running(host.status()));
    Ok(serve(host, Start::Foreground { linger }))
}

/// The hidden `host` command. The command that spawned it reads one `Launch` from its stdout.
pub fn serve_as_spawned(client: Result<Client, Error>) -> ExitCode {
    let output = Output::default();
    match client.and_then(|client| Host::claim(client.home, client.settings)) {
        Ok(Some(host)) => {
            output.json(&Launch::Listening);
            serve(host, Start::ByCommand)
        }
        Ok(None) => {
            output.json(&Launch::Lost);
            ExitCode::FAILURE
        }
        Err(error) => {
            output.json(&Launch::Failed(error));
            ExitCode::FAILURE
        }
    }
}

fn serve(host: Host, start: Start) -> ExitCode {
    match host.serve(start) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("the host failed: {error}"));
            ExitCode::FAILURE
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenedInbox {
    url: String,
    /// Whether a browser or a window was started.
    opened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pairing_file: Option<String>,
}

/// The pairing code goes to the browser through a private file, and to the terminal. It is never on stdout or stderr,
/// which an agent reads.
pub fn open(client: &Client, with_qr: bool) -> Result<OpenedInbox, Error> {
    let (session, local) = (Session::current(), wire::origin(client.expect_inbox()?.port));
    let public = client.settings.public_url.clone().filter(|_| with_qr || !session.has_display());
    if with_qr && public.is_none() {
        note("a phone cannot reach 127.0.0.1: set `public_url` to the https address of a proxy of yours");
    }
    let url = format!("{}/", public.as_ref().unwrap_or(&local));
    let invitation = Pairing::new(&client.home)
        .invite(&url)
        .map_err(|error| Error::internal("The pairing code cannot be saved", error))?;
    // A browser here would use the code up.
    let opened = !with_qr && browser::open_file(&invitation.file, &session);
    let pairing_file = invitation.file.to_string_lossy().into_owned();
    if write_to_terminal(&invitation, &url, with_qr).is_err() {
        note(format_args!("to pair a browser, open {pairing_file} in it, or enter the code in that file at {url}"));
    }
    print_tunnel_hint(client);
    Ok(OpenedInbox { url, opened, pairing_file: Some(pairing_file) })
}

pub fn open_window(client: &Client) -> Result<OpenedInbox, Error> {
    let url = format!("{}/", wire::origin(client.open_inbox_window()?.port));
    Ok(OpenedInbox { url, opened: true, pairing_file: None })
}

fn write_to_terminal(Invitation { code, link, .. }: &Invitation, url: &str, with_qr: bool) -> io::Result<()> {
    let mut terminal = OpenOptions::new().write(true).open(platform::TERMINAL)?;
    if with_qr {
        let qr = QrCode::with_error_correction_level(link, EcLevel::L)
            .map_err(|error| io::Error::other(error.to_string()))?;
        // Black on white whatever the terminal's own colours, since not every camera reads the reverse.
        for row in qr.render::<Dense1x2>().build().lines() {
            writeln!(terminal, "{}", row.with(Color::AnsiValue(16)).on(Color::AnsiValue(231)))?;
        }
    }
    writeln!(terminal, "To pair a browser, open {link}\nor enter the code {code} at {url} within 10 minutes.")
}
