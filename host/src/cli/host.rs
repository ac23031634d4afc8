//! The commands about the host itself.

use std::io::Write;
use std::process::ExitCode;

use serde_json::{Value, json};

use super::{Output, print};
use crate::broker::Ask;
use crate::client::Client;
use crate::desk::Session;
use crate::failure::Failure;
use crate::log::note;
use crate::pairing::{Invitation, Pairing};
use crate::present::browser;
use crate::serve::Host;
use crate::settings::Linger;
use crate::wire::{self, Control, Launch};
use crate::{http, platform};

pub fn status(client: &Client) -> Result<Value, Failure> {
    Ok(client.find()?.map_or_else(|| json!({"status": "stopped"}), |link| link.status))
}

pub fn start(client: &Client, linger: Option<Linger>) -> Result<Value, Failure> {
    let start = Control::Start { linger, desk: client.desk() };
    client.with_host(|link| client.control(link, &start).map(|_| link.status.clone()))
}

pub fn foreground(client: Client, linger: Option<Linger>, output: Output) -> Result<ExitCode, Failure> {
    // A command that looks for the host holds the lock for an instant, so only a host that answers counts.
    let host = loop {
        if let Some(host) = Host::claim(client.home.clone(), client.settings.clone())? {
            break host;
        }
        if client.find()?.is_some() {
            return Err(Failure::new(409, "A host is already running", "run `agent-interact stop` first"));
        }
    };
    output.result(http::status_of(&client.home, host.address(), client.journal().open().len(), 0));
    Ok(serve(host, Some(Ask::Start { linger })))
}

pub fn spawned(client: Result<Client, Failure>) -> ExitCode {
    let (report, host) = match client.and_then(|client| Host::claim(client.home, client.settings)) {
        Ok(Some(host)) => (Launch::Listening, Some(host)),
        Ok(None) => (Launch::Lost, None),
        Err(failure) => (Launch::Failed(failure.refusal), None),
    };
    print(&json!(report));
    host.map_or(ExitCode::FAILURE, |host| serve(host, None))
}

fn serve(host: Host, first: Option<Ask>) -> ExitCode {
    host.serve(first).map_or_else(
        |error| {
            note(format_args!("the host failed: {error}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The code goes to the browser through a private file, and to the terminal. An agent reads neither by the way.
pub fn open(client: &Client) -> Result<Value, Failure> {
    let port = client.with_host(|link| client.control(link, &Control::ExpectInbox).map(|_| link.port))?;
    let url = format!("{}/", wire::origin(port));
    let invited = Pairing::new(&client.home).invite(&url);
    let Invitation { code, link, file } =
        invited.map_err(|error| Failure::local("The pairing code cannot be saved", error))?;
    let session = Session::current();
    let opened = browser::open(&platform::path_for_browser(&file, &session), &session);
    let terminal = std::fs::OpenOptions::new().write(true).open(platform::TERMINAL);
    let told = terminal.and_then(|mut terminal| {
        writeln!(terminal, "To pair a browser, open {link}\nor enter the code {code} at {url} within 10 minutes.")
    });
    if told.is_err() {
        note(format_args!("to pair a browser, open {} in it, or enter the code in that file at {url}", file.display()));
    }
    note_tunnel(port);
    Ok(json!({"url": url, "opened": opened, "pairingFile": file.to_string_lossy()}))
}

/// Under SSH, says how to bring the host's port to the person's own machine.
pub fn note_tunnel(port: u16) {
    let connection = std::env::var("SSH_CONNECTION").unwrap_or_default();
    if let [_, _, server, ssh_port] = connection.split_whitespace().collect::<Vec<_>>()[..] {
        let user = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let user = user.map(|user| format!("{user}@")).unwrap_or_default();
        let option = if ssh_port == "22" { String::new() } else { format!("-p {ssh_port} ") };
        note(format_args!("first run this on your own machine: ssh -L {port}:127.0.0.1:{port} {option}{user}{server}"));
    }
}
