//! Dialogs in a terminal: `inbox`, and a command that asks in place. It is a page like any other to the host, and
//! `shared::answering` decides what each key does.

mod buttons;
mod controls;
mod dialog;
mod documents;
mod editing;
mod fields;
mod frame;
mod input;
mod list;
mod session;
mod stops;
mod text;
mod tty;
mod widgets;

use std::fs::File;
use std::io::IsTerminal;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use shared::id::DialogId;

use self::session::{Message, Session};
pub use self::tty::restore;
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::platform;
use crate::base::settings::Ui;
use crate::client::Client;

/// Set for the command of a `run` that is at the person's terminal. That command's stderr is a pipe, and it is given
/// the terminal as soon as it uses it.
const JOB_VARIABLE: &str = "AGENT_INTERACT_JOB_TERMINAL";

pub fn lend_to(command: &mut Command) {
    if is_stderr_seen() && is_in_front() {
        command.env(JOB_VARIABLE, "1");
    }
}

fn is_lent() -> bool {
    std::env::var_os(JOB_VARIABLE).is_some() && File::open(platform::TERMINAL).is_ok()
}

fn is_stderr_seen() -> bool {
    std::io::stderr().is_terminal() || is_lent()
}

fn is_in_front() -> bool {
    platform::is_in_foreground() || is_lent()
}

/// The `inbox` command. It returns when the person quits.
pub fn inbox(client: &Client) -> Result<(), Error> {
    let refuse = |advice| Err(Error::invalid("The inbox needs the person's own terminal", advice));
    if client.agent.is_some() {
        return refuse("an agent cannot answer for them; ask them to run `agent-interact inbox`");
    }
    if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        return refuse("run it with no pipe, and over SSH with `ssh -t`; `agent-interact list` prints what waits");
    }
    Session::run(client, None, mpsc::channel())
}

/// `client`, set to ask in place if that is where the person is. A command that `has_read_stdin` takes its keys from
/// the terminal all the same.
pub fn chosen_for(client: &Client, has_read_stdin: bool) -> Client {
    let mut client = client.clone();
    let is_at_hand = (has_read_stdin || std::io::stdin().is_terminal()) && is_stderr_seen();
    if client.settings.ui == Ui::Auto && is_at_hand && is_the_persons(&client) && !client.caller_env().offers_windows()
    {
        client.settings.ui = Ui::Terminal;
    }
    client
}

/// An agent may give its commands a terminal, and then types in it itself.
fn is_the_persons(client: &Client) -> bool {
    client.agent.is_none() && is_in_front()
}

/// One dialog, under the command that waits for it. Dropping this gives the terminal back, once a notice of the
/// dialog's end has gone: until then, keys that were meant for the dialog must not reach the shell.
pub struct InPlace {
    messages: Sender<Message>,
    session: Option<JoinHandle<()>>,
}

impl InPlace {
    pub fn is_wanted(client: &Client) -> bool {
        client.settings.ui == Ui::Terminal && is_the_persons(client)
    }

    /// `link` still leads to the dialog, also if the terminal fails.
    pub fn show(client: &Client, id: &DialogId, link: &str) -> Self {
        // What `run` passes on would come late, into the dialog.
        if is_lent() {
            tty::print_line(link)
        } else {
            note(link)
        }
        let (client, id, channel) = (client.clone(), id.clone(), mpsc::channel());
        let messages = channel.0.clone();
        let session = std::thread::spawn(move || Session::run(&client, Some(id), channel).unwrap_or_else(note));
        Self { messages, session: Some(session) }
    }

    /// The command stops waiting, and the dialog stays open.
    pub fn leave(&self) {
        let _ = self.messages.send(Message::Leave);
    }
}

impl Drop for InPlace {
    fn drop(&mut self) {
        let _ = self.session.take().map(JoinHandle::join);
    }
}
