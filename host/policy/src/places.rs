//! The folders around a call, and where a path really leads, through `..` and symbolic links.

use std::path::{Component, Path, PathBuf, is_separator};
use std::sync::OnceLock;

use crate::spelling::native_path;

/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

/// All that the rules ask of the file system.
pub trait Files {
    /// What `path` points to, if it is a symbolic link, or another name that the system has for a file.
    fn link(&self, path: &Path) -> Option<PathBuf>;
    fn exists(&self, path: &Path) -> bool;
    /// The line in one of the small files that tie a git worktree to its repository.
    fn first_line(&self, path: &Path) -> Option<String>;
    /// The files and folders below a folder, without those that git ignores if `skips_ignored`. None if they are too many.
    fn below(&self, folder: &Path, skips_ignored: bool) -> Option<Vec<PathBuf>>;
}

/// The folders that a call's paths and patterns start from.
#[derive(Clone)]
pub struct Places<'files> {
    pub(crate) files: &'files dyn Files,
    cwd: Option<PathBuf>,
    /// The repository that holds `cwd`, if any.
    repository: Option<PathBuf>,
    /// Set if that is a git worktree.
    origin: Option<Origin>,
    other_checkouts: OnceLock<Vec<PathBuf>>,
    home: Option<PathBuf>,
    /// agent-interact's own files, which decide what is allowed and who may answer: as written, and as they really are.
    protected: Vec<PathBuf>,
    /// The names of the folders in which agents keep a project's settings.
    pub(crate) agent_folders: Vec<&'static str>,
    /// Those of `cwd`, `repository` and `home` that are reached through a link. Either spelling is the same place.
    aliases: Vec<Target>,
}

/// The repository that a worktree was made from.
#[derive(Clone)]
struct Origin {
    folder: PathBuf,
    /// It lists the worktree too. Anybody can write a `.git` file that points to it.
    agrees: bool,
}

/// A file or folder, by both of its names.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Absolute, with `..` taken out by its text alone.
    pub written: PathBuf,
    /// What the system would open.
    pub real: PathBuf,
}

impl<'files> Places<'files> {
    pub fn new(
        files: &'files dyn Files,
        cwd: Option<&str>,
        home: Option<PathBuf>,
        mut protected: Vec<PathBuf>,
        agent_folders: Vec<&'static str>,
    ) -> Self {
        let cwd = cwd.and_then(|cwd| working_folder(files, Path::new(&*native_path(cwd))));
        let repository = cwd.as_deref().and_then(|cwd| repository_of(files, cwd, home.as_deref()));
        let mut aliases = Vec::new();
        for written in [&cwd, &repository, &home].into_iter().flatten() {
            if let Some(real) = resolve(files, written)
                && real != *written
            {
                aliases.push(Target { written: written.clone(), real });
            }
        }
        let really_protected: Vec<PathBuf> = protected.iter().filter_map(|path| resolve(files, path)).collect();
        protected.extend(really_protected);
        let origin = repository.as_deref().and_then(|repository| origin_of(files, repository));
        Self {
            files,
            cwd,
            repository,
            origin,
            other_checkouts: OnceLock::new(),
            home,
            protected,
            agent_folders,
            aliases,
        }
    }

    pub fn cwd(&self) -> Option<&Path> {
        self.cwd.as_deref()
    }

    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    pub fn project(&self) -> Option<&Path> {
        self.repository.as_deref().or(self.cwd())
    }

    /// The project that a lasting rule is saved for, which all its worktrees share.
    pub fn main_project(&self) -> Option<&Path> {
        self.origin.as_ref().filter(|origin| origin.agrees).map(|origin| origin.folder.as_path()).or(self.project())
    }

    /// The worktree that the call is made in, if it is one of this project's. A restriction holds more widely.
    pub(crate) fn worktree_of(&self, project: &Path, restricts: bool) -> Option<&Path> {
        let (origin, project) = (self.origin.as_ref()?, self.resolve(project)?);
        let is_its =
            if restricts { origin.folder.starts_with(project) } else { origin.agrees && origin.folder == project };
        self.repository.as_deref().filter(|_| is_its)
    }

    /// The repository's main folder and its worktrees, without the one that the call is made in.
    pub(crate) fn other_checkouts(&self) -> &[PathBuf] {
        self.other_checkouts.get_or_init(|| {
            let Some(here) = &self.repository else { return Vec::new() };
            let main = self.origin.as_ref().map_or(here, |origin| &origin.folder);
            let entries = self.files.below(&main.join(".git/worktrees"), false).unwrap_or_default();
            let worktree = |link: &PathBuf| {
                let named = self.resolve(&link.parent()?.join(self.files.first_line(link)?))?;
                named.parent().map(Path::to_owned)
            };
            let worktrees = entries.iter().filter(|entry| entry.ends_with("gitdir")).filter_map(worktree);
            worktrees.chain([main.clone()]).filter(|checkout| checkout != here).collect()
        })
    }

    /// Whether it is in the project, by its name and where that leads.
    pub(crate) fn holds(&self, target: &Target) -> bool {
        target.names().into_iter().all(|name| self.within_project(name).is_some())
    }

    /// None if it cannot be told: the path is relative to nothing, or its links go round in a circle.
    pub fn target(&self, given: &str) -> Option<Target> {
        let absolute = self.absolute(given)?;
        Some(Target { written: tidy(&absolute), real: self.resolve(&absolute)? })
    }

