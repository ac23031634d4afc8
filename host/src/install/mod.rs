//! Connects agents: the skill folder, the MCP server and the hooks.
//!
//! Everything is planned before anything is written, so a file that is refused leaves all others as they were.

mod json_file;
mod plan;
mod registration;
mod settings_file;
pub mod skill;
mod toml_file;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use self::plan::Plan;
pub use self::registration::{Part, Registration};
use self::settings_file::SettingsFile;
use crate::agent::Agent;
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Install,
    Update,
    Uninstall,
}

pub struct Wish {
    pub target: Option<String>,
    pub agents: Vec<Agent>,
    pub hooks: bool,
    pub dry_run: bool,
}

/// Where things are installed: for the user, or for one project.
pub struct Site {
    home: PathBuf,
    project: Option<PathBuf>,
    /// How agents start us.
    pub program: String,
}

impl Site {
    pub fn find(in_project: bool) -> Result<Self, Failure> {
        let home =
            etcetera::home_dir().map_err(|error| Failure::local("No home folder", format!("{error}; set HOME")))?;
        let here = || std::env::current_dir().map_err(|error| Failure::local("The current folder is gone", error));
        let project = in_project.then(here).transpose()?.map(|here| crate::desk::project_root(&here).to_owned());
        let own = std::env::current_exe().map_err(|error| Failure::local("This program's path is not known", error))?;
        // A link on the PATH outlasts an upgrade that moves the file behind it.
        let linked =
            which::which("agent-interact").ok().filter(|link| link.canonicalize().ok() == own.canonicalize().ok());
        let program = linked.filter(|link| link.is_absolute()).unwrap_or(own).into_os_string().into_string();
        let program = program.map_err(|_| {
            Failure::local("This program's path is not text", "move it to a folder whose name is UTF-8")
        })?;
        Ok(Self { home, project, program })
    }

    fn root(&self) -> &Path {
        self.project.as_ref().unwrap_or(&self.home)
    }

    /// The folder that an agent's own variable names in place of the usual one.
    fn moved_folder(&self, agent: Agent) -> Option<PathBuf> {
        let variable = match agent {
            Agent::Claude => "CLAUDE_CONFIG_DIR",
            Agent::Codex => "CODEX_HOME",
            Agent::Cursor | Agent::Gemini => return None,
        };
        std::env::var_os(variable).filter(|folder| !folder.is_empty() && self.project.is_none()).map(PathBuf::from)
    }

    fn folder(&self, agent: Agent) -> PathBuf {
        self.moved_folder(agent).unwrap_or_else(|| self.root().join(format!(".{}", agent.word())))
    }

    pub fn has(&self, agent: Agent) -> bool {
        let own = self.home.join(format!(".{}", agent.word()));
        self.folder(agent).is_dir() || own.is_dir() || which::which(agent.word()).is_ok()
    }

    /// The other three all read `.agents`, and would list a skill twice if it were in their own folders too.
    pub fn skill_folder(&self, agent: Agent) -> PathBuf {
        let base = if agent == Agent::Claude { self.folder(agent) } else { self.root().join(".agents") };
        base.join("skills/agent-interact")
    }

    fn expand(&self, target: &str) -> Result<PathBuf, Failure> {
        let path = Path::new(target);
        let path = path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| self.home.join(rest));
        std::path::absolute(path).map_err(|error| Failure::new(400, "Invalid target", error.to_string()))
    }
}

/// The program that a registration starts, if it is there.
pub fn registered(registration: &Registration) -> Result<Option<String>, Failure> {
    Ok(SettingsFile::read(&registration.file)?.program(registration))
}

