//! Verdicts, in a project at `/proj` of a user at `/home/u`.

mod commands;
mod files;
mod joining;
mod modes;
mod offers;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::dialog::Permission;
use shared::rule::Behavior;

use super::path::Files;
use super::store::Saved;
use super::{Call, Judge, Places, judge};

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
        path == Path::new("/proj/.git")
    }
}

fn with_judge<T>(mut request: Value, action: impl FnOnce(&Permission, &Judge<'_>) -> T) -> T {
    request["cwd"] = request.get("cwd").cloned().unwrap_or("/proj".into());
    let permission: Permission = serde_json::from_value(request).unwrap();
    let places = Places::new(
        &Links,
        permission.cwd.as_deref(),
        Some("/home/u".into()),
        vec!["/home/u/.config/agent-interact".into()],
    );
    let (call, rulings) = (Call::new(&permission), Saved::default().rulings(&permission, &places));
    action(&permission, &Judge { call: &call, rulings: &rulings, places: &places })
}

fn verdict(request: Value) -> Behavior {
    with_judge(request, |permission, judging| {
        judge(permission, judging.call, judging.rulings, None, judging.places).behavior
    })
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
