//! The patterns of `Edit(…)` and `Read(…)`: gitignore's globs, from one of four anchors.
//!
//! `//a` starts at the root, `~/a` at the home folder, `/a` at the project, and `a` at the call's folder.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::places::{Places, tidy};
use crate::spelling::{native_path, slashed};

const WILDCARDS: [char; 3] = ['*', '?', '['];

pub struct PathPattern<'rule> {
    pub text: &'rule str,
    /// Whether to read it as widely as it can be, as for a deny or ask rule. An allow rule is read narrowly.
    pub wide: bool,
    /// What a pattern with one leading slash starts from.
    pub project: Option<&'rule Path>,
    pub places: &'rule Places<'rule>,
}

/// A pattern, split into the folder that it starts from and the rest.
struct Anchored<'rule> {
    folder: &'rule Path,
    rest: &'rule str,
    /// The rest may be found at any depth below the folder, as `*.md` is.
    at_any_depth: bool,
}

impl<'rule> Anchored<'rule> {
    /// As much of it as is a plain path, and the segments after that.
    fn split(&self) -> (PathBuf, Vec<&'rule str>) {
        let mut segments: Vec<&str> = self.rest.split('/').filter(|segment| !segment.is_empty()).collect();
        let literal_count =
            if self.at_any_depth { 0 } else { segments.iter().take_while(|segment| is_literal(segment)).count() };
        let globbed = segments.split_off(literal_count);
        let base = self.folder.join(segments.join("/"));
        (tidy(Path::new(&*native_path(&base.to_string_lossy()))), globbed)
    }
}

impl<'rule> PathPattern<'rule> {
    /// All that it fits is at or below one of these.
    pub fn bases(&self) -> Vec<PathBuf> {
        let bases = self.anchors().map(|anchored| anchored.split().0);
        bases.flat_map(|base| self.places.resolve(&base).into_iter().chain([base])).collect()
    }

    pub fn fits(&self, path: &Path) -> bool {
        self.anchors().any(|anchored| self.fits_from(&anchored, path))
    }

    /// A restriction holds all over the project, wherever in it the agent has gone, and in each checkout of it.
    fn anchors(&self) -> impl Iterator<Item = Anchored<'rule>> {
        let mut starts = vec![(self.places.cwd(), self.project)];
        if self.wide {
            starts.push((self.places.project(), self.project));
            starts.extend(self.places.other_checkouts().iter().map(|folder| (Some(&**folder), Some(&**folder))));
        }
        starts.dedup();
        starts.into_iter().filter_map(|(start, project)| self.anchor(start, project))
    }

    fn fits_from(&self, anchored: &Anchored<'rule>, path: &Path) -> bool {
        let (base, globbed) = anchored.split();
        // Most paths lack the name that is wanted, which spares the system's calls and the glob.
        if !globbed.is_empty() && !may_be_named_by(path, &globbed.join("/")) {
            return false;
        }
        let remainders = self.remainders(path, &base);
        if remainders.is_empty() {
            return false;
        }
        let Some(last_segment) = globbed.last() else { return true };

        let glob = if anchored.at_any_depth { format!("**/{}", globbed.join("/")) } else { globbed.join("/") };
        let Some(matcher) = self.compile(&glob) else { return self.wide };
        // A pattern that names a folder covers what is in it. `src/*` as an allow rule names only what is right there.
        let covers_contents = self.wide || anchored.rest.ends_with('/') || !last_segment.contains(WILDCARDS);
        remainders.iter().any(|remainder| {
            // Reading a folder, as a search does, reads what a `/**` covers.
            let counts_as_its_contents = glob.ends_with("**") && (self.wide || remainder.is_empty());
            let remainder = Path::new(remainder);
            matches_glob(&matcher, remainder, covers_contents)
                || (counts_as_its_contents && matcher.is_match(remainder.join("_")))
        })
    }

    /// `start` is the folder that a relative pattern starts from.
    fn anchor(&self, start: Option<&'rule Path>, project: Option<&'rule Path>) -> Option<Anchored<'rule>> {
        let root = Path::new("/");
        let mut at_any_depth = false;
        let (folder, rest) = if let Some(rest) = self.text.strip_prefix("//") {
            (Some(root), rest)
        } else if self.text == "~" {
            (self.places.home(), "")
        } else if let Some(rest) = self.below_home() {
            (self.places.home(), rest)
        } else if let Some(rest) = self.text.strip_prefix('/') {
            (project, rest)
        } else {
            let rest = self.text.trim_start_matches("./");
            at_any_depth = self.is_bare_name(rest);
            (start, rest)
        };
        match folder {
            Some(folder) => Some(Anchored { folder, rest, at_any_depth }),
            // With no folder to start from, a restriction is looked for everywhere.
            None if self.wide => Some(Anchored { folder: root, rest, at_any_depth: true }),
            None => None,
        }
    }

    /// A restriction is taken as it was meant, where it is spelled as for a shell.
    fn below_home(&self) -> Option<&'rule str> {
        let mut spellings = ["~/"].into_iter().chain(["$HOME/", "${HOME}/"].into_iter().filter(|_| self.wide));
        spellings.find_map(|home| self.text.strip_prefix(home))
    }

    /// Whether a relative pattern is one name with no folder before it. For a restriction, `./a` and `a/**` are too.
    fn is_bare_name(&self, rest: &str) -> bool {
        let has_dot_slash = rest != self.text;
        if rest == "*" || (has_dot_slash && !self.wide) {
            return false;
        }
        let name = if self.wide { rest.strip_suffix("/**").unwrap_or(rest) } else { rest };
        name != ".." && !name.trim_end_matches('/').contains('/')
    }

    /// What is left of `path` below `base`, for each spelling by which it lies there.
    fn remainders(&self, path: &Path, base: &Path) -> Vec<String> {
        let mut bases = vec![self.comparable(base)];
        // What is denied by one name is denied where that name leads too.
        if self.wide
            && let Some(real) = self.places.resolve(base)
        {
            bases.push(self.comparable(&real));
        }
        let mut remainders = Vec::new();
        for spelling in self.places.spellings(path) {
            let spelling = self.comparable(&spelling);
            remainders.extend(bases.iter().filter_map(|base| below(&spelling, base)).map(str::to_owned));
        }
        remainders
    }

    /// Where file systems usually ignore case, a restriction does too.
    fn ignores_case(&self) -> bool {
        self.wide && cfg!(any(windows, target_os = "macos"))
    }

    fn comparable(&self, path: &Path) -> String {
        if self.ignores_case() { slashed(path).to_lowercase() } else { slashed(path) }
    }

    fn compile(&self, glob: &str) -> Option<GlobMatcher> {
        // To gitignore braces are plain text, and to globset alternatives.
        let unescaped = glob.replace("\\{", "{").replace("\\}", "}");
        let escaped = unescaped.replace('{', "\\{").replace('}', "\\}");
        let built = GlobBuilder::new(&escaped)
            .literal_separator(true)
            .backslash_escape(true)
            .allow_unclosed_class(true)
            .case_insensitive(self.ignores_case())
            .build();
        Some(built.ok()?.compile_matcher())
    }
}

