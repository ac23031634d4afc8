//! The project that a folder belongs to.

use std::path::Path;

/// The name of a folder's repository, or else its own.
pub fn project_name(folder: &Path) -> Option<String> {
    Some(project_root(folder).file_name()?.to_string_lossy().into_owned())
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
