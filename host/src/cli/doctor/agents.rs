//! How each agent is connected to us, for the user and in this project.

use std::collections::BTreeSet;

use super::diagnosis::Diagnosis;
use crate::agents::Agent;
use crate::agents::settings::{Part, Scope};
use crate::base::error::Error;
use crate::cli::install::{Registration, Site, hooks_are_off, registered_program, skill, untrusted_events};

const SKILL: &str = "skill";

pub(super) fn examine() -> Result<Vec<Diagnosis>, Error> {
    let user = Site::of_user()?;
    let project = Site::of_project()?;
    Ok(Agent::all().map(|agent| connection(agent, &user, &project)).collect())
}

fn connection(agent: Agent, user: &Site, project: &Site) -> Diagnosis {
    let mut installed = BTreeSet::new();
    let mut problems = Vec::new();
    for found in [user, project].into_iter().flat_map(|site| parts_at(agent, site)) {
        match found {
            Ok(name) => _ = installed.insert(name),
            Err(problem) => problems.push(problem),
        }
    }
    if let Some(worst) = problems.into_iter().min_by_key(|problem| !problem.is_failure()) {
        return worst;
    }
    let installed = Vec::from_iter(installed);
    let name = agent.name();
    let fix = format!("run `agent-interact install --agent {}`", agent.argument());
    match installed[..] {
        [] if !user.has(agent) => Diagnosis::ok(name, "not on this machine"),
        [] => Diagnosis::warn(name, "not connected", fix),
        [SKILL] if agent.profile().offline_sandbox_variable().is_some() => {
            Diagnosis::warn(name, "skill only, and its sandbox keeps commands from the host", fix)
        }
        _ => Diagnosis::ok(name, installed.join(", ")),
    }
}

/// For each thing of ours that the agent has at one site, its name, or else what is wrong with it.
fn parts_at(agent: Agent, site: &Site) -> Vec<Result<&'static str, Diagnosis>> {
    let name = agent.name();
    let fix = match site.scope.project {
        Some(_) => "run `agent-interact update --project`",
        None => "run `agent-interact update`",
    };
    let warn = |detail: String| Err(Diagnosis::warn(name, detail, fix));
    let mut parts = Vec::new();

    // The folder may be one that agents share, so a skill there counts only for an agent that is on this machine.
    let folder = site.skill_folder(agent);
    if skill::is_installed(&folder) && site.has(agent) {
        parts.push(if skill::is_current(&folder, &site.program.path) {
            Ok(SKILL)
        } else {
            warn(format!("the skill in {} is out of date", folder.display()))
        });
    }

    for registration in Registration::all(agent, &site.scope) {
        let part_name = match registration.part {
            Part::McpServer => "MCP server",
            Part::Hook | Part::OwnFile => "hook",
        };
        parts.push(match registered_program(&registration) {
            Ok(Some(program)) if which::which(&program).is_err() => {
                Err(Diagnosis::fail(name, format!("its {part_name} is {program}, which is not there"), fix))
            }
            Ok(Some(_)) if registration.part == Part::Hook => {
                check_is_run(agent, &registration, site).map(|()| part_name)
            }
            Ok(Some(_)) => Ok(part_name),
            Ok(None) if registration.part == Part::OwnFile && parts.iter().flatten().any(|had| *had == part_name) => {
                warn("its hook is from an earlier version, and asks more than it must".to_owned())
            }
            Ok(None) => continue,
            Err(error) => Err(Diagnosis::of_error(name, error)),
        });
    }
    if !parts.is_empty() && site.program.has_stale_copies() {
        parts.push(warn(format!("it starts {}, which is from before an upgrade", site.program.path)));
    }
    parts
}

fn check_is_run(agent: Agent, hook: &Registration, site: &Site) -> Result<(), Diagnosis> {
    if hooks_are_off(hook).map_err(|error| Diagnosis::of_error(agent.name(), error))? {
        return Err(Diagnosis::fail(agent.name(), "it runs no hooks", "take disableAllHooks out of its settings"));
    }
    let user = Scope { home: site.scope.home.clone(), project: None };
    let events = untrusted_events(hook, &user).map_err(|error| Diagnosis::of_error(agent.name(), error))?;
    if events.is_empty() {
        return Ok(());
    }
    let detail = format!("it skips our hook on {}, which you have not trusted", events.join(", "));
    Err(Diagnosis::fail(agent.name(), detail, format!("run /hooks in {}, and trust it", agent.name())))
}
