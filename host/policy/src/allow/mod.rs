//! Whether allow rules cover a call: every part of it, and every file by each of its names.

mod commands;

use std::path::Path;

use crate::active_rule::ActiveRule;
use crate::call::{ToolAction, ToolCall};
use crate::domain_pattern;
use crate::places::Places;
use crate::text_pattern::TextPattern;

/// What is in these, and in each agent's own folder, runs later or steers an agent. `acceptEdits` does not reach them,
/// nor does a pattern that does not name them.
const GUARDED_NAMES: [&str; 4] = [".git", ".vscode", ".husky", ".mcp.json"];

/// What a call does to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Edit,
    Read,
}

impl Access {
    /// The one tool whose path patterns allow it.
    pub fn tool(self) -> &'static str {
        match self {
            Self::Edit => "Edit",
            Self::Read => "Read",
        }
    }
}

/// The allow rules in force, held against one call. Its methods give the texts of the rules that cover something.
#[derive(Clone, Copy)]
pub struct AllowRules<'call> {
    in_force: &'call [ActiveRule],
    call: &'call ToolCall<'call>,
    places: &'call Places<'call>,
    /// An edit in the project needs no rule.
    accepts_edits: bool,
    /// It writes a file that may be one of our own, so only a rule for its very text covers it.
    may_write_unseen: bool,
}

impl<'call> AllowRules<'call> {
    pub fn new(in_force: &'call [ActiveRule], call: &'call ToolCall<'call>, places: &'call Places<'call>) -> Self {
        Self { in_force, call, places, accepts_edits: false, may_write_unseen: false }
    }

    pub fn writing_unseen(self, may_write_unseen: bool) -> Self {
        Self { may_write_unseen, ..self }
    }

    /// The same rules in `acceptEdits` mode.
    pub fn accepting_edits(&self) -> Self {
        Self { accepts_edits: true, ..*self }
    }

    /// The first allow rule that passes `test`.
    fn find(&self, test: impl Fn(&ActiveRule) -> bool) -> Option<String> {
        self.in_force.iter().find(|rule| !rule.restricts() && test(rule)).map(ActiveRule::text)
    }

    /// The rules that together cover the whole call, if any do.
    pub fn covering_call(&self) -> Option<Vec<String>> {
        // A rule was given for the command as it runs in the sandbox.
        if self.call.leaves_sandbox() {
            return None;
        }
        match &self.call.action {
            ToolAction::Shell { text, script } => self.covering_script(text, script),
            ToolAction::Write(paths) => {
                let mut rules = Vec::new();
                for path in paths {
                    rules.extend(self.covering_file(Access::Edit, path.as_deref())?);
                }
                Some(rules)
            }
            ToolAction::Read(path) => self.covering_file(Access::Read, path.as_deref()),
            ToolAction::Fetch(_) => self.covering_alone(|specifier| self.fits_host(specifier)),
            ToolAction::Other => self.covering_alone(|specifier| self.fits_name(specifier)),
            ToolAction::Consult => None,
        }
    }

    /// One rule for the call's tool: for all of it, or with a specifier that `fits`.
    fn covering_alone(&self, fits: impl Fn(&str) -> bool) -> Option<Vec<String>> {
        let rule = self.find(|rule| rule.names_tool(self.call) && rule.specifier().is_none_or(&fits))?;
        Some(vec![rule])
    }

    fn fits_host(&self, specifier: &str) -> bool {
        self.call.host().is_some_and(|host| domain_pattern::fits(specifier, host))
    }

    fn fits_name(&self, specifier: &str) -> bool {
        let pattern = TextPattern::new(specifier);
        let needs_exact_rule = self.call.foreign_command().is_some();
        self.call.name_in_input().is_some_and(|name| pattern.fits(name)) && (pattern.is_exact() || !needs_exact_rule)
    }

    /// A link and its target each need a rule. `path` is None if the file's name is not known.
    fn covering_file(&self, access: Access, path: Option<&str>) -> Option<Vec<String>> {
        let target = path.and_then(|path| self.places.target(path));
        if access == Access::Edit && target.is_none() {
            return None;
        }
        let for_whole_tool = self
            .find(|rule| rule.specifier().is_none() && (rule.tool() == access.tool() || rule.names_tool(self.call)));
        if let Some(rule) = for_whole_tool {
            return Some(vec![rule]);
        }
        let mut rules = Vec::new();
        for name in target?.names() {
            match self.covering_path(access, name) {
                Some(rule) => rules.push(rule),
                None if access == Access::Edit && self.accepts_edit_of(name) => {}
                None => return None,
            }
        }
        Some(rules)
    }

    fn covering_path(&self, access: Access, path: &Path) -> Option<String> {
        let guarded = if access == Access::Edit { self.guarded_names_in(path) } else { Vec::new() };
        self.find(|rule| {
            rule.tool() == access.tool() && self.spells_out(rule, &guarded) && rule.path_fits(path, self.places)
        })
    }

    fn accepts_edit_of(&self, path: &Path) -> bool {
        self.accepts_edits && self.places.within_project(path).is_some() && self.guarded_names_in(path).is_empty()
    }

    /// The guarded names in the part of `path` that lies inside the project.
    fn guarded_names_in(&self, path: &Path) -> Vec<&'static str> {
        let Some(inside) = self.places.within_project(path) else { return Vec::new() };
        let mut guarded = [&GUARDED_NAMES[..], &self.places.agent_folders].concat();
        guarded.retain(|name| occurrences(name, &inside.to_string_lossy().to_ascii_lowercase()) > 0);
        guarded
    }

    /// Whether a rule's pattern spells out each of these names, other than on its way to the project.
    fn spells_out(&self, rule: &ActiveRule, names: &[&str]) -> bool {
        let pattern = rule.specifier().unwrap_or_default();
        let starts_above_project = pattern.starts_with("//") || pattern.starts_with('~');
        let way_to_project = match self.places.project() {
            Some(project) if starts_above_project => project,
            _ => Path::new(""),
        };
        for &name in names {
            if occurrences(name, pattern) <= occurrences(name, &way_to_project.to_string_lossy()) {
                return false;
            }
        }
        true
    }
}

/// How often `name`, which may have several segments, stands in `path`.
fn occurrences(name: &str, path: &str) -> usize {
    let segments: Vec<&str> = path.split(std::path::is_separator).collect();
    let wanted: Vec<&str> = name.split('/').collect();
    segments.windows(wanted.len()).filter(|found| *found == wanted).count()
}
