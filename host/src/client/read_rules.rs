//! What a caller names may come back to its model, so every path obeys the deny and ask rules for `Read`.
//!
//! An agent that has our hook uses us with no leave. So a path then also obeys that agent's own limits on reading.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use policy::{AskCause, Verdict};
use serde_json::Map;
use shared::dialog::permission::Decision;
use shared::dialog::{Permission, Request};
use shared::real::Real;
use shared::rule::RuleLists;

use super::connect::Client;
use super::surroundings::AroundAgent;
use super::wait::fill_source;
use crate::agents::{Agent, Surroundings};
use crate::base::error::{Error, ErrorKind};
use crate::base::home::Home;
use crate::base::project::project_root;
use crate::base::{platform, tokens};
use crate::permissions::{self, Caller, Judgement, Permissions};

/// An MCP client gives up on a call after a minute.
const PROMPT_SECONDS: f64 = 45.0;
const CALLER: Caller = Caller { reads_files: false, takes_edits: false, takes_note: false, enforces_mode: true };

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
    here: PathBuf,
    /// An agent's limits go by where it was started, wherever its command has gone.
    start: PathBuf,
    agents_limits: Option<RuleLists>,
}

impl ReadRules {
    pub fn new(connect: &dyn Connect) -> Result<Self, Error> {
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        let agent = connect.agent().map(|agent| (agent, AroundAgent::new(agent)));
        let start = agent.as_ref().and_then(|(_, around)| around.agent_folder()).unwrap_or(&here).to_owned();
        let agents_limits = agent.as_ref().and_then(|(agent, around)| limits_of(*agent, &start, around));
        Ok(Self { permissions: Permissions::new(&Home::find()?), here, start, agents_limits })
    }

    /// The strictest, with the request that it is the verdict on.
    fn restriction(&self, path: &Path) -> Option<(Judgement, Request)> {
        let Self { permissions, here, start, agents_limits } = self;
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let needs_a_rule = agents_limits.is_some() && real.is_absolute() && !real.starts_with(project_root(start));
        let restriction = |mut request: Request, needs_a_rule: bool| {
            permissions::fill_cwd(&mut request);
            let judgement = permissions.judge(request.permission()?, CALLER);
            match judgement.verdict() {
                Verdict::Allow(_) => None,
                Verdict::Ask(AskCause::Unruled) if !needs_a_rule => None,
                Verdict::Ask(_) | Verdict::Deny(_) => Some((judgement, request)),
            }
        };
        // A rule such as `Read(.env)` is about a project, so the file's own counts as well as the caller's.
        let from_its_folder = request_to_read(&real, real.parent().filter(|_| real.is_absolute()), None);
        [
            restriction(request_to_read(&here.join(path), Some(start), agents_limits.clone()), needs_a_rule),
            (start != here).then(|| restriction(request_to_read(path, None, None), false)).flatten(),
            restriction(from_its_folder, false),
        ]
        .into_iter()
        .flatten()
        .min_by_key(|(judgement, _)| !matches!(judgement.verdict(), Verdict::Deny(_)))
    }

    /// With nobody asked.
    pub fn allows(&self, path: &Path) -> bool {
        self.restriction(path).is_none()
    }

    pub fn denies(&self, path: &Path) -> bool {
        self.restriction(path).is_some_and(|(judgement, _)| matches!(judgement.verdict(), Verdict::Deny(_)))
    }

    pub fn check(&self, path: &Path, connect: &dyn Connect) -> Result<Readable, Error> {
        let Some((judgement, mut request)) = self.restriction(path) else { return Ok(Readable(path.to_owned())) };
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

fn request_to_read(path: &Path, cwd: Option<&Path>, rules: Option<RuleLists>) -> Request {
    let input = Map::from_iter([("file_path".to_owned(), path.to_string_lossy().into())]);
    let cwd = cwd.map(|cwd| cwd.to_string_lossy().into_owned());
    let permission = Permission { tool: "Read".to_owned(), input, cwd, rules, ..Permission::default() };
    Request { timeout: Some(Real(PROMPT_SECONDS)), ..Request::from(permission) }
}
