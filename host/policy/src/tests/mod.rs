//! Verdicts, in a project at `/proj` of a user at `/home/u`.

mod commands;
mod everyday;
mod files;
mod joining;
mod modes;
mod offers;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::dialog::Permission;
use shared::rule::Behavior;

use crate::{Files, Places, Policy, ToolCall};

struct Links;

impl Files for Links {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        let links = [
            ("/proj/src/out", "/home/u/elsewhere"),
            ("/proj/src/note.txt", "../../home/u/private/note.txt"),
            ("/proj/loop", "loop"),
            ("/home/u/vault", "/mnt/vault"),
            ("/shortcut", "/proj"),
        ];
        links.iter().find(|(from, _)| path == Path::new(from)).map(|(_, to)| to.into())
    }

    fn exists(&self, path: &Path) -> bool {
        ["/proj", "/proj/src", "/proj/.git", "/work/tree/.git", "/work/fake/.git"]
            .iter()
            .any(|known| path == Path::new(known))
    }

    fn first_line(&self, path: &Path) -> Option<String> {
        match path.to_str()? {
            "/work/tree/.git" | "/work/fake/.git" => Some("gitdir: /proj/.git/worktrees/tree".into()),
            "/proj/.git/worktrees/tree/gitdir" => Some("/work/tree/.git".into()),
            _ => None,
        }
    }

    fn below(&self, folder: &Path, skips_ignored: bool) -> Option<Vec<PathBuf>> {
        let tracked = ["/proj/src/main.rs", "/proj/docs/keep.txt", "/proj/.git/worktrees/tree/gitdir"].into_iter();
        let all = tracked.chain((!skips_ignored).then_some("/proj/deploy/.env")).map(PathBuf::from);
        (!folder.ends_with("node_modules")).then(|| all.filter(|file| file.starts_with(folder)).collect())
    }
}

fn permission(mut request: Value) -> Permission {
    if request.get("cwd").is_none() {
        request["cwd"] = "/proj".into();
    }
    serde_json::from_value(request).unwrap()
}

fn places(permission: &Permission) -> Places<'static> {
    let protected = vec!["/home/u/.config/agent-interact/rules.toml".into()];
    Places::new(
        &Links,
        permission.cwd.as_deref(),
        Some("/home/u".into()),
        protected,
        vec![".claude", ".codex", ".cursor", ".gemini"],
    )
}

/// With no saved rules, so that only those in the request are in force.
fn policy(permission: &Permission) -> Policy<'static> {
    Policy::new(permission, &[], None, places(permission))
}

fn verdict(request: Value) -> Behavior {
    let permission = permission(request);
    policy(&permission).judge(&ToolCall::new(&permission)).behavior()
}

fn bash(rules: &Value, command: &str) -> Value {
    json!({"tool": "Bash", "input": {"command": command}, "rules": rules})
}

#[track_caller]
fn assert_all(expected: Behavior, cases: &[&str], request: impl Fn(&str) -> Value) {
    let wrong: Vec<_> =
        cases.iter().map(|case| (case, verdict(request(case)))).filter(|(_, found)| *found != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}
