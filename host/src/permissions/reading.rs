//! The rules for `Read`, as they apply to a path that a caller names or that its page loads.

use std::path::Path;

use policy::{AskCause, Verdict};
use serde_json::Map;
use shared::dialog::{Permission, Request};
use shared::rule::RuleLists;

use super::caller::Caller;
use super::judgement::Judgement;
use crate::base::page_file::Reader;
use crate::base::project::project_root;

const CALLER: Caller = Caller { reads_files: false, takes_edits: false, takes_note: false, enforces_mode: true };

/// The strictest, with the request that it is the verdict on. None if the path may be read with nobody asked.
pub(super) fn restriction(
    Reader { here, start, agents_limits }: &Reader,
    path: &Path,
    judge: impl Fn(&Permission, Caller) -> Judgement,
) -> Option<(Judgement, Request)> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let needs_a_rule = agents_limits.is_some() && real.is_absolute() && !real.starts_with(project_root(start));
    let restriction = |permission: Permission, needs_a_rule: bool| {
        let judgement = judge(&permission, CALLER);
        match judgement.verdict() {
            Verdict::Allow(_) => None,
            Verdict::Ask(AskCause::Unruled) if !needs_a_rule => None,
            Verdict::Ask(_) | Verdict::Deny(_) => Some((judgement, permission.into())),
        }
    };
    // A rule such as `Read(.env)` is about a project, so the file's own counts as well as the caller's.
    let its_folder = real.parent().filter(|_| real.is_absolute()).unwrap_or(here);
    [
        restriction(reading(&here.join(path), start, agents_limits.clone()), needs_a_rule),
        (start != here).then(|| restriction(reading(path, here, None), false)).flatten(),
        restriction(reading(&real, its_folder, None), false),
    ]
    .into_iter()
    .flatten()
    .min_by_key(|(judgement, _)| !judgement.denies())
}

fn reading(path: &Path, cwd: &Path, rules: Option<RuleLists>) -> Permission {
    let input = Map::from_iter([("file_path".to_owned(), path.to_string_lossy().into())]);
    let cwd = Some(cwd.to_string_lossy().into_owned());
    Permission { tool: "Read".to_owned(), input, cwd, rules, ..Permission::default() }
}
