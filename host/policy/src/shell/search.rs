//! Which of a folder's files are meant, where a call reads or changes all that is below it.

use serde_json::{Map, Value};

use super::options::Arguments;
use super::word::Word;
use crate::path_pattern::{self, may_find};

/// Its globs are for single names.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub excluded: Vec<String>,
    /// If there are any, only files that fit one are meant.
    pub included: Vec<String>,
    pub skips_hidden: bool,
    /// It leaves out what git ignores.
    pub skips_ignored: bool,
}

impl Search {
    pub fn everything() -> Self {
        Self::default()
    }

    /// Of grep, ripgrep and their like.
    pub fn by_options(program: &str, arguments: &Arguments<'_>) -> Self {
        let mut search = Self {
            excluded: arguments.values("--exclude --exclude-dir").map(Word::unquoted).collect(),
            included: arguments.values("--include").map(Word::unquoted).collect(),
            ..Self::default()
        };
        let is_unrestricted = arguments.options.iter().any(|option| option.name.starts_with("--no-"))
            || arguments.has("-u -U --unrestricted --untracked");
        search.skips_ignored = matches!(program, "rg" | "ag" | "git") && !is_unrestricted;
        search.skips_hidden = program == "rg" && !is_unrestricted && !arguments.has("--hidden -. -t --type");
        for glob in arguments.values("-g --glob --iglob") {
            search.add_ripgrep_glob(&glob.unquoted());
        }
        search
    }

    /// Of the tool `Grep`, which is ripgrep with hidden files.
    pub fn of_tool(input: &Map<String, Value>) -> Self {
        let mut search = Self { skips_ignored: true, ..Self::default() };
        for glob in ["glob", "include", "include_pattern"].into_iter().filter_map(|key| input.get(key)?.as_str()) {
            search.add_ripgrep_glob(glob);
        }
        search
    }

    /// One that includes wins over all that ripgrep would skip, and over an earlier one that excludes.
    fn add_ripgrep_glob(&mut self, glob: &str) {
        match glob.strip_prefix('!') {
            Some(excluded) => self.excluded.push(excluded.trim_start_matches("**/").to_owned()),
            None => {
                self.included.push(glob.rsplit('/').next().unwrap_or(glob).to_owned());
                *self = Self { included: std::mem::take(&mut self.included), ..Self::default() };
            }
        }
    }

    /// Whether it passes over all that a rule's pattern names.
    pub fn leaves_out(&self, pattern: &str) -> bool {
        let Some(name) = path_pattern::last_name(pattern) else { return false };
        // A name with no dot in it may well be a folder's, which holds files of every kind.
        let names_files = pattern.ends_with(name) && name.contains('.');
        let may_include = |glob: &String| glob.contains(['{', ' ', ',']) || may_find(glob, pattern, true);
        self.excluded.iter().any(|glob| path_pattern::covers_name(glob.trim_end_matches('/'), name))
            || (self.skips_hidden && name.starts_with('.'))
            || (names_files && !self.included.is_empty() && !self.included.iter().any(may_include))
    }
}
