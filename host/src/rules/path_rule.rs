//! The patterns of `Edit(…)` and `Read(…)`: gitignore's globs, from one of four anchors.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use shared::rule::Behavior;

use super::path::{Places, slashed, tidy};

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Whether `pattern` fits `path`. A deny or ask rule is read as widely as it can be, and an allow rule narrowly.
///
/// `source` is what a pattern with one leading slash starts from.
pub fn fits(pattern: &str, behavior: Behavior, path: &Path, source: Option<&Path>, places: &Places<'_>) -> bool {
    // A restriction holds all over the project, wherever in it the agent has gone.
    let wide = behavior != Behavior::Allow;
    let mut folders = [places.cwd.as_deref()].into_iter().chain(wide.then(|| places.project()));
    folders.any(|folder| fits_from(folder, pattern, wide, path, source, places))
}

fn fits_from(
    folder: Option<&Path>,
    pattern: &str,
    wide: bool,
    path: &Path,
    source: Option<&Path>,
    places: &Places<'_>,
) -> bool {
    let root = Path::new("/");
    let (anchor, rest, floats) = if let Some(rest) = pattern.strip_prefix("//") {
        (Some(root), rest, false)
    } else if let Some(rest) = pattern.strip_prefix("~/").or((pattern == "~").then_some("")) {
        (places.home.as_deref(), rest, false)
    } else if let Some(rest) = pattern.strip_prefix('/') {
        (source, rest, false)
    } else {
        let rest = pattern.trim_start_matches("./");
        let name = if wide { rest.strip_suffix("/**").unwrap_or(rest) } else { rest };
        let floats =
            (wide || rest == pattern) && name != ".." && !name.trim_end_matches('/').contains('/') && rest != "*";
        (folder, rest, floats)
    };
    // With no folder to start from, a restriction is looked for everywhere.
    let Some((anchor, floats)) = anchor.map(|anchor| (anchor, floats)).or(wide.then_some((root, true))) else {
        return false;
    };

    let segments: Vec<&str> = rest.split('/').filter(|segment| !segment.is_empty()).collect();
    let plain = if floats {
        0
    } else {
        segments.iter().take_while(|segment| !segment.contains(WILDCARDS) && !segment.contains('\\')).count()
    };
    let base: PathBuf = tidy(&anchor.join(segments[..plain].join("/")));
    let glob = segments[plain..].join("/");
    // What is denied by one name is denied where that name leads too.
    let bases = [Some(base.clone()), places.resolve(&base).filter(|_| wide)];
    let folds = wide && cfg!(any(windows, target_os = "macos"));
    let text = |path: &Path| if folds { slashed(path).to_lowercase() } else { slashed(path) };
    let below = |path: &str, base: &str| {
        Some(
            path.strip_prefix(base.trim_end_matches('/'))
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?
                .trim_start_matches('/')
                .to_owned(),
        )
    };
    let spellings = places.spellings(path);
    let rests: Vec<String> = bases
        .iter()
        .flatten()
        .flat_map(|base| spellings.iter().filter_map(|path| below(&text(path), &text(base))))
        .collect();
    if glob.is_empty() || rests.is_empty() {
        return !rests.is_empty();
    }

    // A pattern that names a folder covers what is in it. `src/*` as an allow rule names only what is right there.
    let reaches_in = wide || rest.ends_with('/') || !segments.last().is_some_and(|last| last.contains(WILDCARDS));
    let glob = if floats { format!("**/{glob}") } else { glob };
    let glob = glob.replace("\\{", "{").replace("\\}", "}").replace('{', "\\{").replace('}', "\\}");
    let built = GlobBuilder::new(&glob)
        .literal_separator(true)
        .backslash_escape(true)
        .allow_unclosed_class(true)
        .case_insensitive(folds)
        .build();
    let Ok(matcher) = built.map(|glob| glob.compile_matcher()) else { return wide };
    let matches = |rest: &String| {
        let mut candidates = Path::new(rest).ancestors().take(if reaches_in { usize::MAX } else { 1 });
        // Reading a folder, as a search does, reads what a `/**` covers.
        candidates.any(|candidate| !candidate.as_os_str().is_empty() && matcher.is_match(candidate))
            || (glob.ends_with("**") && (wide || rest.is_empty()) && matcher.is_match(Path::new(rest).join("_")))
    };
    rests.iter().any(matches)
}

/// Whether a shell's glob might find the last name in `pattern`, going by how the names in both begin and end.
pub fn may_find(glob: &str, pattern: &str) -> bool {
    fn ends(name: &str) -> (&str, &str) {
        (name.split(WILDCARDS).next().unwrap_or(name), name.rsplit(['*', '?', ']']).next().unwrap_or(name))
    }
    let Some(last) = pattern.rsplit('/').find(|name| !name.trim_matches('*').is_empty()) else { return true };
    let (start, end) = ends(last);
    glob.replace(['"', '\'', '\\'], "").split('/').filter(|name| !name.is_empty()).map(ends).any(|(head, tail)| {
        // A wildcard does not stand for a leading dot.
        (head.starts_with(start) || start.starts_with(head) && !(head.is_empty() && start.starts_with('.')))
            && (tail.ends_with(end) || end.ends_with(tail))
    })
}

/// The pattern for exactly this path.
pub fn exactly(path: &Path) -> String {
    let mut pattern = "/".to_owned();
    for letter in slashed(path).chars() {
        pattern.extend((WILDCARDS.contains(&letter) || letter == '\\').then_some('\\'));
        pattern.push(letter);
    }
    pattern
}
