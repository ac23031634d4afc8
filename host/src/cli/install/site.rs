//! Where things are installed on this machine, and which agents it has.

use std::path::{Path, PathBuf};

use super::program::Program;
use crate::agents::Agent;
use crate::agents::settings::Scope;
use crate::base::error::Error;
use crate::base::project::project_root;

const SKILL_NAME: &str = "agent-interact";

pub struct Site {
    pub scope: Scope,
    pub program: Program,
}

impl Site {
    pub fn of_user() -> Result<Self, Error> {
        let home =
            etcetera::home_dir().map_err(|error| Error::internal("No home folder", format!("{error}; set HOME")))?;
        Ok(Self { program: Program::find(&home)?, scope: Scope { home, project: None } })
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
