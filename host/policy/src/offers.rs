//! The rules that "Always allow" offers, narrowest first.

use std::path::{Path, PathBuf};

use shared::rule::Behavior;
use shared::widget::{Breadth, Offer};

use crate::active_rule::without_duplicates;
use crate::allow::{Access, AllowRules};
use crate::call::{ToolAction, ToolCall};
use crate::places::Places;
use crate::policy::Policy;
use crate::shell::script::{Clarity, Part, Script};
use crate::shell::wrappers::Unwrapped;
use crate::shell::{programs, word};
use crate::text_pattern::TextPattern;
use crate::{path_pattern, risks};

/// More would be too many to read before saving.
const MAX_RULES: usize = 5;
/// A rule is shown whole beside the buttons, so a longer one is not offered.
const MAX_RULE_CHARACTERS: usize = 400;

/// Each offer has been tried: with it saved, this very call is allowed. So a broken rules file leaves none.
pub fn offers(policy: &Policy<'_>, call: &ToolCall<'_>) -> Vec<Offer> {
    let mut candidates = specific_candidates(policy, call);
    // Only a tool that rules can say nothing more about may have the whole tool as its narrowest offer.
    if candidates.is_empty() && !matches!(call.action, ToolAction::Other) {
        return Vec::new();
    }
    candidates.extend(whole_tool_candidates(call));

    let mut offers: Vec<Offer> = Vec::new();
    for Offer { breadth, rules } in candidates {
        let rules = without_duplicates(rules);
        let works = is_readable(&rules) && policy.allowing(&rules).judge(call).behavior() == Behavior::Allow;
        // The first is what one key saves, so nothing is offered unless the narrowest that there can be works.
        if !works && offers.is_empty() {
            break;
        }
        if works && offers.iter().all(|offer| offer.rules != rules) {
            offers.push(Offer { breadth, rules });
        }
    }
    offers
}

fn is_readable(rules: &[String]) -> bool {
    (1..=MAX_RULES).contains(&rules.len()) && rules.iter().all(|rule| rule.chars().count() <= MAX_RULE_CHARACTERS)
}

fn one_rule(breadth: Breadth, rule: String) -> Offer {
    Offer { breadth, rules: vec![rule] }
}

fn exact_rule(tool: &str, text: &str) -> String {
    format!("{tool}({})", TextPattern::escape(text))
}

fn specific_candidates(policy: &Policy<'_>, call: &ToolCall<'_>) -> Vec<Offer> {
    match &call.action {
        ToolAction::Shell { text, script } => command_candidates(&policy.allow_rules(call), text, script),
        ToolAction::Write(paths) => file_candidates(Access::Edit, paths, policy.places()),
        ToolAction::Read(path) => file_candidates(Access::Read, std::slice::from_ref(path), policy.places()),
        ToolAction::Fetch(_) => match call.host() {
            Some(host) if !host.contains('*') => vec![one_rule(Breadth::Domain, format!("WebFetch(domain:{host})"))],
            _ => Vec::new(),
        },
        ToolAction::Other => match call.foreign_command() {
            Some(text) => vec![one_rule(Breadth::Call, exact_rule(call.tool, text.trim()))],
            None => Vec::new(),
        },
        ToolAction::Consult => Vec::new(),
    }
}

fn whole_tool_candidates(call: &ToolCall<'_>) -> Vec<Offer> {
    // As a rule, such a name would be a wildcard or have a specifier.
    if call.tool.contains(['*', '(']) {
        return Vec::new();
    }
    let mut candidates = vec![one_rule(Breadth::Tool, call.tool.to_owned())];
    if let Some(server) = call.server() {
        candidates.push(one_rule(Breadth::Server, server.to_owned()));
    }
    candidates
}

fn file_candidates(access: Access, paths: &[Option<String>], places: &Places<'_>) -> Vec<Offer> {
    let Some(names) = names_to_allow(paths, places) else { return Vec::new() };
    let tool = access.tool();
    let files = names.iter().map(|name| format!("{tool}({})", path_pattern::exactly(name)));
    let folders = names.iter().filter_map(|name| parent_below_root(name));
    let folders = folders.map(|folder| format!("{tool}({}/**)", path_pattern::exactly(folder)));
    vec![
        Offer { breadth: Breadth::File, rules: files.collect() },
        Offer { breadth: Breadth::Folder, rules: folders.collect() },
    ]
}

/// Each file's name, and where a link takes it. None if any of the files is not known.
fn names_to_allow(paths: &[Option<String>], places: &Places<'_>) -> Option<Vec<PathBuf>> {
    let mut names = Vec::new();
    for path in paths {
        let target = places.target(path.as_deref()?)?;
        names.push(target.written.clone());
        if places.leads_elsewhere(&target) {
            names.push(target.real);
        }
    }
    Some(names)
}

fn parent_below_root(path: &Path) -> Option<&Path> {
    path.parent().filter(|folder| folder.parent().is_some())
}

fn command_candidates(allow_rules: &AllowRules<'_>, text: &str, script: &Script) -> Vec<Offer> {
    let uncovered: Vec<&Part> = script.parts.iter().filter(|part| allow_rules.covering_part(part).is_none()).collect();
    if !may_allow_separately(script, &uncovered) {
        return vec![one_rule(Breadth::Call, exact_rule("Bash", text.trim()))];
    }
    let mut exact_rules = Vec::new();
    let mut prefix_rules = Vec::new();
    for part in uncovered {
        let exact = exact_rule("Bash", &word::as_written(&part.with_assignments()));
        prefix_rules.push(prefix_rule(part).unwrap_or_else(|| exact.clone()));
        exact_rules.push(exact);
    }
    vec![Offer { breadth: Breadth::Call, rules: exact_rules }, Offer { breadth: Breadth::Prefix, rules: prefix_rules }]
}

/// Whether each of these parts may have a rule of its own, which would allow it out of its context.
fn may_allow_separately(script: &Script, parts: &[&Part]) -> bool {
    let is_simple = script.clarity == Clarity::Plain && !script.runs_unknown && script.redirects.is_empty();
    // `sh` alone is harmless, and `sh` at the end of a pipe is not.
    let stand_alone = parts.iter().all(|part| part.fed_by.is_empty() || programs::prefix_length(&part.words).is_some());
    // `rm -rf *` is another command once it has been parted from its `cd build`.
    let depends_on_folder = script.may_change_folder && script.parts.len() > 1;
    is_simple && stand_alone && !depends_on_folder && parts.len() <= MAX_RULES
}

/// None for a command that is risky, or that has no safe prefix.
fn prefix_rule(part: &Part) -> Option<String> {
    let Unwrapped { words, lead_is_harmless, .. } = Unwrapped::of(part);
    if !lead_is_harmless || risks::of_command(&words).is_some() {
        return None;
    }
    let prefix = &words[..programs::prefix_length(&words)?];
    Some(format!("Bash({} *)", TextPattern::escape(&word::canonical(prefix))))
}
