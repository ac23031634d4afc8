//! What the host needs: loopback, a port, a state folder that it can write, and rules that it can read.

use std::net::{Ipv4Addr, TcpListener};

use super::diagnosis::Diagnosis;
use crate::agents::Agent;
use crate::client::{self, Client};
use crate::server::Topic;
use crate::store::rules::RuleStore;

const SANDBOX_FIX: &str = "run outside the sandbox, or use the MCP server, which agents start outside it \
                           (`agent-interact install --agent NAME`)";

pub(super) fn sandbox() -> Diagnosis {
    if let Err(error) = client::check_loopback() {
        return Diagnosis::fail("sandbox", format!("127.0.0.1 cannot be reached: {error}"), SANDBOX_FIX);
    }
    for agent in Agent::all() {
        if agent.profile().offline_sandbox_variable().and_then(std::env::var_os).is_some() {
            let detail = format!("this is {}'s sandbox, with its network off", agent.name());
            return Diagnosis::warn("sandbox", detail, SANDBOX_FIX);
        }
    }
    Diagnosis::ok("sandbox", "127.0.0.1 can be reached")
}

pub(super) fn port(client: &Client) -> Diagnosis {
    let port = client.settings.port;
    match client.find() {
        Ok(Some(connection)) => Diagnosis::ok("port", format!("the host listens on {}", connection.port)),
        Ok(None) if port == 0 => Diagnosis::ok("port", "any free one"),
        Ok(None) => match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Ok(_) => Diagnosis::ok("port", format!("{port} is free")),
            Err(error) => Diagnosis::warn(
                "port",
                format!("{port}: {error}; the host will take another, which only callers over HTTP notice"),
                format!("set another `port` in {}", client.home.settings_file().display()),
            ),
        },
        Err(error) => Diagnosis::of_error("port", error),
    }
}

/// None unless the user has named a topic.
pub(super) fn push(client: &Client) -> Option<Diagnosis> {
    Some(match (Topic::of(&client.settings)?.check(), &client.settings.public_url) {
        (Err(error), _) => Diagnosis::fail("ntfy", error.to_string(), "check `ntfy_url` and `ntfy_token`"),
        (Ok(()), None) => Diagnosis::warn("ntfy", "a phone cannot open the link in a push", "set `public_url`"),
        (Ok(()), Some(_)) => Diagnosis::ok("ntfy", "the server takes the topic"),
    })
}

pub(super) fn settings(client: &Client) -> Diagnosis {
    let state = &client.home.state;
    if let Err(error) = client.home.try_writing() {
        let fix = "make it writable, or set AGENT_INTERACT_HOME";
        return Diagnosis::fail("settings", format!("{}: {error}", state.display()), fix);
    }
    match RuleStore::new(&client.home).load().broken {
        Some(cause) => Diagnosis::fail("settings", cause, "mend the rules file; it grants nothing until then"),
        None => Diagnosis::ok("settings", format!("valid, with state in {}", state.display())),
    }
}