fn is_literal(segment: &str) -> bool {
    !segment.contains(WILDCARDS) && !segment.contains('\\')
}

/// The rest of `path`, if it is `base` or lies below it.
fn below<'path>(path: &'path str, base: &str) -> Option<&'path str> {
    let rest = path.strip_prefix(base.trim_end_matches('/'))?;
    if rest.is_empty() || rest.starts_with('/') { Some(rest.trim_start_matches('/')) } else { None }
}

fn matches_glob(matcher: &GlobMatcher, path: &Path, or_a_folder_above: bool) -> bool {
    let is_match = |candidate: &Path| !candidate.as_os_str().is_empty() && matcher.is_match(candidate);
    if or_a_folder_above { path.ancestors().any(is_match) } else { is_match(path) }
}

/// The last segment of a pattern that says anything of a name.
pub fn last_name(pattern: &str) -> Option<&str> {
    pattern.rsplit('/').find(|name| !name.trim_matches('*').is_empty())
}

/// False only if no name in `path` begins and ends as the pattern's last name does.
pub fn may_be_named_by(path: &Path, pattern: &str) -> bool {
    let Some(wanted) = last_name(pattern).filter(|name| !name.contains('\\')).map(str::to_lowercase) else {
        return true;
    };
    let LiteralEnds { start, end } = LiteralEnds::of(&wanted);
    path.to_string_lossy()
        .to_lowercase()
        .split(['/', std::path::MAIN_SEPARATOR])
        .any(|name| name.starts_with(start) && name.ends_with(end))
}

/// Whether a glob for one name fits all that the name in a pattern does.
pub fn covers_name(glob: &str, name: &str) -> bool {
    match glob.split_once('*') {
        Some((start, end)) if is_literal(start) && is_literal(end) => {
            name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)) && !name.contains(['[', '?'])
        }
        _ => glob == name,
    }
}

/// Whether a glob might find the last name in `pattern`, going by how the names in both begin and end. A shell's
/// wildcard does not stand for a leading dot, and one that `finds_hidden` does.
pub fn may_find(glob: &str, pattern: &str, finds_hidden: bool) -> bool {
    let Some(wanted) = last_name(pattern).map(str::to_lowercase) else { return true };
    glob.to_lowercase()
        .split('/')
        .filter(|name| !matches!(*name, "" | "." | ".."))
        .any(|name| names_may_overlap(name, &wanted, finds_hidden))
}

fn names_may_overlap(globbed: &str, wanted: &str, finds_hidden: bool) -> bool {
    let globbed = LiteralEnds::of(globbed);
    let wanted = LiteralEnds::of(wanted);
    let misses_hidden_name = !finds_hidden && globbed.start.is_empty() && wanted.start.starts_with('.');
    let starts_agree =
        globbed.start.starts_with(wanted.start) || (wanted.start.starts_with(globbed.start) && !misses_hidden_name);
    starts_agree && (globbed.end.ends_with(wanted.end) || wanted.end.ends_with(globbed.end))
}

/// The text of a name before its first wildcard, and after its last.
struct LiteralEnds<'name> {
    start: &'name str,
    end: &'name str,
}

impl<'name> LiteralEnds<'name> {
    fn of(name: &'name str) -> Self {
        Self {
            start: name.split(WILDCARDS).next().unwrap_or(name),
            end: name.rsplit(['*', '?', ']']).next().unwrap_or(name),
        }
    }
}

/// The pattern for exactly this path.
pub fn exactly(path: &Path) -> String {
    let mut pattern = "/".to_owned();
    for letter in slashed(path).chars() {
        if WILDCARDS.contains(&letter) || letter == '\\' {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
    pattern
}
