//! One part of us, the MCP server or the hook, in one agent's settings.

use std::path::PathBuf;

use super::hook_line;
use super::plan::Plan;
use crate::agents::Agent;
use crate::agents::settings::{Entry, Keys, Part, Scope};

#[derive(Clone)]
pub struct Registration {
    pub(super) agent: Agent,
    pub part: Part,
    pub(super) file: PathBuf,
    scope: Scope,
}

impl Registration {
    pub fn new(agent: Agent, part: Part, scope: &Scope) -> Self {
        Self { agent, part, file: agent.profile().settings_file(part, scope), scope: scope.clone() }
    }

    /// Each part that the agent has in this scope.
    pub fn all(agent: Agent, scope: &Scope) -> Vec<Self> {
        agent.profile().parts(scope).iter().map(|part| Self::new(agent, *part, scope)).collect()
    }

    /// Takes away the folders that only its file was in. An agent's would pass for that agent being installed.
    pub(super) fn remove_empty_folders(&self, plan: &mut Plan) {
        let agents_folder = self.agent.profile().folder().path(&self.scope);
        for folder in self.file.ancestors().skip(1).take_while(|folder| folder.starts_with(&agents_folder)) {
            // A folder that the person has named in a variable is theirs.
            if folder != agents_folder
                || self.scope.project.is_some()
                || folder == self.agent.profile().folder().usual_path(&self.scope.home)
            {
                plan.remove_folder_if_empty(folder);
            }
        }
        // Such as `.github`, above `.github/hooks`.
        if let Some(above) =
            agents_folder.parent().filter(|above| above.ends_with(".config") || above.ends_with(".github"))
        {
            plan.remove_folder_if_empty(above);
        }
    }

    /// The keys of our server's table. None for a hook.
    pub(super) fn server_keys(&self) -> Option<Keys> {
        match self.part {
            Part::McpServer => Some(self.agent.profile().server_keys()),
            Part::Hook | Part::OwnFile => None,
        }
    }

    /// What the file must hold for the agent to start `program`.
    pub(super) fn entries(&self, program: &str) -> Vec<Entry> {
        match self.part {
            Part::McpServer => self.agent.profile().server_entries(program),
            Part::Hook => self.agent.profile().hook_entries(&hook_line::command(program, self.agent), &self.scope),
            Part::OwnFile => Vec::new(),
        }
    }

    pub(super) fn note(&self) -> Option<&'static str> {
        self.agent.profile().install_note(self.part)
    }
}
