//! What `install`, `update` and `uninstall` print.

use std::path::PathBuf;

use serde::Serialize;

use super::options::{InstallOptions, Verb};
use super::plan::{Change, Plan};

#[derive(Serialize)]
pub(super) struct InstallReport {
    status: Status,
    /// The skill's folders.
    skills: Vec<String>,
    changes: Vec<Change>,
    notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    DryRun,
    Installed,
    Updated,
    Uninstalled,
}

impl InstallReport {
    pub fn new(options: &InstallOptions, skill_folders: &[PathBuf], plan: Plan) -> Self {
        let status = match options.verb {
            _ if options.dry_run => Status::DryRun,
            Verb::Install => Status::Installed,
            Verb::Update => Status::Updated,
            Verb::Uninstall => Status::Uninstalled,
        };
        let skills = skill_folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect();
        Self { status, skills, changes: plan.changes(), notes: plan.into_notes() }
    }
}
