//! The patch of a working tree, a commit or a range. Nothing in the repository is written.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use shared::limits;
use tempfile::TempDir;

use crate::base::git;

/// They outrank any setting that would change a patch's form, or run another program.
const DIFF: [&str; 9] = [
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-relative",
    "--submodule=short",
    "--unified=3",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

pub(super) struct GitChanges {
    pub top: PathBuf,
    /// What is compared. With only one, the other is the working tree.
    ends: Vec<String>,
    /// The new folders that are repositories of their own, which git cannot compare.
    pub nested: Vec<String>,
    /// Holds a copy of the index that knows the new files too, and any object that it needs.
    scratch: Option<TempDir>,
}

fn line(git: &mut Command) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&git::output(git, limits::DIFF_BYTES)?).trim_end_matches('\n').to_owned())
}

fn excluding(path: &str) -> String {
    format!(":(exclude,literal){path}")
}

impl GitChanges {
    /// `range` is as `git` in a request.
    pub fn of(range: &str) -> io::Result<Self> {
        let top = PathBuf::from(line(git::command(Path::new(".")).args(["rev-parse", "--show-toplevel"]))?);
        let run = |words: &[&str]| line(git::command(&top).args(words));
        // Only a commit will do: `HEAD:.env` would name a file, past the rules.
        let commit = |name: &str| {
            let name = if name.is_empty() { "HEAD" } else { name };
            let object = run(&["rev-parse", "--verify", "--end-of-options", name]);
            let found = object.and_then(|object| run(&["rev-parse", "--verify", &format!("{object}^{{commit}}")]));
            found.map_err(|_| io::Error::other(format!("{name} is no commit of this repository")))
        };
        let or_nothing = |name: &str| commit(name).or_else(|_| run(&["hash-object", "-t", "tree", "--stdin"]));
        let ends = if range.is_empty() {
            vec![or_nothing("HEAD")?]
        } else if let Some((from, to)) = range.split_once("...") {
            vec![run(&["merge-base", &commit(from)?, &commit(to)?])?, commit(to)?]
        } else if let Some((from, to)) = range.split_once("..") {
            vec![commit(from)?, commit(to)?]
        } else {
            let one = commit(range)?;
            vec![or_nothing(&format!("{one}^"))?, one]
        };
        let mut changes = Self { top, ends, nested: Vec::new(), scratch: None };
        if range.is_empty() {
            changes.add_new_files()?;
        }
        Ok(changes)
    }

    fn add_new_files(&mut self) -> io::Result<()> {
        let own = |name: &str| {
            Ok::<_, io::Error>(self.top.join(line(git::command(&self.top).args(["rev-parse", "--git-path", name]))?))
        };
        let (scratch, index) = (TempDir::new()?, own("index")?);
        if let Ok(modified) = index.metadata().and_then(|index| index.modified()) {
            fs::copy(index, scratch.path().join("index"))?;
            // By its time, git knows which files were changed too soon after it for their own times to tell.
            File::options().write(true).open(scratch.path().join("index"))?.set_modified(modified)?;
        }
        fs::create_dir(scratch.path().join("info"))?;
        fs::write(scratch.path().join("info/alternates"), own("objects")?.as_os_str().as_encoded_bytes())?;
        self.scratch = Some(scratch);
        let new = line(self.git().args(["ls-files", "--others", "--exclude-standard", "-z"]))?;
        self.nested = new.split('\0').filter(|path| path.ends_with('/')).map(str::to_owned).collect();
        let mut git = self.git();
        git.args(["-c", "core.splitIndex=false", "add", "--intent-to-add", "--ignore-removal", "."]);
        line(git.args(self.nested.iter().map(|path| excluding(path)))).map(drop)
    }

    fn git(&self) -> Command {
        let mut git = git::command(&self.top);
        if let Some(scratch) = &self.scratch {
            git.env("GIT_INDEX_FILE", scratch.path().join("index")).env("GIT_OBJECT_DIRECTORY", scratch.path());
        }
        git
    }

    /// From the top folder.
    pub fn paths(&self) -> io::Result<Vec<String>> {
        let names = line(self.git().args(DIFF).args(["--name-only", "--no-renames", "-z"]).args(&self.ends))?;
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn patch(&self, without: &[String]) -> io::Result<Vec<u8>> {
        let mut git = self.git();
        git.args(DIFF).arg("--find-renames").args(&self.ends).arg("--");
        git::output(git.args(without.iter().map(|path| excluding(path))), limits::DIFF_BYTES)
    }
}
