//! What a command shows while it waits: the dialog itself, if it asks in place, or else hints on stderr. An agent that
//! kills the command still has those.

use shared::answer::Answer;

use crate::base::error::Error;
use crate::base::log::note;
use crate::base::wire::Pending;
use crate::cli::terminal::InPlace;
use crate::client::{Client, Progress, resume_command};

pub struct WaitHints<'client> {
    client: &'client Client,
    /// The caller has yet to be told how to resume.
    owes_resume_hint: bool,
    printed_url: Option<String>,
    in_place: Option<InPlace>,
}

impl<'client> WaitHints<'client> {
    /// For a caller that does not know the dialog's id, and may need it.
    pub fn with_resume_hint(client: &'client Client) -> Self {
        Self { client, owes_resume_hint: true, printed_url: None, in_place: None }
    }

    pub fn without_resume_hint(client: &'client Client) -> Self {
        Self { client, owes_resume_hint: false, printed_url: None, in_place: None }
    }

    pub fn print(&mut self, progress: &Progress<'_>) {
        match progress {
            // Anything more would be printed into the dialog.
            Progress::Open(_) | Progress::Heartbeat { .. } if self.in_place.is_some() => {}
            Progress::Open(pending @ Pending { url: Some(url), .. }) if InPlace::is_wanted(self.client) => {
                self.in_place = Some(InPlace::show(self.client, &pending.id, url));
            }
            Progress::TimedOut(pending) if self.in_place.is_some() => {
                self.leave();
                self.print_open(pending);
            }
            Progress::Open(pending) | Progress::TimedOut(pending) => self.print_open(pending),
            Progress::Heartbeat { id, waited } => {
                note(format_args!("still waiting for {id}, after {} s", waited.as_secs()));
            }
        }
    }

    /// The command is about to print its result.
    pub fn finish(mut self, result: &Result<Answer, Error>) {
        if !result.as_ref().is_ok_and(|answer| !answer.open) {
            self.leave();
        }
    }

    fn leave(&mut self) {
        if let Some(in_place) = self.in_place.take() {
            in_place.leave();
        }
    }

    fn print_open(&mut self, pending: &Pending) {
        if self.owes_resume_hint {
            self.owes_resume_hint = false;
            let command = resume_command(pending);
            note(format_args!("dialog {} is open; if this command ends first, resume with: {command}", pending.id));
        }
        if let Some(deferral) = pending.deferred {
            note(format_args!("dialog {} waits. {}", pending.id, deferral.reason()));
        }
        if let Some(url) = &pending.url
            && pending.url != self.printed_url
        {
            note(format_args!("answer it in a browser: {url}"));
            note("or in a terminal, with `agent-interact inbox`");
            print_tunnel_hint(self.client);
            self.printed_url = Some(url.clone());
        }
    }
}

/// Under SSH, says how to bring the host's port to the person's own machine.
pub fn print_tunnel_hint(client: &Client) {
    let ssh_connection = std::env::var("SSH_CONNECTION").unwrap_or_default();
    let words: Vec<&str> = ssh_connection.split_whitespace().collect();
    let [_client_address, _client_port, server, ssh_port] = words[..] else { return };
    let Some(address) = client.home.address().filter(|_| client.settings.public_url.is_none()) else { return };

    let port = address.port;
    let user = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    let user = user.map(|user| format!("{user}@")).unwrap_or_default();
    let option = if ssh_port == "22" { String::new() } else { format!("-p {ssh_port} ") };
    note(format_args!("first run this on your own machine: ssh -L {port}:127.0.0.1:{port} {option}{user}{server}"));
}
