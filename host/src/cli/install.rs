//! The commands that connect agents.

use clap::Args;
use serde_json::Value;
use shared::intake;
use shared::problem::{Pointer, Refusal};

use super::input;
use crate::agent::Agent;
use crate::failure::Failure;
use crate::install::{self, Site, Verb, Wish};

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

pub fn run(verb: Verb, Install { json, agent, hooks, project, dry_run }: Install) -> Result<Value, Failure> {
    let options = json.map(|json| input::read(&json).and_then(|bytes| Ok(intake::options(&bytes)?))).transpose()?;
    let mut target = None;
    for (key, value) in options.iter().filter_map(Value::as_object).flatten() {
        let refuse = |advice: &str| Err(Refusal::at("Invalid options", &Pointer::root().key(key), advice).into());
        match value.as_str().filter(|folder| !folder.trim().is_empty()) {
            _ if key != "target" => return refuse("is not a known key; the only one is \"target\""),
            Some(folder) => target = Some(folder.to_owned()),
            None => return refuse("must be a folder, such as \"~/.cursor/skills/agent-interact\""),
        }
    }
    install::run(verb, &Wish { target, agents: agent, hooks, dry_run }, &Site::find(project)?)
}
