//! Where a path really leads, through `..` and symbolic links.

use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const LINKS: u32 = 40;

/// All that the rules ask of the file system. No file is opened.
pub trait Files {
    /// What `path` points to, if it is a symbolic link.
    fn link(&self, path: &Path) -> Option<PathBuf>;
    fn exists(&self, path: &Path) -> bool;
}

pub struct Disk;

impl Files for Disk {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        std::fs::read_link(path).ok()
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }
}

/// The folders that a call's paths and patterns start from.
#[derive(Clone)]
pub struct Places<'files> {
    files: &'files dyn Files,
    pub cwd: Option<PathBuf>,
    /// The repository that holds `cwd`, if any.
    pub repository: Option<PathBuf>,
    pub home: Option<PathBuf>,
    /// Our own files that decide what is allowed, and who may answer.
    own: Vec<PathBuf>,
    /// A base folder as written, and as it really is. Either spelling is the same place.
    aliases: Vec<(PathBuf, PathBuf)>,
}

/// A file that a call names.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Absolute, with `..` taken out by its text alone.
    pub written: PathBuf,
    /// What the system would open.
    pub real: PathBuf,
}

impl<'files> Places<'files> {
    pub fn new(files: &'files dyn Files, cwd: Option<&str>, home: Option<PathBuf>, own: Vec<PathBuf>) -> Self {
        let cwd = cwd.map(Path::new).filter(|cwd| cwd.is_absolute());
        let climbs = |cwd: &Path| cwd.components().any(|part| part == Component::ParentDir);
        let cwd = cwd.and_then(|cwd| if climbs(cwd) { resolve(files, cwd) } else { Some(tidy(cwd)) });
        // A repository of dotfiles in the home folder does not make one project of all that is below it.
        let mut below_home =
            cwd.iter().flat_map(|cwd| cwd.ancestors()).take_while(|folder| Some(*folder) != home.as_deref());
        let repository = below_home.find(|folder| files.exists(&folder.join(".git"))).map(Path::to_owned);
        let bases = [&cwd, &repository, &home].into_iter().flatten();
        let aliases =
            bases.filter_map(|base| Some((base.clone(), resolve(files, base).filter(|real| real != base)?))).collect();
        let own = own.iter().flat_map(|folder| [Some(folder.clone()), resolve(files, folder)]).flatten().collect();
        Self { files, cwd, repository, home, own, aliases }
    }

    pub fn project(&self) -> Option<&Path> {
        self.repository.as_deref().or(self.cwd.as_deref())
    }

    /// None if it cannot be told: the path is relative to nothing, or its links go round in a circle.
    pub fn target(&self, given: &str) -> Option<Target> {
        let whole = match given.strip_prefix('~') {
            _ if given.is_empty() || given.contains('\0') => return None,
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                self.home.as_ref()?.join(rest.trim_start_matches('/'))
            }
            Some(_) => return None,
            None if Path::new(given).is_absolute() => given.into(),
            None => self.cwd.as_ref()?.join(given),
        };
        Some(Target { written: tidy(&whole), real: self.resolve(&whole)? })
    }

    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        resolve(self.files, path)
    }

    /// `path`, and its other spellings where a base folder is itself reached through a link.
    pub fn spellings(&self, path: &Path) -> Vec<PathBuf> {
        let swaps = self.aliases.iter().flat_map(|(written, real)| [(written, real), (real, written)]);
        [path.to_owned()]
            .into_iter()
            .chain(swaps.filter_map(|(from, to)| Some(to.join(path.strip_prefix(from).ok()?))))
            .collect()
    }

    /// The rest of `path` below the project's folder.
    pub fn within_project(&self, path: &Path) -> Option<PathBuf> {
        let project = self.project()?;
        self.spellings(path).iter().find_map(|path| path.strip_prefix(project).ok().map(Path::to_owned))
    }

    pub fn is_ours(&self, target: &Target) -> bool {
        self.own.iter().any(|own| target.written.starts_with(own) || target.real.starts_with(own))
    }
}

impl Target {
    /// Each place that a rule must account for.
    pub fn forms(&self) -> Vec<&Path> {
        if self.written == self.real { vec![&self.real] } else { vec![&self.written, &self.real] }
    }
}

pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

/// Goes step by step, as the system does: a `..` after a link climbs from its target. The end need not exist.
fn resolve(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let steps = |path: &Path| path.components().rev().map(|part| PathBuf::from(part.as_os_str())).collect::<Vec<_>>();
    let (mut ahead, mut real, mut links) = (steps(path), PathBuf::new(), 0);
    while let Some(step) = ahead.pop() {
        match step.components().next()? {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::RootDir | Component::Prefix(_) => real.push(step),
            Component::Normal(name) => match files.link(&real.join(name)) {
                Some(_) if links == LINKS => return None,
                Some(target) => {
                    links += 1;
                    ahead.extend(steps(&target));
                }
                None => real.push(name),
            },
        }
    }
    Some(real)
}

/// A path as patterns are written: `C:\a` is `/c/a`.
pub fn slashed(path: &Path) -> String {
    let part = |part: Component<'_>| match part {
        Component::RootDir => None,
        Component::Prefix(drive) => Some(
            drive
                .as_os_str()
                .to_string_lossy()
                .replace([':', '?'], "")
                .trim_matches('\\')
                .replace('\\', "/")
                .to_lowercase(),
        ),
        other => Some(other.as_os_str().to_string_lossy().into_owned()),
    };
    format!("/{}", path.components().filter_map(part).collect::<Vec<_>>().join("/"))
}
