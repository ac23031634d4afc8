//! The command line of `install`, `update` and `uninstall`.

use clap::Args;
use shared::intake;
use shared::problem::{Pointer, Refusal};

use crate::agents::Agent;
use crate::base::error::Error;
use crate::cli::input;
use crate::client::Connect;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Install,
    Update,
    Uninstall,
}

#[derive(Args)]
pub struct Install {
    /// May hold "target", the skill's folder; by default, the skill folders of the agents that are found
    json: Option<String>,
    /// The agent whose MCP server is meant; may be given again
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    agent: Vec<Agent>,
    /// The permission hook too; for `uninstall`, the hook alone
    #[arg(long)]
    hooks: bool,
    /// In this project, and not in your home folder
    #[arg(long)]
    project: bool,
    /// List the changes, and make none
    #[arg(long)]
    dry_run: bool,
}

/// The command line, with its JSON read and checked.
pub(super) struct InstallOptions {
    pub verb: Verb,
    /// A folder for the skill, in place of the agents' own.
    pub target: Option<String>,
    pub named_agents: Vec<Agent>,
    pub hooks: bool,
    pub in_project: bool,
    pub dry_run: bool,
}

impl InstallOptions {
    pub fn read(verb: Verb, arguments: Install, connect: &dyn Connect) -> Result<Self, Error> {
        let target = match &arguments.json {
            Some(json) => read_target(json, connect)?,
            None => None,
        };
        Ok(Self {
            verb,
            target,
            named_agents: arguments.agent,
            hooks: arguments.hooks,
            in_project: arguments.project,
            dry_run: arguments.dry_run,
        })
    }

    pub fn names_agents(&self) -> bool {
        !self.named_agents.is_empty()
    }
}

fn read_target(json: &str, connect: &dyn Connect) -> Result<Option<String>, Error> {
    let options = intake::options(&input::read(json, connect)?)?;
    let Some(options) = options.as_object() else { return Ok(None) };
    let mut target = None;
    for (key, value) in options {
        if key != "target" {
            return Err(invalid_option(key, "is not a known key; the only one is \"target\""));
        }
        match value.as_str() {
            Some(folder) if !folder.trim().is_empty() => target = Some(folder.to_owned()),
            _ => return Err(invalid_option(key, "must be a folder, such as \"~/.cursor/skills/agent-interact\"")),
        }
    }
    Ok(target)
}

fn invalid_option(key: &str, advice: &str) -> Error {
    Refusal::at("Invalid options", &Pointer::root().key(key), advice).into()
}
