//! The real files and processes around the agent that runs us.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::agents::settings::{Part, Scope};
use crate::agents::{Agent, DisplaySource, Surroundings};
use crate::base::caller_env::Session;
use crate::base::processes::Process;
use crate::base::project::project_root;

/// Room for a transcript's first line, which holds the model's instructions.
const LINE_BYTES: u64 = 1 << 20;

pub struct AroundAgent {
    agent: Agent,
    scope: Scope,
    process: OnceCell<Option<Process>>,
}

impl AroundAgent {
    pub fn new(agent: Agent) -> Self {
        Self {
            agent,
            scope: Scope { home: etcetera::home_dir().unwrap_or_default(), project: None },
            process: OnceCell::new(),
        }
    }

    /// Whether it has our hook, for the user or where it was started.
    pub fn has_hook(&self, start: &Path) -> bool {
        let mut scopes = [start, project_root(start)].into_iter().flat_map(|folder| self.scope.and_of(folder));
        let line = format!("hook {}", self.agent.argument());
        scopes.any(|scope| self.text_of(&self.agent.profile().settings_file(Part::Hook, &scope)).contains(&line))
    }

    /// The desktop session that the person is in, if the agent has kept it from us.
    pub fn hidden_session(&self) -> Option<Session> {
        let process = match self.agent.profile().display_source() {
            DisplaySource::Ours => return None,
            DisplaySource::AgentIfEmptied if std::env::var_os("DISPLAY")?.is_empty() => self.agent_process()?.clone(),
            DisplaySource::AgentIfEmptied => return None,
            DisplaySource::TerminalOfDaemon(argument) => self.terminal_of_daemon(argument)?,
        };
        Some(Session::read(|name| process.variable(name).map(str::to_owned)))
    }

    /// The newest that is open in our project, or else the newest of all.
    fn terminal_of_daemon(&self, argument: &str) -> Option<Process> {
        self.agent_process().filter(|agent| agent.has_option(&[argument]))?;
        let mut terminals = Process::named(self.agent.profile().program());
        // Another user's environment cannot be read.
        terminals.retain(|process| !process.has_option(&[argument]) && !process.environment.is_empty());
        let here = std::env::current_dir().unwrap_or_default();
        let depth_if_here = |process: &Process| {
            process.folder.as_ref().filter(|folder| here.starts_with(folder)).map(|folder| folder.iter().count())
        };
        terminals.into_iter().max_by_key(depth_if_here)
    }
}

impl Surroundings for AroundAgent {
    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn agent_process(&self) -> Option<&Process> {
        self.process.get_or_init(|| Process::ancestor(self.agent.profile().program())).as_ref()
    }

    fn text_of(&self, file: &Path) -> String {
        shared::text::decode(&std::fs::read(file).unwrap_or_default()).unwrap_or_default().into_owned()
    }

    fn first_line_of(&self, file: &Path) -> String {
        let line = File::open(file).ok().and_then(|file| BufReader::new(file.take(LINE_BYTES)).lines().next()?.ok());
        line.unwrap_or_default()
    }
}
