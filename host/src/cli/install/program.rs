//! The path by which agents start us. It must outlast an upgrade, a new Node.js and the cache of `npx`.

use std::path::{Path, PathBuf};

use super::plan::{self, Plan};
use crate::base::error::Error;
use crate::base::programs;

pub struct Program {
    pub path: String,
    /// The folder in a package manager's keeping that `path` and the programs beside it are copies from.
    source: Option<PathBuf>,
}

impl Program {
    pub fn find(home: &Path) -> Result<Self, Error> {
        let running =
            std::env::current_exe().map_err(|error| Error::internal("This program's path is not known", error))?;
        let source = running.parent().filter(|folder| is_in_package(folder));
        let path = match (source, which::which(programs::COMMAND)) {
            (Some(_), _) => programs::file_in(&folder_of_copies(home), programs::COMMAND),
            // A link on the PATH outlasts an upgrade that moves the file behind it.
            (None, Ok(link)) if link.is_absolute() && link.canonicalize().ok() == running.canonicalize().ok() => link,
            (None, _) => running.clone(),
        };
        let not_text =
            |_| Error::internal("This program's path is not text", "move it to a folder whose name is UTF-8");
        Ok(Self { path: path.into_os_string().into_string().map_err(not_text)?, source: source.map(Path::to_owned) })
    }

    /// Each program's own file, and its copy.
    fn copies(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        let folders = self.source.iter().zip(Path::new(&self.path).parent());
        let pairs = folders.flat_map(|(from, to)| {
            programs::ALL.map(|name| (programs::file_in(from, name), programs::file_in(to, name)))
        });
        pairs.filter(|(original, _)| original.is_file())
    }

    pub(super) fn plan_copies(&self, plan: &mut Plan) -> Result<(), Error> {
        self.copies().try_for_each(|(original, copy)| plan.copy_program(&original, &copy))
    }

    /// The skill and the allow rules call the command by its name. What `npx` puts on the `PATH` goes when it ends.
    pub(super) fn note_if_off_path(&self, plan: &mut Plan) {
        let mut found = which::which_all(programs::COMMAND).into_iter().flatten();
        if found.all(|file| is_in_package(&file))
            && let Some(folder) = Path::new(&self.path).parent()
        {
            plan.note(format!("Add {} to your PATH, so that agents find the command.", folder.display()));
        }
    }

    /// Whether the package has been upgraded since its programs were copied.
    pub fn has_stale_copies(&self) -> bool {
        let differs = |(original, copy): (PathBuf, PathBuf)| {
            copy.exists() && plan::read(&original).ok() != plan::read(&copy).ok()
        };
        self.copies().any(differs)
    }
}

fn is_in_package(path: &Path) -> bool {
    path.iter().any(|name| name == "node_modules")
}

/// They stay, since a project's settings may name them.
pub(super) fn note_copies_left(home: &Path, plan: &mut Plan) {
    let folder = folder_of_copies(home);
    if folder.is_dir() {
        plan.note(format!("Delete {} too, once no agent or project uses the programs in it.", folder.display()));
    }
}

/// Not under `XDG_DATA_HOME`, which differs between a terminal and an editor that is a snap.
fn folder_of_copies(home: &Path) -> PathBuf {
    let below = if cfg!(windows) {
        ["AppData", "Local", "Programs", "agent-interact"]
    } else {
        [".local", "share", "agent-interact", "bin"]
    };
    home.join(PathBuf::from_iter(below))
}
