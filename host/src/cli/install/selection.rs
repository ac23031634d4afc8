//! Which registrations and skill folders a command line means.

use std::path::PathBuf;

use super::options::{InstallOptions, Verb};
use super::registration::Registration;
use super::settings_file::{mentions_us, registered_program};
use super::site::Site;
use super::skill;
use crate::agents::Agent;
use crate::agents::settings::Part;
use crate::base::error::Error;

pub(super) fn registrations(options: &InstallOptions, site: &Site) -> Result<Vec<Registration>, Error> {
    let asks_for_parts = options.names_agents() || options.hooks;
    if options.target.is_some() && !asks_for_parts {
        return Ok(Vec::new());
    }
    // A bare `update` or `uninstall` is about whatever was installed, even for an agent that has gone since.
    let agents = if asks_for_parts { named_or_found(options, site) } else { Agent::all().collect() };
    if agents.is_empty() && options.verb != Verb::Uninstall {
        return Err(Error::invalid("No agent was found", format!("name one with --agent {}", agent_choices())));
    }
    let mut selected = Vec::new();
    for agent in agents {
        let mut has_hook = false;
        for registration in Registration::all(agent, &site.scope) {
            if is_selected(&registration, options)? || (has_hook && registration.part == Part::OwnFile) {
                has_hook |= registration.part == Part::Hook;
                selected.push(registration);
            }
        }
    }
    Ok(selected)
}

fn is_selected(registration: &Registration, options: &InstallOptions) -> Result<bool, Error> {
    let is_asked_for = match registration.part {
        Part::McpServer => options.names_agents(),
        Part::Hook | Part::OwnFile => options.hooks,
    };
    Ok(match options.verb {
        Verb::Install => is_asked_for,
        Verb::Update => {
            is_asked_for || (mentions_us(&registration.file) && registered_program(registration)?.is_some())
        }
        Verb::Uninstall if options.hooks && registration.part == Part::McpServer => false,
        Verb::Uninstall => mentions_us(&registration.file),
    })
}

pub(super) fn skill_folders(options: &InstallOptions, site: &Site) -> Result<Vec<PathBuf>, Error> {
    if let Some(target) = &options.target {
        return Ok(vec![site.target_folder(target)?]);
    }
    Ok(match options.verb {
        Verb::Uninstall if options.hooks => Vec::new(),
        Verb::Uninstall if options.names_agents() => folders_of_named_agents_alone(options, site),
        Verb::Uninstall => installed_folders(Agent::all(), site),
        Verb::Update if !options.names_agents() => {
            let installed = installed_folders(Agent::all(), site);
            if installed.is_empty() { folders_to_install(options, site) } else { installed }
        }
        Verb::Install | Verb::Update => folders_to_install(options, site),
    })
}

fn folders_to_install(options: &InstallOptions, site: &Site) -> Vec<PathBuf> {
    let agents = named_or_found(options, site);
    if agents.is_empty() { vec![site.shared_skill_folder()] } else { folders_of(agents, site) }
}

/// A folder that the named agents share with another stays for as long as that one has our MCP server.
fn folders_of_named_agents_alone(options: &InstallOptions, site: &Site) -> Vec<PathBuf> {
    let staying = Agent::all().filter(|agent| !options.named_agents.contains(agent) && has_our_server(*agent, site));
    let still_used = folders_of(staying, site);
    let mut folders = installed_folders(named_or_found(options, site), site);
    folders.retain(|folder| !still_used.contains(folder));
    folders
}

fn has_our_server(agent: Agent, site: &Site) -> bool {
    matches!(registered_program(&Registration::new(agent, Part::McpServer, &site.scope)), Ok(Some(_)))
}

fn installed_folders(agents: impl IntoIterator<Item = Agent>, site: &Site) -> Vec<PathBuf> {
    folders_of(agents, site).into_iter().filter(|folder| skill::is_installed(folder)).collect()
}

/// Each folder once, however many of the agents share it.
fn folders_of(agents: impl IntoIterator<Item = Agent>, site: &Site) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for agent in agents {
        let folder = site.skill_folder(agent);
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

fn named_or_found(options: &InstallOptions, site: &Site) -> Vec<Agent> {
    if options.names_agents() {
        Agent::all().filter(|agent| options.named_agents.contains(agent)).collect()
    } else {
        Agent::all().filter(|agent| site.has(*agent)).collect()
    }
}

/// Such as `claude, codex or gemini`.
fn agent_choices() -> String {
    let mut names: Vec<String> = Agent::all().map(Agent::argument).collect();
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}
