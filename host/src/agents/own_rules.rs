//! An agent's own rules, which it keeps in its settings and its options. Nothing that we allow may get around them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::dialog::Permission;
use shared::rule::{Behavior, RuleLists};

use super::surroundings::Surroundings;

/// The rules that the agent was given with these options. Commas and blanks part them, except in brackets.
pub(super) fn in_options(names: &[&str], around: &dyn Surroundings) -> Vec<String> {
    let values = around.agent_process().map(|agent| agent.values(names)).unwrap_or_default();
    values.into_iter().flat_map(split).collect()
}

fn split(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let is_gap = |letter: char| {
        depth = (depth + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
        depth == 0 && (letter == ',' || letter.is_whitespace())
    };
    list.split(is_gap).filter(|rule| !rule.is_empty()).map(str::to_owned).collect()
}

/// The names of the options that add to a list of `permissions` in settings like Claude Code's.
pub(super) struct Options {
    pub allow: &'static [&'static str],
    pub deny: &'static [&'static str],
    pub folders: &'static [&'static str],
}

impl Options {
    pub(super) fn as_settings(&self, around: &dyn Surroundings) -> Value {
        let folders = around.agent_process().map(|agent| agent.values(self.folders)).unwrap_or_default();
        let (allow, deny) = (in_options(self.allow, around), in_options(self.deny, around));
        json!({"permissions": {"allow": allow, "deny": deny, "additionalDirectories": folders}})
    }
}

fn listed<'settings>(all: &'settings [Value], key: &'settings str) -> impl Iterator<Item = &'settings str> {
    all.iter().flat_map(move |settings| settings["permissions"][key].as_array()).flatten().filter_map(Value::as_str)
}

/// The rules about reading in settings like Claude Code's.
pub(super) fn for_reading(all: &[Value]) -> RuleLists {
    let of =
        |behavior: Behavior| listed(all, behavior.name()).filter(|rule| rule.starts_with("Read")).map(str::to_owned);
    let from_root = |folder: &str| if folder.starts_with('/') { "/" } else { "" };
    let folders = listed(all, "additionalDirectories").map(|folder| format!("Read({}{folder}/**)", from_root(folder)));
    RuleLists {
        allow: of(Behavior::Allow).chain(folders).collect(),
        ask: of(Behavior::Ask).collect(),
        deny: of(Behavior::Deny).collect(),
    }
}

/// The agent may be asking because a rule of its own insists, and then no rule of ours is to answer.
pub(super) fn for_asking(all: &[Value]) -> Option<RuleLists> {
    let ask: Vec<String> = listed(all, Behavior::Ask.name()).map(str::to_owned).collect();
    (!ask.is_empty()).then(|| RuleLists { ask, ..RuleLists::default() })
}

/// The folder whose settings are in force: the one that the agent was started in, wherever a call has gone since.
pub(super) fn project_of(call: &Permission, around: &dyn Surroundings) -> PathBuf {
    around.agent_folder().unwrap_or(Path::new(call.cwd.as_deref().unwrap_or_default())).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_not_split_inside_a_rule() {
        assert_eq!(split("Bash(git log a,b) Edit,Read(.env), "), ["Bash(git log a,b)", "Edit", "Read(.env)"]);
    }
}
