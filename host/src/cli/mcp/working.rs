//! Tells the host that the agent is at work, so that its next dialog finds a window ready.
//!
//! MCP has no word for a turn. So it counts as at work for some minutes from its start and from each call, unless it
//! has our hook, which knows better.

use crate::base::wire::Worker;
use crate::client::Client;

fn name() -> String {
    format!("MCP server {}", std::process::id())
}

/// It returns at once.
pub(super) fn begin(client: Client) {
    std::thread::spawn(move || {
        if !client.is_hooked() {
            client.at_work(Worker { name: name(), process: Some(std::process::id()) });
        }
    });
}

pub(super) fn end(client: &Client) {
    client.rests(name());
}
