//! The rules that "Always allow" offers, the one that a person most likely means first.

use std::path::{Path, PathBuf};

use shared::rule::Behavior;
use shared::widget::{Breadth, Offer};

use crate::active_rule::without_duplicates;
use crate::allow::Access;
use crate::call::{ToolAction, ToolCall};
use crate::places::Places;
use crate::policy::Policy;
use crate::shell::folders::changes_folder;
use crate::shell::script::{Clarity, Part, Script};
use crate::shell::wrappers::Unwrapped;
use crate::shell::{programs, word};
use crate::text_pattern::TextPattern;
use crate::{path_pattern, risks};

/// More would be too many to read before saving.
const MAX_RULES: usize = 5;
const MAX_GISTS: usize = 3;

/// Each offer has been tried: with it saved, this very call is allowed. So a broken rules file leaves none.
pub fn offers(policy: &Policy<'_>, call: &ToolCall<'_>) -> Vec<Offer> {
    let works = |offer: &Offer| {
        (1..=MAX_RULES).contains(&offer.rules.len())
            && policy.allowing(&offer.rules).judge(call).behavior() == Behavior::Allow
    };
    let mut offers: Vec<Offer> = Vec::new();
    for Offer { breadth, rules } in specific_candidates(policy, call).into_iter().chain(whole_tool_candidates(call)) {
        let offer = Offer { breadth, rules: without_duplicates(rules) };
        // The first is what one key saves. Only a tool that rules can say nothing more about may then be allowed whole.
        let has_a_narrower = !matches!(call.action, ToolAction::Other) || call.foreign_command().is_some();
        let is_too_wide = offers.is_empty() && matches!(breadth, Breadth::Tool | Breadth::Server) && has_a_narrower;
        if !is_too_wide && offers.iter().all(|known| known.rules != offer.rules) && works(&offer) {
            offers.push(offer);
        }
    }
    offers
}

/// A few words that tell a command from the next, such as `npm publish`. Its gravest part that has no rule
/// comes first. Only options are ever left out, and none of a command that has a warning.
pub fn gist(policy: &Policy<'_>, call: &ToolCall<'_>) -> Option<String> {
    let (script, rules) = (call.script()?, policy.allow_rules(call));
    let mut parts = rules.parts_needing_rules(script);
    parts.sort_by_cached_key(|part| {
        let words = rules.unwrapped(part).words;
        (
            risks::of_command(&words).is_none(),
            rules.covering_part(part).is_some(),
            changes_folder(&words),
            part.range.start,
        )
    });
    let of_part = |part: &&Part| {
        let words = rules.unwrapped(part).words;
        let is_plain = risks::of_command(&words).is_none() && !programs::goes_further(&words);
        programs::gist(&words).filter(|_| is_plain).unwrap_or_else(|| word::as_written(&words))
    };
    let mut gists: Vec<String> =
        parts.iter().take_while(|part| rules.covering_part(part).is_none()).map(of_part).collect();
    gists.extend(parts.first().filter(|_| gists.is_empty()).map(of_part));
    let gists = without_duplicates(gists);
    let written = script
        .writes()
        .filter(|redirect| redirect.text.contains('>'))
        .map(|redirect| format!(" > {}", redirect.file.raw));
    let written: String = written.take(1).collect();
    let more = if gists.len() > MAX_GISTS { ", …" } else { "" };
    Some(gists.into_iter().take(MAX_GISTS).collect::<Vec<_>>().join(", ") + more + &written)
        .filter(|gist| !gist.is_empty())
}

fn one_rule(breadth: Breadth, rule: String) -> Offer {
    Offer { breadth, rules: vec![rule] }
}

fn exact_rule(tool: &str, text: &str) -> String {
    format!("{tool}({})", TextPattern::escape(text))
}

fn specific_candidates(policy: &Policy<'_>, call: &ToolCall<'_>) -> Vec<Offer> {
    match &call.action {
        ToolAction::Shell { text, script } => command_candidates(policy, call, text, script),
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
    // Outside a repository, the call's folder may be the home, or above it.
    let project = places
        .project()
        .filter(|project| project.parent().is_some() && places.home().is_none_or(|home| !home.starts_with(project)));
    let project =
        project.map(|project| one_rule(Breadth::Project, format!("{tool}({}/**)", path_pattern::exactly(project))));
    let narrower = [
        Offer { breadth: Breadth::File, rules: files.collect() },
        Offer { breadth: Breadth::Folder, rules: folders.collect() },
    ];
    project.into_iter().chain(narrower).collect()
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

fn command_candidates(policy: &Policy<'_>, call: &ToolCall<'_>, text: &str, script: &Script) -> Vec<Offer> {
    let rules = policy.allow_rules(call);
    let exactly = |part: &Part| exact_rule("Bash", &word::as_written(&part.with_assignments()));
    let start =
        script.start.iter().filter(|start| rules.needs_rule(start, script) && rules.covering_part(start).is_none());
    let whole =
        Offer { breadth: Breadth::Call, rules: start.map(exactly).chain([exact_rule("Bash", text.trim())]).collect() };

    let mut uncovered = rules.parts_needing_rules(script);
    uncovered.retain(|part| rules.covering_part(part).is_none());
    let is_simple = script.clarity == Clarity::Plain && !script.runs_unknown && uncovered.len() <= MAX_RULES;
    let by_prefix = |part: &&Part| {
        let rule = prefix_rule(&rules.unwrapped(part))?;
        policy.allowing(std::slice::from_ref(&rule)).allow_rules(call).covering_part(part).map(|_| rule)
    };
    let prefixes: Vec<Option<String>> = uncovered.iter().filter(|_| is_simple).map(by_prefix).collect();
    // `sh` alone is harmless, and not at the end of a pipe. `rm -rf *` is another command without its `cd build`.
    let stands_alone = |part: &Part| {
        part.fed_by.is_empty() && part.command.folders.known() == ["."] && !changes_folder(&part.command.words)
    };
    let each = uncovered
        .iter()
        .zip(&prefixes)
        .map(|(part, prefix)| prefix.clone().or_else(|| stands_alone(part).then(|| exactly(part))));
    match each.collect::<Option<Vec<String>>>().filter(|_| prefixes.iter().any(Option::is_some)) {
        Some(rules) => vec![Offer { breadth: Breadth::Prefix, rules }, whole],
        None => vec![whole],
    }
}

/// None for a command that has no safe prefix.
fn prefix_rule(Unwrapped { words, lead_is_harmless, .. }: &Unwrapped) -> Option<String> {
    let prefix = &words[..programs::prefix_length(words).filter(|_| *lead_is_harmless)?];
    Some(format!("Bash({} *)", TextPattern::escape(&word::canonical(prefix))))
}