    fn absolute(&self, given: &str) -> Option<PathBuf> {
        if given.is_empty() || given.contains('\0') {
            return None;
        }
        let given = &*native_path(given);
        match given.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(is_separator) => {
                Some(self.home()?.join(rest.trim_start_matches(is_separator)))
            }
            // `~name` is another user's home folder.
            Some(_) => None,
            None if Path::new(given).is_absolute() => Some(given.into()),
            None => Some(self.cwd()?.join(given)),
        }
    }

    pub(crate) fn resolve(&self, path: &Path) -> Option<PathBuf> {
        resolve(self.files, path)
    }

    /// `path`, and its other spellings where a base folder is itself reached through a link.
    pub(crate) fn spellings(&self, path: &Path) -> Vec<PathBuf> {
        let mut spellings = vec![path.to_owned()];
        for alias in &self.aliases {
            if let Ok(rest) = path.strip_prefix(&alias.written) {
                spellings.push(alias.real.join(rest));
            }
            if let Ok(rest) = path.strip_prefix(&alias.real) {
                spellings.push(alias.written.join(rest));
            }
        }
        spellings
    }

    /// Whether a link takes it elsewhere than its name says. A link on the way to a base folder does not count.
    pub fn leads_elsewhere(&self, target: &Target) -> bool {
        !self.spellings(&target.written).contains(&target.real)
    }

    /// The rest of `path` below the project's folder.
    pub fn within_project(&self, path: &Path) -> Option<PathBuf> {
        let project = self.project()?;
        self.spellings(path).iter().find_map(|path| path.strip_prefix(project).ok().map(Path::to_owned))
    }

    /// Whether the call is made in the project at `folder`. Outside any repository, that is the folder and all below it.
    pub(crate) fn is_in_project(&self, folder: &Path) -> bool {
        match &self.repository {
            Some(repository) => self.spellings(repository).iter().any(|spelling| spelling == folder),
            None => self.cwd_is_below(folder),
        }
    }

    /// Whether the call is made in `folder`, or anywhere below it.
    pub(crate) fn cwd_is_below(&self, folder: &Path) -> bool {
        let Some(cwd) = self.cwd() else { return false };
        self.spellings(cwd).iter().any(|spelling| spelling.starts_with(folder))
    }

    pub(crate) fn protected(&self) -> impl Iterator<Item = &Path> {
        self.protected.iter().map(PathBuf::as_path)
    }
}

impl Target {
    /// Each place that a rule must account for.
    pub(crate) fn names(&self) -> Vec<&Path> {
        if self.written == self.real { vec![&self.real] } else { vec![&self.written, &self.real] }
    }
}

fn working_folder(files: &dyn Files, given: &Path) -> Option<PathBuf> {
    if !given.is_absolute() {
        return None;
    }
    // A `..` may follow a link, so its text does not say where it leads.
    let climbs = given.components().any(|part| part == Component::ParentDir);
    if climbs { resolve(files, given) } else { Some(tidy(given)) }
}

/// A repository of dotfiles in the home folder does not make one project of all that is below it.
fn repository_of(files: &dyn Files, cwd: &Path, home: Option<&Path>) -> Option<PathBuf> {
    let mut below_home = cwd.ancestors().take_while(|folder| Some(*folder) != home);
    below_home.find(|folder| files.exists(&folder.join(".git"))).map(Path::to_owned)
}

/// A worktree's `.git` is a file that names `ORIGIN/.git/worktrees/NAME`, and the file `gitdir` in there names it back.
fn origin_of(files: &dyn Files, worktree: &Path) -> Option<Origin> {
    let named = files.first_line(&worktree.join(".git"))?;
    let entry = resolve(files, &worktree.join(named.strip_prefix("gitdir: ")?))?;
    let shared = entry.parent().filter(|folder| folder.ends_with("worktrees"))?.parent()?;
    let is_hidden = shared.file_name()?.as_encoded_bytes().starts_with(b".");
    let named_back = files.first_line(&entry.join("gitdir")).and_then(|path| resolve(files, &entry.join(path)));
    let agrees = named_back.is_some() && named_back == resolve(files, &worktree.join(".git"));
    Some(Origin { folder: if is_hidden { shared.parent()? } else { shared }.to_owned(), agrees })
}

/// Takes out `.` and `..` by the text alone.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                tidied.pop();
            }
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => tidied.push(part),
        }
    }
    tidied
}

/// Goes step by step, as the system does: a `..` after a link climbs from its target. The end need not exist.
fn resolve(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let mut remaining = steps_last_first(path);
    let mut real = PathBuf::new();
    let mut links_followed = 0;
    while let Some(step) = remaining.pop() {
        match step.components().next()? {
            Component::CurDir => {}
            Component::ParentDir => {
                real.pop();
            }
            Component::RootDir | Component::Prefix(_) => real.push(step),
            Component::Normal(name) => match files.link(&real.join(name)) {
                Some(_) if links_followed == MAX_LINKS => return None,
                Some(target) => {
                    links_followed += 1;
                    remaining.extend(steps_last_first(&target));
                }
                None => real.push(name),
            },
        }
    }
    Some(real)
}

fn steps_last_first(path: &Path) -> Vec<PathBuf> {
    path.components().rev().map(|part| PathBuf::from(part.as_os_str())).collect()
}
