//! Where things are installed on this machine, and which agents it has.

use std::path::{Path, PathBuf};

use crate::agents::Agent;
use crate::agents::settings::Scope;
use crate::base::error::Error;
use crate::base::project::project_root;

const SKILL_NAME: &str = "agent-interact";

pub struct Site {
    pub scope: Scope,
    /// The path by which agents start us.
    pub program: String,
}

impl Site {
    pub fn of_user() -> Result<Self, Error> {
        let home =
            etcetera::home_dir().map_err(|error| Error::internal("No home folder", format!("{error}; set HOME")))?;
        Ok(Self { scope: Scope { home, project: None }, program: program_path()? })
    }

    /// The project that the current folder is in.
    pub fn of_project() -> Result<Self, Error> {
        let mut site = Self::of_user()?;
        let here = std::env::current_dir().map_err(|error| Error::internal("The current folder is gone", error))?;
        site.scope.project = Some(project_root(&here).to_owned());
        Ok(site)
    }

    /// Whether the agent has left a settings folder, or is on the PATH.
    pub fn has(&self, agent: Agent) -> bool {
        let folder = agent.profile().folder();
        folder.path(&self.scope).is_dir()
            || folder.usual_path(&self.scope.home).is_dir()
            || which::which(agent.profile().program()).is_ok()
    }

    pub fn skill_folder(&self, agent: Agent) -> PathBuf {
        agent.profile().skills_folder(&self.scope).join(SKILL_NAME)
    }

    pub(super) fn shared_skill_folder(&self) -> PathBuf {
        self.scope.shared_skills_folder().join(SKILL_NAME)
    }

    /// The absolute path of a `target`, which may start with `~`.
    pub(super) fn target_folder(&self, target: &str) -> Result<PathBuf, Error> {
        let path = match Path::new(target).strip_prefix("~") {
            Ok(below_home) => self.scope.home.join(below_home),
            Err(_) => PathBuf::from(target),
        };
        std::path::absolute(path).map_err(|error| Error::invalid("Invalid target", error.to_string()))
    }
}

fn program_path() -> Result<String, Error> {
    let running =
        std::env::current_exe().map_err(|error| Error::internal("This program's path is not known", error))?;
    let path = match which::which("agent-interact") {
        // A link on the PATH outlasts an upgrade that moves the file behind it.
        Ok(link) if link.is_absolute() && link.canonicalize().ok() == running.canonicalize().ok() => link,
        _ => running,
    };
    path.into_os_string()
        .into_string()
        .map_err(|_| Error::internal("This program's path is not text", "move it to a folder whose name is UTF-8"))
}
