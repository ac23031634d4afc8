//! The rules in force for one call: which they are, and which tools and paths each is about.

use std::path::{Path, PathBuf};

use shared::dialog::Permission;
use shared::rule::{Behavior, Life, Rule, SavedRule};

use crate::call::{ToolAction, ToolCall};
use crate::path_pattern::PathPattern;
use crate::places::Places;
use crate::text_pattern::TextPattern;

#[derive(Clone, Debug)]
pub struct ActiveRule {
    rule: Rule,
    pub behavior: Behavior,
    /// It is a session's, which one key saves. Its wildcard then stands for no risk, and for no file outside the project.
    pub is_confined: bool,
    /// What its `/path` patterns start from: the project that it was saved for, and a worktree of that.
    projects: Vec<PathBuf>,
}

/// The saved rules that apply to this request, then the rules that came with it.
pub fn in_force(saved: &[SavedRule], permission: &Permission, places: &Places<'_>) -> Vec<ActiveRule> {
    let mut rules: Vec<ActiveRule> =
        saved.iter().filter_map(|saved| ActiveRule::from_saved(saved, permission, places)).collect();
    if let Some(lists) = &permission.rules {
        for behavior in Behavior::ALL {
            rules.extend(lists.of(behavior).iter().filter_map(|text| ActiveRule::parse(text, behavior)));
        }
    }
    for rule in rules.iter_mut().filter(|rule| rule.restricts() && rule.may_mean_the_root(places)) {
        rule.projects.extend(places.project().filter(|_| rule.projects.is_empty()).map(Path::to_owned));
        rule.projects.push("/".into());
    }
    rules
}

/// The sub-agent that a session rule for this request belongs to. A sub-agent never has its parent's session rules.
pub fn session_subagent(permission: &Permission) -> Option<String> {
    permission.subagent.as_ref().map(|subagent| subagent.id.clone().unwrap_or_default())
}

/// Keeps the first of each text, in order.
pub fn without_duplicates(mut rules: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    rules.retain(|rule| seen.insert(rule.clone()));
    rules
}

impl ActiveRule {
    pub fn parse(text: &str, behavior: Behavior) -> Option<Self> {
        Some(Self { rule: Rule::parse(text).ok()?, behavior, is_confined: false, projects: Vec::new() })
    }

    pub fn confined(self) -> Self {
        Self { is_confined: true, ..self }
    }

    /// None if the rule is for another session or another project.
    fn from_saved(saved: &SavedRule, permission: &Permission, places: &Places<'_>) -> Option<Self> {
        let same_session = saved.session == permission.session && saved.subagent == session_subagent(permission);
        if saved.scope == Life::Session && !same_session {
            return None;
        }
        let rule = Self { is_confined: saved.scope == Life::Session, ..Self::parse(&saved.rule, saved.behavior)? };
        let Some(project) = &saved.project else { return Some(rule) };

        let project = places.target(project)?.written;
        // A restriction also holds in a repository inside the project, such as a submodule.
        let applies = if rule.restricts() { places.cwd_is_below(&project) } else { places.is_in_project(&project) };
        let worktree = places.worktree_of(&project, rule.restricts());
        let mut projects: Vec<PathBuf> = worktree.map(Path::to_owned).into_iter().collect();
        if applies || (rule.restricts() && worktree.is_some()) {
            projects.push(project);
        }
        (!projects.is_empty()).then_some(Self { projects, ..rule })
    }

    /// Whether its pattern is like `/etc/hosts`: it starts from the project, in which there is no such folder.
    fn may_mean_the_root(&self, places: &Places<'_>) -> bool {
        let first = self.specifier().and_then(|pattern| pattern.strip_prefix('/')?.split_once('/'));
        first.is_some_and(|(name, _)| {
            let is_in = |folder: &Path| places.files.exists(&folder.join(name));
            !name.is_empty() && is_in(Path::new("/")) && !places.project().is_some_and(is_in)
        })
    }

    /// The rule as it was written.
    pub fn text(&self) -> String {
        self.rule.to_string()
    }

    pub fn tool(&self) -> &str {
        &self.rule.tool
    }

    /// What stands in its brackets, for a restriction without quotes around it. None: the rule is about the whole tool.
    pub fn specifier(&self) -> Option<&str> {
        let written = self.rule.specifier.as_deref()?;
        let in_quotes =
            |quote| written.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote));
        Some(['"', '\''].into_iter().filter(|_| self.restricts()).find_map(in_quotes).unwrap_or(written))
    }

    /// Whether it is a deny or an ask rule.
    pub fn restricts(&self) -> bool {
        self.behavior != Behavior::Allow
    }

    /// Whether its tool is this call's. `Edit` covers every tool that writes, and so does a denied `Read`.
    pub fn names_tool(&self, call: &ToolCall<'_>) -> bool {
        let tool = self.tool();
        let names_action = match call.action {
            ToolAction::Write(_) => tool == "Edit" || (tool == "Read" && self.behavior == Behavior::Deny),
            ToolAction::Read(_) => tool == "Read",
            ToolAction::Shell { .. } | ToolAction::Fetch(_) | ToolAction::Consult | ToolAction::Other => false,
        };
        if names_action || call.server() == Some(tool) {
            return true;
        }
        // A wildcard may allow within one MCP server, and no more widely.
        if self.restricts() || stays_within_a_server(tool) {
            TextPattern::new(tool).fits(call.tool)
        } else {
            tool == call.tool
        }
    }

    /// Whether its specifier, read as a path pattern, fits `path`. False for a rule that has none.
    pub fn path_fits(&self, path: &Path, places: &Places<'_>) -> bool {
        self.path_patterns(places).any(|pattern| pattern.fits(path))
    }

    /// The folders or files at which its path pattern starts.
    pub fn path_bases(&self, places: &Places<'_>) -> Vec<PathBuf> {
        self.path_patterns(places).flat_map(|pattern| pattern.bases()).collect()
    }

    fn path_patterns<'rule>(&'rule self, places: &'rule Places<'rule>) -> impl Iterator<Item = PathPattern<'rule>> {
        let saved_for = self.projects.iter().map(|project| Some(project.as_path()));
        let projects = saved_for.chain(self.projects.is_empty().then(|| places.project()));
        projects.filter_map(move |project| {
            Some(PathPattern { text: self.specifier()?, wide: self.restricts(), project, places })
        })
    }
}

/// Whether a tool's name spells out its MCP server before any wildcard, as `mcp__git__*` does.
fn stays_within_a_server(tool: &str) -> bool {
    let before_wildcard = tool.split('*').next().unwrap_or(tool);
    before_wildcard.strip_prefix("mcp__").is_some_and(|rest| rest.contains("__"))
}
