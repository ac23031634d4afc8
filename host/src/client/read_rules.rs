//! What a caller names may come back to its model, so every path obeys the deny and ask rules for `Read`.
//!
//! An agent that has our hook uses us with no leave. So a path then also obeys that agent's own limits on reading.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use shared::dialog::Request;
use shared::dialog::permission::Decision;
use shared::real::Real;
use shared::rule::RuleLists;

use super::connect::Client;
use super::surroundings::AroundAgent;
use super::wait::fill_source;
use crate::agents::{Agent, Surroundings};
use crate::base::error::{Error, ErrorKind};
use crate::base::home::Home;
use crate::base::page_file::{PageFile, Reader};
use crate::base::project::project_root;
use crate::base::{platform, tokens};
use crate::permissions::{Judgement, Permissions};

/// An MCP client gives up on a call after a minute.
const PROMPT_SECONDS: f64 = 45.0;

/// Gives a client only when the person must be asked, so that a command that needs no settings reads none.
pub trait Connect {
    fn client(&self) -> Result<Client, Error>;

    fn agent(&self) -> Option<Agent> {
        Agent::running()
    }
}

impl Connect for Client {
    fn client(&self) -> Result<Client, Error> {
        Ok(self.clone())
    }

    fn agent(&self) -> Option<Agent> {
        self.agent
    }
}

/// A path that no rule denies, and that the person has allowed if a rule asks.
pub struct Readable(PathBuf);

/// The rules as they are for this caller, for any number of paths.
pub(super) struct ReadRules {
    permissions: Permissions,
    reader: Reader,
}

impl ReadRules {
    pub fn new(connect: &dyn Connect) -> Result<Self, Error> {
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        let agent = connect.agent().map(|agent| (agent, AroundAgent::new(agent)));
        let start = agent.as_ref().and_then(|(_, around)| around.agent_folder()).unwrap_or(&here).to_owned();
        let agents_limits = agent.as_ref().and_then(|(agent, around)| limits_of(*agent, &start, around));
        Ok(Self { permissions: Permissions::new(&Home::find()?), reader: Reader { here, start, agents_limits } })
    }

    fn restriction(&self, path: &Path) -> Option<(Judgement, Request)> {
        self.permissions.read_restriction(&self.reader, path)
    }

    /// With nobody asked.
    pub fn allows(&self, path: &Path) -> bool {
        self.restriction(path).is_none()
    }

    pub fn denies(&self, path: &Path) -> bool {
        self.restriction(path).is_some_and(|(judgement, _)| judgement.denies())
    }

    pub fn check(&self, path: &Path, connect: &dyn Connect) -> Result<Readable, Error> {
        let Some((judgement, mut request)) = self.restriction(path) else { return Ok(Readable(path.to_owned())) };
        request.timeout = Some(Real(PROMPT_SECONDS));
        fill_source(&mut request);
        let reason = judgement.verdict().reason();
        let answer = match judgement.conclude(&tokens::dialog_id(), &mut request) {
            Some(answer) => answer,
            None => connect.client()?.ask_bound(request, |_| {})?,
        };
        let why = match Decision::of(&answer) {
            Some(Decision::Allow { .. }) => return Ok(Readable(path.to_owned())),
            Some(Decision::Deny { message, .. }) => message.unwrap_or_else(|| "the person denied it".to_owned()),
            None => format!("{reason}, and the person did not answer; try again when they are there"),
        };
        Err(Error::new(ErrorKind::Forbidden, "The file may not be read", format!("{}: {why}", path.display())))
    }
}

impl Readable {
    pub fn check(path: &Path, connect: &dyn Connect) -> Result<Self, Error> {
        ReadRules::new(connect)?.check(path, connect)
    }

    /// `< FILE` names a file too.
    pub fn check_stdin(connect: &dyn Connect) -> Result<(), Error> {
        platform::stdin_file().map_or(Ok(()), |file| Self::check(&file, connect).map(drop))
    }

    /// The page in this file, for the host to serve with what is beside it. None for a pipe.
    pub fn as_page(&self, connect: &dyn Connect) -> Result<Option<PageFile>, Error> {
        let Some(path) = self.0.canonicalize().ok().filter(|path| path.is_file()) else { return Ok(None) };
        Ok(Some(PageFile { path, reader: ReadRules::new(connect)?.reader }))
    }

    pub fn open(&self) -> io::Result<File> {
        File::open(&self.0)
    }
}

/// None if the agent may read any file, or does not have our hook and so has been given leave for this call.
fn limits_of(agent: Agent, start: &Path, around: &AroundAgent) -> Option<RuleLists> {
    let (profile, folders, is_hooked) = (agent.profile(), [start, project_root(start)], around.has_hook(start));
    let [near, top] = folders.map(|folder| is_hooked.then(|| profile.read_limits(folder, around)).flatten());
    let (near, top) = near.zip(top)?;
    Some(RuleLists {
        allow: [near.allow, top.allow].concat(),
        ask: [near.ask, top.ask].concat(),
        deny: [near.deny, top.deny].concat(),
    })
}

/// No shell has expanded a path inside JSON.
pub(super) fn expand_home(path: &str) -> PathBuf {
    if let Some(rest) = path.strip_prefix("~/")
        && let Ok(home) = etcetera::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}
