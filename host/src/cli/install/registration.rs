//! One part of us, the MCP server or the hook, in one agent's settings.

use std::path::PathBuf;

use super::hook_line;
use crate::agents::Agent;
use crate::agents::settings::{Entry, Keys, Part, Scope};

#[derive(Clone)]
pub struct Registration {
    pub(super) agent: Agent,
    pub(super) part: Part,
    pub(super) file: PathBuf,
}

impl Registration {
    pub fn new(agent: Agent, part: Part, scope: &Scope) -> Self {
        Self { agent, part, file: agent.profile().settings_file(part, scope) }
    }

    /// The keys of our server's table. None for a hook.
    pub(super) fn server_keys(&self) -> Option<Keys> {
        match self.part {
            Part::McpServer => Some(self.agent.profile().server_keys()),
            Part::Hook => None,
        }
    }

    /// What the file must hold for the agent to start `program`.
    pub(super) fn entries(&self, program: &str) -> Vec<Entry> {
        match self.part {
            Part::McpServer => self.agent.profile().server_entries(program),
            Part::Hook => self.agent.profile().hook_entries(&hook_line::command(program, self.agent)),
        }
    }

    pub(super) fn note(&self) -> Option<&'static str> {
        self.agent.profile().install_note(self.part)
    }
}
