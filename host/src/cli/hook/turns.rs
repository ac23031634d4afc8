//! An agent's turn. While it lasts a window is ready, and when it ends its prompts go, and the person may be told.

use std::path::Path;
use std::time::Duration;

use shared::dialog::notification::Notification;
use shared::dialog::{Dialog, Permission, Request, Source};
use shared::intake::Intake;
use shared::reveal::one_line;
use shared::words::fill;

use crate::agents::hook::{TurnChange, TurnEvent};
use crate::agents::{Agent, Surroundings};
use crate::base::log::note;
use crate::base::project::project_name;
use crate::base::settings::Ui;
use crate::base::time::{self, Millis, SECOND};
use crate::base::wire::Worker;
use crate::client::{AroundAgent, Client};
use crate::store::hook_calls::{CallState, Turn};

/// After a longer turn the person has most likely gone to something else.
const LONG_TURN: Millis = 30 * SECOND;
/// How often the host is told that a turn goes on. A call in between costs it nothing.
const RENEWAL: Duration = Duration::from_secs(60);
const SUMMARY_CHARACTERS: usize = 200;

pub(super) fn follow(agent: Agent, TurnEvent { session, cwd, change }: TurnEvent, client: Client) {
    let client = client.in_session(Some(session.clone()));
    let turn = Turn::of_session(&client.home, &session);
    if matches!(change, TurnChange::Began) {
        turn.begin();
        return at_work(agent, session, &client);
    }
    let states = turn.end();
    let is_long = |state: &CallState| matches!(state, CallState::Began(at) if time::now() > at + LONG_TURN);
    if let TurnChange::Finished(last_words) = change
        && client.settings.notify_done
        && states.iter().any(is_long)
    {
        notify_done(agent, cwd.as_deref(), last_words.as_deref(), &client);
    }
    wind_up(states, &client);
    client.rests(session);
}

/// For each call.
pub(super) fn go_on(agent: Agent, client: &Client) {
    let is_due = |session: &String| Turn::of_session(&client.home, session).renew_after(RENEWAL);
    if let Some(session) = client.session.clone().filter(is_due) {
        at_work(agent, session, client);
    }
}

/// Gives what the model has yet to be told of the call.
pub(super) fn end_call(agent: Agent, call: &Permission, client: &Client) -> Option<String> {
    wind_up(Turn::of_call(&client.home, call)?.end_call(call, &agent.profile().call_keys(call)), client)
}

fn at_work(agent: Agent, name: String, client: &Client) {
    client.at_work(Worker { name, process: AroundAgent::new(agent).agent_process().map(|process| process.id) });
}

/// Withdraws the prompts of calls that are over, and gives what the model has yet to be told of them.
fn wind_up(calls: Vec<CallState>, client: &Client) -> Option<String> {
    let mut notes = Vec::new();
    for call in calls {
        match call {
            CallState::Prompting(dialog) => _ = client.cancel(dialog.as_str()),
            CallState::Untold(note) => notes.push(note),
            CallState::Allowed | CallState::HandedBack | CallState::Began(_) => {}
        }
    }
    (!notes.is_empty()).then(|| notes.join("\n"))
}

fn notify_done(agent: Agent, cwd: Option<&str>, last_words: Option<&str>, client: &Client) {
    let caller_env = client.caller_env();
    if !caller_env.offers_windows() && caller_env.ui != Ui::Browser && !client.has_inbox() {
        return;
    }
    let project = cwd.and_then(|cwd| project_name(Path::new(cwd)));
    let name = [agent.name()].into_iter().chain(project.as_deref()).collect::<Vec<_>>().join(" · ");
    let request = Request {
        title: Some(fill(caller_env.language_for(None).words().turn_done, name)),
        message: last_words.map(|words| one_line(words, SUMMARY_CHARACTERS)),
        source: Some(Source { agent: Some(agent.name().to_owned()), project }),
        ..Request::new(Dialog::Notification(Notification::default()))
    };
    if let Err(error) = client.ask(Intake { request, warnings: Vec::new() }, Some(0), |_| {}) {
        note(error);
    }
}
