//! The skill's folder. A manifest there says which files are ours, so that no other is ever deleted.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::plan::{self, Plan};
use crate::base::error::{Error, ErrorKind};
use crate::base::tokens;

const MANIFEST_FILE: &str = ".agent-interact.json";
const MANIFEST_VERSION: u32 = 1;

struct SkillFile {
    /// Its path in the skill's folder.
    name: &'static str,
    text: String,
}

macro_rules! embedded {
    ($name:literal) => {
        SkillFile { name: $name, text: include_str!(concat!("../../../skill/", $name)).to_owned() }
    };
}

fn files(program: &str) -> Vec<SkillFile> {
    let mut tool = embedded!("tool.js");
    tool.text = tool.text.replace("'{{program}}'", &json!(program).to_string());
    vec![
        embedded!("SKILL.md"),
        embedded!("references/dialogs.md"),
        embedded!("references/layouts.md"),
        embedded!("references/review.md"),
        embedded!("references/data.md"),
        embedded!("references/live-windows.md"),
        embedded!("references/games.md"),
        tool,
    ]
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// Each file's digest, as we wrote it.
    files: BTreeMap<String, String>,
    /// The files that were there before ours, and are now backups.
    #[serde(default)]
    displaced: Vec<String>,
}

impl Manifest {
    /// A manifest that is missing or damaged claims no file.
    fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(MANIFEST_FILE);
        let bytes = plan::read(&path)?.unwrap_or_default();
        let mut manifest: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        if manifest.version > MANIFEST_VERSION {
            let advice = format!("{}: use that version", path.display());
            return Err(Error::new(ErrorKind::Conflict, "The skill is from a later agent-interact", advice));
        }
        // A name such as `../x` would claim a file outside the folder.
        manifest.files.retain(|name, _| Path::new(name).components().all(|part| matches!(part, Component::Normal(_))));
        Ok(manifest)
    }

    fn wrote(&self, name: &str, bytes: &[u8]) -> bool {
        self.files.get(name) == Some(&tokens::digest(bytes))
    }

    /// Takes one of our files away, and puts back what it displaced. One that has been edited stays.
    fn remove_file(&self, folder: &Path, name: &str, plan: &mut Plan) -> Result<(), Error> {
        let path = folder.join(name);
        if plan::read(&path)?.is_some_and(|bytes| !self.wrote(name, &bytes)) {
            plan.note(format!("{} has been edited, so it stays.", path.display()));
            return Ok(());
        }
        let backup = plan::backup_of(&path);
        if let Some(original) = plan::read(&backup)?
            && self.displaced.iter().any(|displaced| displaced == name)
        {
            plan.write(&path, &original)?;
            plan.remove(&backup);
        } else {
            plan.remove(&path);
        }
        Ok(())
    }
}

pub fn is_installed(folder: &Path) -> bool {
    folder.join(MANIFEST_FILE).exists()
}

/// Whether the folder holds what this program would install.
pub fn is_current(folder: &Path, program: &str) -> bool {
    let Ok(manifest) = Manifest::read(folder) else { return false };
    files(program).iter().all(|file| manifest.wrote(file.name, file.text.as_bytes()) && folder.join(file.name).exists())
}

pub(super) fn install(folder: &Path, program: &str, plan: &mut Plan) -> Result<(), Error> {
    let before = Manifest::read(folder)?;
    let mut after = Manifest { version: MANIFEST_VERSION, files: BTreeMap::new(), displaced: before.displaced.clone() };
    for SkillFile { name, text } in files(program) {
        let path = folder.join(name);
        if let Some(present) = plan::read(&path)?
            && present != text.as_bytes()
            && !before.wrote(name, &present)
        {
            let kept_as = name_with_no_backup(&path);
            plan.back_up(&kept_as, &present)?;
            let backup = plan::backup_of(&kept_as);
            plan.note(format!("{} was not as we wrote it, and is kept as {}.", path.display(), backup.display()));
            // `uninstall` puts back only a file that was never ours, and looks only at its first backup.
            if kept_as == path && !before.files.contains_key(name) {
                after.displaced.push(name.to_owned());
            }
        }
        plan.write(&path, text.as_bytes())?;
        after.files.insert(name.to_owned(), tokens::digest(&text));
    }
    for name in before.files.keys() {
        if !after.files.contains_key(name) {
            before.remove_file(folder, name, plan)?;
        }
    }
    plan.write(&folder.join(MANIFEST_FILE), format!("{:#}\n", json!(after)).as_bytes())
}

/// The path, with a number added if need be. An earlier backup is the person's too, so it is never written over.
fn name_with_no_backup(path: &Path) -> PathBuf {
    let mut candidate = path.to_owned();
    let mut number = 1;
    while plan::backup_of(&candidate).exists() {
        number += 1;
        candidate = path.with_added_extension(number.to_string());
    }
    candidate
}

pub(super) fn uninstall(folder: &Path, plan: &mut Plan) -> Result<(), Error> {
    if !is_installed(folder) {
        plan.note(format!("{} holds no skill of ours.", folder.display()));
        return Ok(());
    }
    let manifest = Manifest::read(folder)?;
    for name in manifest.files.keys() {
        manifest.remove_file(folder, name, plan)?;
    }
    plan.remove(&folder.join(MANIFEST_FILE));
    plan.remove_folder_if_empty(&folder.join("references"));
    plan.remove_folder_if_empty(folder);
    // An agent's folder that we made would otherwise pass for that agent being installed.
    if let Some(skills) = folder.parent().filter(|parent| parent.ends_with("skills")) {
        plan.remove_folder_if_empty(skills);
        if let Some(agent_folder) = skills.parent() {
            plan.remove_folder_if_empty(agent_folder);
        }
    }
    Ok(())
}
