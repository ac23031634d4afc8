//! Reads and edits the TOML of `rules.toml`, keeping its comments and its order.

use std::path::Path;

use shared::rule::{Behavior, Life, Rule, SavedRule};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use crate::secret;

const FORMAT: i64 = 1;

pub(super) const TEMPLATE: &str = r#"# Permission rules for agent-interact. You may edit this file: comments and order are kept.
#
# A rule is Tool or Tool(specifier): "Bash(npm test *)", "Edit(src/**)", "WebFetch(domain:docs.rs)".
# deny wins over ask, and ask over allow. `agent-interact rules check` shows what decides a call.
version = 1

# These apply everywhere. The same three lists under [projects."/path/to/project"] apply there alone.
allow = []
ask = []
deny = []
"#;

pub(super) fn identified(rule: SavedRule) -> SavedRule {
    let essence = serde_json::json!([rule.rule, rule.behavior, rule.project, rule.session, rule.subagent]);
    SavedRule { id: format!("r-{}", &secret::digest(&essence.to_string())[..10]), ..rule }
}

pub(super) fn lasting(rule: &str, behavior: Behavior, project: Option<&str>) -> SavedRule {
    let (scope, project) =
        (if project.is_some() { Life::Project } else { Life::Everywhere }, project.map(str::to_owned));
    identified(SavedRule {
        id: String::new(),
        rule: rule.to_owned(),
        behavior,
        scope,
        project,
        session: None,
        subagent: None,
        expires_at: None,
    })
}

pub(super) fn read(document: &DocumentMut, rules: &mut Vec<SavedRule>, faults: &mut Vec<String>) {
    if document.get("version").is_some_and(|version| version.as_integer() != Some(FORMAT)) {
        faults.push(format!("version must be {FORMAT}; a later format needs a later agent-interact"));
    }
    read_lists(document.as_table(), None, rules, faults);
    let Some(projects) = document.get("projects") else { return };
    let Some(projects) = projects.as_table_like() else { return faults.push("projects must be a table".to_owned()) };
    for (project, lists) in projects.iter() {
        match lists.as_table_like().filter(|_| project.starts_with('~') || Path::new(project).is_absolute()) {
            Some(lists) => read_lists(lists, Some(project), rules, faults),
            None => faults.push(format!("projects.{project:?} must be a table, named by the project's absolute path")),
        }
    }
}

fn read_lists(table: &dyn TableLike, project: Option<&str>, rules: &mut Vec<SavedRule>, faults: &mut Vec<String>) {
    for (key, item) in table.iter().filter(|(key, _)| project.is_some() || !matches!(*key, "version" | "projects")) {
        let Some((behavior, list)) =
            Behavior::ALL.into_iter().find(|behavior| behavior.name() == key).zip(item.as_array())
        else {
            faults.push(format!("{key:?} must be one of the lists allow, ask and deny"));
            continue;
        };
        for value in list {
            match value
                .as_str()
                .ok_or_else(|| format!("{key} must hold only strings"))
                .and_then(|rule| Rule::parse(rule).map(|_| rule))
            {
                Ok(rule) => rules.push(lasting(rule, behavior, project)),
                Err(fault) => faults.push(fault),
            }
        }
    }
}

pub(super) fn list_in<'document>(
    document: &'document mut DocumentMut,
    project: Option<&str>,
    behavior: Behavior,
) -> Option<&'document mut Array> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    if let Some(project) = project {
        let mut projects = Table::new();
        projects.set_implicit(true);
        let projects = table.entry("projects").or_insert(Item::Table(projects)).as_table_like_mut()?;
        table = projects.entry(project).or_insert(toml_edit::table()).as_table_like_mut()?;
    }
    table.entry(behavior.name()).or_insert(toml_edit::value(Array::new())).as_array_mut()
}

fn decoration(text: Option<&toml_edit::RawString>) -> String {
    text.and_then(toml_edit::RawString::as_str).unwrap_or_default().trim_end().to_owned()
}

/// Adds a rule on a line of its own, after any comment that ends the list.
pub(super) fn append(list: &mut Array, rule: &str) {
    let mut before = decoration(Some(list.trailing()));
    if let Some(last) = list.iter_mut().last() {
        before.insert_str(0, &decoration(last.decor().suffix()));
        last.decor_mut().set_suffix("");
    }
    list.push_formatted(toml_edit::Value::from(rule).decorated(format!("{before}\n    "), ""));
    list.set_trailing("\n");
    list.set_trailing_comma(true);
}

/// Removes a rule. The comments before it may be about its neighbour, so they stay.
pub(super) fn take_out(list: &mut Array, rule: &str) {
    while let Some(index) =
        (0..list.len()).find(|index| list.get(*index).and_then(toml_edit::Value::as_str) == Some(rule))
    {
        let gone = list.remove(index);
        let comments = decoration(gone.decor().prefix()) + &decoration(gone.decor().suffix());
        let after = |text: Option<&toml_edit::RawString>| {
            let text = text.and_then(toml_edit::RawString::as_str).unwrap_or_default();
            if comments.is_empty() || text.trim_start_matches(' ').starts_with('\n') {
                format!("{comments}{text}")
            } else {
                format!("{comments}\n{text}")
            }
        };
        match list.get_mut(index) {
            Some(next) => {
                let prefix = after(next.decor().prefix());
                next.decor_mut().set_prefix(prefix);
            }
            None => list.set_trailing(after(Some(list.trailing()))),
        }
    }
}