pub fn run(verb: Verb, wish: &Wish, site: &Site) -> Result<Value, Failure> {
    let mut plan = Plan::default();
    let registrations = registrations(verb, wish, site)?;
    let mut files: Vec<&PathBuf> = registrations.iter().map(|registration| &registration.file).collect();
    files.dedup();
    for path in files {
        let own: Vec<&Registration> = registrations.iter().filter(|registration| registration.file == *path).collect();
        let file = SettingsFile::read(path)?;
        if verb == Verb::Uninstall { file.unregister(&own, &mut plan)? } else { file.register(&own, site, &mut plan)? }
    }
    let folders = skill_folders(verb, wish, site)?;
    for folder in &folders {
        if verb == Verb::Uninstall {
            skill::remove(folder, &mut plan)?
        } else {
            skill::put(folder, &site.program, &mut plan)?
        }
    }
    if verb != Verb::Uninstall {
        plan.notes.extend(registrations.iter().filter_map(Registration::note).map(str::to_owned));
        if registrations.is_empty() && verb == Verb::Install {
            plan.notes.push(
                "To register the MCP server too, run `agent-interact install --agent claude|codex|cursor|gemini`."
                    .to_owned(),
            );
        } else if !plan.is_empty() && !registrations.is_empty() {
            plan.notes.push("Restart the agent, so that it reads its settings again.".to_owned());
        }
    }
    if !wish.dry_run {
        plan.carry_out()?;
    }
    let status = match verb {
        _ if wish.dry_run => "dry-run",
        Verb::Install => "installed",
        Verb::Update => "updated",
        Verb::Uninstall => "uninstalled",
    };
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    Ok(json!({"status": status, "skills": folders, "changes": plan.listing(), "notes": plan.notes}))
}

/// The agents that are named, or else those that are found.
fn chosen(wish: &Wish, site: &Site) -> Vec<Agent> {
    let wanted = |agent: &Agent| if wish.agents.is_empty() { site.has(*agent) } else { wish.agents.contains(agent) };
    Agent::ALL.into_iter().filter(wanted).collect()
}

fn registrations(verb: Verb, wish: &Wish, site: &Site) -> Result<Vec<Registration>, Failure> {
    let named = !wish.agents.is_empty();
    if wish.target.is_some() && !named && !wish.hooks {
        return Ok(Vec::new());
    }
    let agents = if verb == Verb::Install || named || wish.hooks { chosen(wish, site) } else { Agent::ALL.into() };
    if agents.is_empty() && wish.hooks && verb != Verb::Uninstall {
        return Err(Failure::new(400, "No agent was found", "name one with --agent claude, codex, cursor or gemini"));
    }
    let mut found = Vec::new();
    for (agent, part) in agents.into_iter().flat_map(|agent| [(agent, Part::Mcp), (agent, Part::Hook)]) {
        let registration = Registration::new(agent, part, site);
        let asked_for = if part == Part::Mcp { named } else { wish.hooks };
        let wanted = match verb {
            Verb::Install => asked_for,
            Verb::Update => {
                asked_for || settings_file::mentions_us(&registration.file) && registered(&registration)?.is_some()
            }
            Verb::Uninstall => (part == Part::Hook || !wish.hooks) && settings_file::mentions_us(&registration.file),
        };
        found.extend(wanted.then_some(registration));
    }
    Ok(found)
}

fn skill_folders(verb: Verb, wish: &Wish, site: &Site) -> Result<Vec<PathBuf>, Failure> {
    if let Some(target) = &wish.target {
        return Ok(vec![site.expand(target)?]);
    }
    let of = |agents: &[Agent]| {
        let mut folders: Vec<PathBuf> = agents.iter().map(|agent| site.skill_folder(*agent)).collect();
        folders.dedup();
        folders
    };
    let named = !wish.agents.is_empty();
    let mut installed = if named { of(&chosen(wish, site)) } else { of(&Agent::ALL) };
    installed.retain(|folder| skill::is_installed(folder));
    Ok(match verb {
        Verb::Uninstall if wish.hooks => Vec::new(),
        Verb::Uninstall => {
            let stays = |agent: &Agent| {
                named
                    && !wish.agents.contains(agent)
                    && matches!(registered(&Registration::new(*agent, Part::Mcp, site)), Ok(Some(_)))
            };
            let still_used = of(&Agent::ALL.into_iter().filter(stays).collect::<Vec<_>>());
            installed.into_iter().filter(|folder| !still_used.contains(folder)).collect()
        }
        Verb::Update if !installed.is_empty() && !named => installed,
        Verb::Install | Verb::Update => match chosen(wish, site) {
            none if none.is_empty() => of(&[Agent::Codex]),
            agents => of(&agents),
        },
    })
}
