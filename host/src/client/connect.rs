//! The client itself: it finds the host, starts one if need be, and tries again when a host goes away.

use std::time::{Duration, Instant};

use shared::answer::Gate;

use super::call_error::CallError;
use super::http::{self, Connection};
use super::launch;
use super::surroundings::AroundAgent;
use crate::agents::Agent;
use crate::base::caller_env::CallerEnv;
use crate::base::error::{Error, ErrorKind};
use crate::base::home::Home;
use crate::base::settings::Settings;
use crate::base::wire::{self, Control};
use crate::permissions::Permissions;
use crate::store::journal::Journal;

/// How long to go on trying for a host that is starting, exiting or being killed.
const RETRY_FOR: Duration = Duration::from_secs(20);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Client {
    pub home: Home,
    pub settings: Settings,
    /// It works for the MCP server, so its hints name tools and not commands, and it must not read stdin.
    pub over_mcp: bool,
    /// Each of its reviews is.
    pub is_brief: bool,
    /// Of the shorthand that it works for.
    pub gate: Option<Gate>,
    /// The agent that runs us.
    pub agent: Option<Agent>,
    /// That agent's conversation, if it has told us.
    pub session: Option<String>,
    http: ureq::Agent,
}

impl Client {
    pub fn new(home: Home, settings: Settings) -> Self {
        let agent = Agent::running();
        let session = agent.and_then(|agent| std::env::var(agent.profile().session_variable()?).ok());
        Self { home, settings, over_mcp: false, is_brief: false, gate: None, agent, session, http: http::new_agent() }
    }

    /// For a hook or the MCP server, which know their agent better than by its variables.
    pub fn run_by(self, agent: Option<Agent>) -> Self {
        Self { agent: agent.or(self.agent), ..self }
    }

    pub fn with_brief_reviews(self, is_brief: bool) -> Self {
        Self { is_brief, ..self }
    }

    pub fn in_session(self, session: Option<String>) -> Self {
        Self { session, ..self }
    }

    pub fn caller_env(&self) -> CallerEnv {
        let mut caller_env = CallerEnv::current(&self.home, &self.settings);
        if let Some(session) = self.agent.and_then(|agent| AroundAgent::new(agent).hidden_session()) {
            caller_env.session = session;
        }
        caller_env
    }

    /// Whether the agent has our hook, for the user or in the project that it was started in.
    pub fn is_hooked(&self) -> bool {
        let here = std::env::current_dir().unwrap_or_default();
        self.agent.is_some_and(|agent| AroundAgent::new(agent).has_hook(&here))
    }

    pub fn journal(&self) -> Journal {
        Journal::new(&self.home, self.settings.history)
    }

    pub fn permissions(&self) -> Permissions {
        Permissions::new(&self.home)
    }

    /// The running host, if there is one. This starts none.
    pub fn find(&self) -> Result<Option<Connection>, Error> {
        self.retry(|| self.find_once())
    }

    pub(super) fn find_once(&self) -> Result<Option<Connection>, CallError> {
        if !self.home.host_is_alive() {
            return Ok(None);
        }
        if let Some(address) = self.home.address()
            && let Some(token) = self.home.token()
            && let Some(connection) = Connection::open(&self.http, &address, token)?
        {
            return Ok(Some(connection));
        }
        Err(CallError::retry("the host holds its lock, and does not answer"))
    }

    /// Makes a call, starting a host if need be, and makes it again if the host goes away meanwhile.
    pub(super) fn with_host<T>(&self, mut call: impl FnMut(&Connection) -> Result<T, CallError>) -> Result<T, Error> {
        self.retry(|| {
            let connection = self.find_or_start()?;
            match call(&connection) {
                Err(CallError::Final(error)) if error.kind == ErrorKind::Invalid && !connection.is_of_our_version() => {
                    Err(other_version(&connection).into())
                }
                result => result,
            }
        })
    }

    fn find_or_start(&self) -> Result<Connection, CallError> {
        let Some(connection) = self.find_once()? else {
            launch::spawn(&self.home, &self.settings)?;
            return self.find_once()?.ok_or_else(|| CallError::retry("the host exited as it started"));
        };
        // A host of another version makes way, unless it has dialogs open.
        if !connection.is_of_our_version() && connection.control(&Control::Stop { only_if_idle: true })? {
            return Err(CallError::retry("a host of another version is exiting"));
        }
        Ok(connection)
    }

    pub(super) fn retry<T>(&self, mut attempt: impl FnMut() -> Result<T, CallError>) -> Result<T, Error> {
        let started = Instant::now();
        let mut pause = FIRST_PAUSE;
        loop {
            let result = attempt().map_err(|error| match error {
                CallError::Retry(_) => launch::check_sandbox(&self.home).err().unwrap_or(error),
                CallError::Final(_) => error,
            });
            match result {
                Ok(value) => return Ok(value),
                Err(CallError::Final(error)) => return Err(error),
                Err(CallError::Retry(cause)) if started.elapsed() > RETRY_FOR => return Err(self.unreachable(&cause)),
                Err(CallError::Retry(_)) => std::thread::sleep(pause),
            }
            pause = (pause * 3 / 2).min(LONGEST_PAUSE);
        }
    }

    pub(super) fn unreachable(&self, cause: &str) -> Error {
        let remedy = match self.home.address() {
            Some(address) if self.home.host_is_alive() => {
                format!("if this is no sandbox, end process {}, and its dialogs return; ", address.pid)
            }
            Some(_) | None => String::new(),
        };
        let advice = format!("{cause}; {remedy}see {}", self.home.log_file().display());
        Error::internal("The host cannot be reached", advice)
    }
}

/// What such a host says of a call that it cannot read is no help to the caller.
pub(super) fn other_version(connection: &Connection) -> Error {
    let advice = format!(
        "it is {}, and this command is {}; answer its dialogs and close its live windows, or run `agent-interact stop`",
        connection.status.version,
        wire::VERSION
    );
    Error::new(ErrorKind::Conflict, "A host of another version is running", advice)
}
