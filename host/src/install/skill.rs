//! The skill's folder. A manifest there says which files are ours, so that no other is ever deleted.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::plan::{self, Plan};
use crate::failure::Failure;
use crate::secret;

const MANIFEST: &str = ".agent-interact.json";
const FORMAT: u32 = 1;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../../skill/", $name)))),*] };
}

fn files(program: &str) -> Vec<(&'static str, String)> {
    let texts = embedded![
        "SKILL.md",
        "references/dialogs.md",
        "references/layouts.md",
        "references/review.md",
        "references/data.md",
        "references/live-windows.md",
        "references/games.md",
    ];
    let tool = include_str!("../../skill/tool.js").replace("'{{program}}'", &json!(program).to_string());
    texts.into_iter().map(|(name, text)| (name, text.to_owned())).chain([("tool.js", tool)]).collect()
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
    /// A damaged one claims nothing.
    fn read(folder: &Path) -> Result<Self, Failure> {
        let path = folder.join(MANIFEST);
        let mut manifest: Self =
            plan::read(&path)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        if manifest.version > FORMAT {
            return Err(Failure::new(
                409,
                "The skill is from a later agent-interact",
                format!("{}: use that version", path.display()),
            ));
        }
        manifest.files.retain(|name, _| Path::new(name).components().all(|part| matches!(part, Component::Normal(_))));
        Ok(manifest)
    }

    fn wrote(&self, name: &str, bytes: &[u8]) -> bool {
        self.files.get(name) == Some(&secret::digest(bytes))
    }

    /// Takes one of our files away, and puts back what it displaced. One that has been edited stays.
    fn withdraw(&self, folder: &Path, name: &str, plan: &mut Plan) -> Result<(), Failure> {
        let path = folder.join(name);
        if plan::read(&path)?.is_some_and(|bytes| !self.wrote(name, &bytes)) {
            plan.notes.push(format!("{} has been edited, so it stays.", path.display()));
            return Ok(());
        }
        let backup = plan::backup_of(&path);
        match plan::read(&backup)?.filter(|_| self.displaced.iter().any(|own| own == name)) {
            Some(original) => plan.write(&path, &original).map(|()| plan.remove(&backup))?,
            None => plan.remove(&path),
        }
        Ok(())
    }
}

pub fn is_installed(folder: &Path) -> bool {
    folder.join(MANIFEST).exists()
}

/// Whether the folder holds what this program would install.
pub fn is_current(folder: &Path, program: &str) -> bool {
    let holds = |manifest: Manifest| {
        files(program).iter().all(|(name, text)| manifest.wrote(name, text.as_bytes()) && folder.join(name).exists())
    };
    Manifest::read(folder).is_ok_and(holds)
}

pub fn put(folder: &Path, program: &str, plan: &mut Plan) -> Result<(), Failure> {
    let before = Manifest::read(folder)?;
    let mut after = Manifest { version: FORMAT, files: BTreeMap::new(), displaced: before.displaced.clone() };
    for (name, text) in files(program) {
        let path = folder.join(name);
        if let Some(theirs) = plan::read(&path)?.filter(|bytes| *bytes != text.as_bytes() && !before.wrote(name, bytes))
        {
            // An earlier backup is the person's too, so it is never written over.
            let names = (1..)
                .map(|number| if number == 1 { path.clone() } else { path.with_added_extension(number.to_string()) });
            let free = names.into_iter().find(|own| !plan::backup_of(own).exists()).unwrap_or_else(|| path.clone());
            plan.back_up(&free, &theirs)?;
            plan.notes.push(format!(
                "{} was not as we wrote it, and is kept as {}.",
                path.display(),
                plan::backup_of(&free).display()
            ));
            after.displaced.extend((free == path && !before.files.contains_key(name)).then(|| name.to_owned()));
        }
        plan.write(&path, text.as_bytes())?;
        after.files.insert(name.to_owned(), secret::digest(&text));
    }
    before
        .files
        .keys()
        .filter(|name| !after.files.contains_key(*name))
        .try_for_each(|name| before.withdraw(folder, name, plan))?;
    plan.write(&folder.join(MANIFEST), format!("{:#}\n", json!(after)).as_bytes())
}

pub fn remove(folder: &Path, plan: &mut Plan) -> Result<(), Failure> {
    if !is_installed(folder) {
        plan.notes.push(format!("{} holds no skill of ours.", folder.display()));
        return Ok(());
    }
    let manifest = Manifest::read(folder)?;
    manifest.files.keys().try_for_each(|name| manifest.withdraw(folder, name, plan))?;
    plan.remove(&folder.join(MANIFEST));
    plan.remove_folder_if_empty(&folder.join("references"));
    // An agent's folder that we made would otherwise pass for that agent being installed.
    let is_usual = folder.parent().is_some_and(|parent| parent.ends_with("skills"));
    folder.ancestors().take(if is_usual { 3 } else { 1 }).for_each(|folder| plan.remove_folder_if_empty(folder));
    Ok(())
}
