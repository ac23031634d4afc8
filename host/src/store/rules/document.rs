//! Reads and edits the TOML of `rules.toml`, keeping its comments and its order.

use std::path::Path;

use shared::rule::{Behavior, Rule, SavedRule};
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, Value};

use super::saved;

const VERSION: i64 = 1;

pub const TEMPLATE: &str = r#"# Permission rules for agent-interact. You may edit this file: comments and order are kept.
#
# A rule is Tool or Tool(specifier): "Bash(npm test *)", "Edit(src/**)", "WebFetch(domain:docs.rs)".
# deny wins over ask, and ask over allow. `agent-interact rules check` shows what decides a call.
version = 1

# These apply everywhere. The same three lists under [projects."/path/to/project"] apply there alone.
allow = []
ask = []
deny = []
"#;

/// The rules that could be read, and what is wrong with the rest.
#[derive(Default)]
pub struct Contents {
    pub rules: Vec<SavedRule>,
    pub errors: Vec<String>,
}

pub fn read(document: &DocumentMut) -> Contents {
    let mut contents = Contents::default();
    if document.get("version").is_some_and(|version| version.as_integer() != Some(VERSION)) {
        contents.errors.push(format!("version must be {VERSION}; a later format needs a later agent-interact"));
    }
    for (key, item) in document.iter() {
        if !matches!(key, "version" | "projects") {
            contents.read_list(key, item, None);
        }
    }
    if let Some(projects) = document.get("projects") {
        contents.read_projects(projects);
    }
    contents
}

impl Contents {
    fn read_projects(&mut self, projects: &Item) {
        let Some(projects) = projects.as_table_like() else {
            self.errors.push("projects must be a table".to_owned());
            return;
        };
        for (project, item) in projects.iter() {
            let is_absolute = project.starts_with('~') || Path::new(project).is_absolute();
            match item.as_table_like() {
                Some(lists) if is_absolute => {
                    for (key, list) in lists.iter() {
                        self.read_list(key, list, Some(project));
                    }
                }
                _ => self
                    .errors
                    .push(format!("projects.{project:?} must be a table, named by the project's absolute path")),
            }
        }
    }

    fn read_list(&mut self, key: &str, item: &Item, project: Option<&str>) {
        let behavior = Behavior::ALL.into_iter().find(|behavior| behavior.name() == key);
        let (Some(behavior), Some(list)) = (behavior, item.as_array()) else {
            self.errors.push(format!("{key:?} must be one of the lists allow, ask and deny"));
            return;
        };
        for value in list {
            let Some(text) = value.as_str() else {
                self.errors.push(format!("{key} must hold only strings"));
                continue;
            };
            match Rule::parse(text) {
                Ok(_) => self.rules.push(saved::lasting(text, behavior, project)),
                Err(error) => self.errors.push(error),
            }
        }
    }
}

/// The list for such rules, which is added if it is missing. None if something else is in its place.
pub fn list_in<'document>(
    document: &'document mut DocumentMut,
    project: Option<&str>,
    behavior: Behavior,
) -> Option<&'document mut Array> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    if let Some(project) = project {
        // An implicit table gets no `[projects]` line of its own.
        let mut projects = Table::new();
        projects.set_implicit(true);
        let projects = table.entry("projects").or_insert(Item::Table(projects)).as_table_like_mut()?;
        table = projects.entry(project).or_insert(toml_edit::table()).as_table_like_mut()?;
    }
    table.entry(behavior.name()).or_insert(toml_edit::value(Array::new())).as_array_mut()
}

/// Adds a rule that is not yet there on a line of its own, after any comment that ends the list.
pub fn add(list: &mut Array, rule: &str) {
    if position(list, rule).is_some() {
        return;
    }
    let mut comments = comments_in(Some(list.trailing()));
    if let Some(last) = list.iter_mut().last() {
        comments.insert_str(0, &comments_in(last.decor().suffix()));
        last.decor_mut().set_suffix("");
    }
    list.push_formatted(Value::from(rule).decorated(format!("{comments}\n    "), ""));
    list.set_trailing("\n");
    list.set_trailing_comma(true);
}

/// Removes a rule wherever it stands in the list. The comments around it may be about its neighbour, so they stay.
pub fn remove(list: &mut Array, rule: &str) {
    while let Some(index) = position(list, rule) {
        let removed = list.remove(index);
        let comments = comments_in(removed.decor().prefix()) + &comments_in(removed.decor().suffix());
        match list.get_mut(index) {
            Some(next) => {
                let prefix = after_comments(&comments, next.decor().prefix());
                next.decor_mut().set_prefix(prefix);
            }
            None => list.set_trailing(after_comments(&comments, Some(list.trailing()))),
        }
    }
}

fn position(list: &Array, rule: &str) -> Option<usize> {
    list.iter().position(|value| value.as_str() == Some(rule))
}

/// The comments and blanks that toml_edit keeps beside a value.
fn text_of(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or_default()
}

fn comments_in(decor: Option<&RawString>) -> String {
    text_of(decor).trim_end().to_owned()
}

/// A comment runs to the end of its line, so what follows it must start on another.
fn after_comments(comments: &str, decor: Option<&RawString>) -> String {
    let text = text_of(decor);
    if comments.is_empty() || text.trim_start_matches(' ').starts_with('\n') {
        format!("{comments}{text}")
    } else {
        format!("{comments}\n{text}")
    }
}
