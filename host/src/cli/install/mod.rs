//! `install`, `update` and `uninstall`, which connect agents: the skill folder, the MCP server and the hook.
//!
//! Everything is planned before anything is written, so a file that is refused leaves all others as they were.

mod hook_line;
mod json_file;
mod options;
mod own_file;
mod plan;
mod program;
mod registration;
mod report;
mod selection;
mod settings_file;
mod site;
pub mod skill;
mod toml_file;

use serde_json::{Value, json};

use self::options::InstallOptions;
pub use self::options::{Install, Verb};
use self::plan::Plan;
pub use self::registration::Registration;
use self::report::InstallReport;
use self::settings_file::SettingsFile;
pub use self::settings_file::{hooks_are_off, registered_program, untrusted_events};
pub use self::site::Site;
use crate::agents::Agent;
use crate::agents::settings::Part;
use crate::base::error::Error;
use crate::client::Connect;

pub fn run(verb: Verb, arguments: Install, connect: &dyn Connect) -> Result<Value, Error> {
    let options = InstallOptions::read(verb, arguments, connect)?;
    let site = if options.in_project { Site::of_project()? } else { Site::of_user()? };
    let mut plan = Plan::default();
    if verb != Verb::Uninstall {
        site.program.plan_copies(&mut plan)?;
    }

    let registrations = selection::registrations(&options, &site)?;
    for in_one_file in group_by_file(&registrations) {
        let first = &in_one_file[0];
        match (verb, first.part == Part::OwnFile) {
            (Verb::Install | Verb::Update, true) => own_file::install(first, &site.program.path, &mut plan)?,
            (Verb::Uninstall, true) => own_file::uninstall(first, &mut plan)?,
            (Verb::Install | Verb::Update, false) => {
                SettingsFile::read(first)?.register(&in_one_file, &site, &mut plan)?
            }
            (Verb::Uninstall, false) => SettingsFile::read(first)?.unregister(&in_one_file, &mut plan)?,
        }
    }

    let skill_folders = selection::skill_folders(&options, &site)?;
    for folder in &skill_folders {
        match verb {
            Verb::Install | Verb::Update => skill::install(folder, &site.program.path, &mut plan)?,
            Verb::Uninstall => skill::uninstall(folder, &mut plan)?,
        }
    }

    if verb == Verb::Uninstall {
        program::note_copies_left(&site.scope.home, &mut plan);
    } else {
        site.program.note_if_off_path(&mut plan);
        note_next_steps(verb, &registrations, &mut plan);
    }
    if !options.dry_run {
        plan.carry_out()?;
    }
    Ok(json!(InstallReport::new(&options, &skill_folders, plan)))
}

/// Registrations that share a file are planned as one edit, or the second would undo the first.
fn group_by_file(registrations: &[Registration]) -> Vec<Vec<Registration>> {
    let mut groups: Vec<Vec<Registration>> = Vec::new();
    for registration in registrations.iter().cloned() {
        match groups.iter_mut().find(|group| group[0].file == registration.file) {
            Some(group) => group.push(registration),
            None => groups.push(vec![registration]),
        }
    }
    groups
}

fn note_next_steps(verb: Verb, registrations: &[Registration], plan: &mut Plan) {
    let mut notes: Vec<&str> = registrations.iter().filter_map(Registration::note).collect();
    notes.dedup();
    for note in notes {
        plan.note(note);
    }
    if registrations.is_empty() && verb == Verb::Install {
        let agents = Agent::all().map(Agent::argument).collect::<Vec<_>>().join("|");
        plan.note(format!("To register the MCP server too, run `agent-interact install --agent {agents}`."));
    }
    if !registrations.is_empty() && !plan.changes().is_empty() {
        plan.note("Restart the agent, so that it reads its settings again.");
    }
}
