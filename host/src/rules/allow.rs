//! Whether allow rules cover a call: every part of it, and every file by each of its names.

use std::path::Path;

use shared::node::CommandPart;
use shared::rule::Behavior;

use super::call::Deed;
use super::command_rule::Pattern;
use super::judge::{Judge, Ruling, domain_fits, redirect_path};
use super::shell::{self, Clarity, Part, Script, Word, programs};

/// What is in these runs later, or steers an agent. `acceptEdits` does not reach them, nor a pattern that does not name them.
const GUARDED_NAMES: [&str; 8] = [".git", ".claude", ".codex", ".cursor", ".gemini", ".vscode", ".husky", ".mcp.json"];

impl Judge<'_> {
    fn allows(&self) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(|ruling| ruling.behavior == Behavior::Allow)
    }

    /// The allow rules that together cover the whole call, if any do.
    pub(super) fn allowance(&self, accepts_edits: bool) -> Option<Vec<String>> {
        let own = || self.allows().filter(|ruling| self.names_tool(ruling));
        let specified = |fits: &dyn Fn(&str) -> bool| {
            own()
                .find(|ruling| ruling.rule.specifier.as_deref().is_none_or(fits))
                .map(|ruling| vec![ruling.rule.to_string()])
        };
        match &self.call.deed {
            Deed::Consult => None,
            // A rule was given for the command as it runs in the sandbox.
            _ if self.call.leaves_sandbox() => None,
            Deed::Shell { script, .. } if script.clarity == Clarity::Unreadable => None,
            Deed::Shell { text, script } => {
                let whole = specified(&|specifier| {
                    Some(Pattern::new(specifier)).is_some_and(|pattern| pattern.is_exact() && pattern.fits(text.trim()))
                });
                whole.or_else(|| {
                    let parts = script.parts.iter().map(|part| self.part_rule(part).map(|rule| vec![rule]));
                    let writes = script.redirects.iter().filter(|redirect| redirect.writes);
                    let files = writes
                        .map(|redirect| self.file_rules("Edit", Some(redirect_path(script, redirect)?), accepts_edits));
                    // What is not known here could be a socket, or a file that no one would let be read.
                    let reads_known = script.redirects.iter().all(|redirect| redirect.path.is_some());
                    let rules = parts.chain(files).collect::<Option<Vec<_>>>()?.concat();
                    (script.clarity == Clarity::Plain && reads_known && !script.parts.is_empty()).then_some(rules)
                })
            }
            Deed::Write(paths) => Some(
                paths
                    .iter()
                    .map(|path| self.file_rules("Edit", path.as_deref(), accepts_edits))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
            Deed::Read(path) => self.file_rules("Read", path.as_deref(), false),
            Deed::Fetch(_) => specified(&|specifier| self.call.host().is_some_and(|host| domain_fits(specifier, host))),
            Deed::Other => specified(&|specifier| {
                let pattern = Pattern::new(specifier);
                self.name_in_input().is_some_and(|name| pattern.fits(name))
                    && (pattern.is_exact() || self.call.foreign_command().is_none())
            }),
        }
    }

    /// A link and its target each need a rule. Only `Edit(…)` and `Read(…)` are consulted for a path.
    fn file_rules(&self, kind: &str, path: Option<&str>, accepts_edits: bool) -> Option<Vec<String>> {
        let target = path.and_then(|path| self.places.target(path));
        if kind == "Edit" && target.is_none() {
            return None;
        }
        if let Some(whole) = self
            .allows()
            .find(|ruling| ruling.rule.specifier.is_none() && (ruling.rule.tool == kind || self.names_tool(ruling)))
        {
            return Some(vec![whole.rule.to_string()]);
        }
        let rule_for = |path: &Path| {
            let inside = self.places.within_project(path);
            let is_guarded = |guarded: &&str| {
                kind == "Edit" && inside.iter().flatten().any(|name| name.eq_ignore_ascii_case(guarded))
            };
            let guarded: Vec<&str> = GUARDED_NAMES.into_iter().filter(is_guarded).collect();
            let covers = |ruling: &Ruling, pattern: &str| {
                guarded.iter().all(|name| self.names_in_project(pattern, name)) && self.path_fits(ruling, pattern, path)
            };
            let fits = |ruling: &&Ruling| {
                ruling.rule.tool == kind
                    && ruling.rule.specifier.as_deref().is_some_and(|pattern| covers(ruling, pattern))
            };
            let accepted = accepts_edits && inside.is_some() && guarded.is_empty();
            self.allows().find(fits).map(|ruling| ruling.rule.to_string()).or(accepted.then(String::new))
        };
        target?.forms().into_iter().map(rule_for).collect()
    }

    /// Whether a pattern spells a name out, other than on its way to the project.
    fn names_in_project(&self, pattern: &str, name: &str) -> bool {
        let project = self.places.project().filter(|_| pattern.starts_with("//") || pattern.starts_with('~'));
        let on_the_way = project.into_iter().flatten().filter(|segment| *segment == name).count();
        pattern.split('/').filter(|segment| *segment == name).count() > on_the_way
    }

    /// The allow rule that covers one simple command.
    pub fn part_rule(&self, part: &Part) -> Option<String> {
        let core = programs::core(part);
        let (bare, leads) = (shell::spellings(&core.words), shell::spellings(&core.lead));
        let as_written = shell::spellings(&[part.assignments.clone(), part.words.clone()].concat());
        let gets_more = core.words.last() == Some(&Word::unknown());
        let covers = |specifier: &str| {
            let pattern = Pattern::new(specifier);
            let fits_bare = core.lead_is_harmless
                && bare.iter().any(|text| pattern.fits(text))
                && !(gets_more && pattern.is_exact());
            // A rule that spells out the wrapper must name the program too: `timeout *` allows nothing.
            let fits_written = as_written
                .iter()
                .zip(&leads)
                .any(|(text, lead)| pattern.fits(text) && (lead.is_empty() || pattern.head().len() > lead.len() + 1));
            (fits_bare || fits_written) && (pattern.is_exact() || !programs::defeats_prefixes(&core.words))
        };
        self.allows()
            .find(|ruling| ruling.rule.tool == "Bash" && ruling.rule.specifier.as_deref().is_none_or(covers))
            .map(|ruling| ruling.rule.to_string())
    }

    /// Each part and written file of a command, with the rule that covers it, in the order of the text.
    pub fn coverage(&self, text: &str, script: &Script) -> Vec<CommandPart> {
        let mut parts: Vec<&Part> = script.parts.iter().collect();
        parts.sort_by_key(|part| part.range.start);
        let parts = parts.into_iter().map(|part| CommandPart {
            text: text.get(part.range.clone()).unwrap_or_default().to_owned(),
            rule: self.part_rule(part),
        });
        let rule_for =
            |redirect| self.file_rules("Edit", Some(redirect_path(script, redirect)?), false)?.into_iter().next();
        let writes = script.redirects.iter().filter(|redirect| redirect.writes);
        parts
            .chain(writes.map(|redirect| CommandPart { text: redirect.text.clone(), rule: rule_for(redirect) }))
            .collect()
    }
}
