//! The project that a folder belongs to.

use std::path::{Path, PathBuf};

/// The name of a folder's repository, or else its own.
pub fn project_name(folder: &Path) -> Option<String> {
    Some(project_root(folder).file_name()?.to_string_lossy().into_owned())
}

/// The branch that a folder's repository or worktree is on. None if it is on none.
pub fn branch_of(folder: &Path) -> Option<String> {
    let text = |file: PathBuf| file.is_file().then(|| std::fs::read_to_string(file).ok()).flatten();
    let root = project_root(folder);
    let link = text(root.join(".git"));
    let git = root.join(link.as_deref().and_then(|link| link.trim().strip_prefix("gitdir: ")).unwrap_or(".git"));
    // A repository that keeps its references in a table has this in their place.
    let branch = text(git.join("HEAD"))?.trim().strip_prefix("ref: refs/heads/")?.to_owned();
    (branch != ".invalid").then_some(branch)
}

/// The top of a folder's repository, or else the folder. A repository of dotfiles in the home folder does not count.
pub fn project_root(folder: &Path) -> &Path {
    let home = etcetera::home_dir().ok();
    folder
        .ancestors()
        .take_while(|folder| Some(*folder) != home.as_deref())
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(folder)
}
