//! The rules that "Always allow" offers, narrowest first.

use shared::dialog::Permission;
use shared::node::{Breadth, Offer};
use shared::rule::{Behavior, Rule};

use super::call::Deed;
use super::command_rule::Pattern;
use super::judge::{Judge, Ruling, judge};
use super::path_rule;
use super::shell::{self, Clarity, Part, Script, programs, risks};

/// More would be too many to read before saving.
const RULES: usize = 5;
/// A rule is shown whole beside the buttons, so a longer one is not offered.
const RULE_CHARACTERS: usize = 400;

/// Each offer has been tried: with it saved, this very call is allowed.
pub fn offers(permission: &Permission, judging: &Judge<'_>) -> Vec<Offer> {
    let Judge { call, rulings, places } = *judging;
    let files = |kind: &str, paths: &[Option<String>]| {
        let targets =
            paths.iter().map(|path| places.target(path.as_deref()?)).collect::<Option<Vec<_>>>().unwrap_or_default();
        // One name is enough where the other differs only by a link above the project.
        let forms = || {
            targets.iter().flat_map(|target| {
                target.forms().into_iter().take(if places.spellings(&target.written).contains(&target.real) {
                    1
                } else {
                    2
                })
            })
        };
        let folder = |path: &std::path::Path| {
            path.parent()
                .filter(|folder| folder.parent().is_some())
                .map(|folder| format!("{kind}({}/**)", path_rule::exactly(folder)))
        };
        vec![
            (Breadth::File, forms().map(|path| format!("{kind}({})", path_rule::exactly(path))).collect()),
            (Breadth::Folder, forms().filter_map(folder).collect()),
        ]
    };
    let mut candidates: Vec<(Breadth, Vec<String>)> = match &call.deed {
        Deed::Shell { text, script } => commands(judging, text, script),
        Deed::Write(paths) => files("Edit", paths),
        Deed::Read(path) => files("Read", std::slice::from_ref(path)),
        Deed::Fetch(_) => call
            .host()
            .filter(|host| !host.contains('*'))
            .map(|host| (Breadth::Domain, vec![format!("WebFetch(domain:{host})")]))
            .into_iter()
            .collect(),
        Deed::Consult => Vec::new(),
        Deed::Other => call
            .foreign_command()
            .map(|text| (Breadth::Call, vec![format!("{}({})", call.tool, Pattern::escape(text.trim()))]))
            .into_iter()
            .collect(),
    };
    if !call.tool.contains(['*', '(']) {
        candidates.push((Breadth::Tool, vec![call.tool.to_owned()]));
        candidates.extend(call.server().map(|server| (Breadth::Server, vec![server.to_owned()])));
    }

    let narrowest = candidates
        .first()
        .map(|(breadth, _)| *breadth)
        .filter(|breadth| *breadth != Breadth::Tool || matches!(call.deed, Deed::Other));
    let mut offers: Vec<Offer> = Vec::new();
    for (breadth, mut rules) in candidates {
        let mut seen = std::collections::HashSet::new();
        rules.retain(|rule| seen.insert(rule.clone()));
        let added = rules.iter().filter_map(|rule| Rule::parse(rule).ok()).map(|rule| Ruling {
            rule,
            behavior: Behavior::Allow,
            project: None,
        });
        let works = judge(permission, call, &rulings.iter().cloned().chain(added).collect::<Vec<_>>(), None, places)
            .behavior
            == Behavior::Allow;
        let readable =
            (1..=RULES).contains(&rules.len()) && rules.iter().all(|rule| rule.chars().nth(RULE_CHARACTERS).is_none());
        if works && readable && offers.iter().all(|offer| offer.rules != rules) {
            offers.push(Offer { breadth, rules });
        }
    }
    // The first is what one key saves, so nothing is offered unless the narrowest that there can be is among them.
    if offers.first().map(|first| first.breadth) != narrowest { Vec::new() } else { offers }
}

fn commands(judge: &Judge<'_>, text: &str, script: &Script) -> Vec<(Breadth, Vec<String>)> {
    let uncovered: Vec<&Part> = script.parts.iter().filter(|part| judge.part_rule(part).is_none()).collect();
    let exact = |part: &&Part| {
        let [written, _] = shell::spellings(&[part.assignments.clone(), part.words.clone()].concat());
        format!("Bash({})", Pattern::escape(&written))
    };
    // `sh` alone is harmless, and `sh` at the end of a pipe is not: such a part is not allowed out of its context.
    let splits = script.clarity == Clarity::Plain
        && !script.runs_unknown
        && script.redirects.is_empty()
        && uncovered.len() <= RULES;
    let stands_alone = |part: &&Part| part.fed_by.is_empty() || programs::prefix_length(&part.words).is_some();
    // Nor is `rm -rf *` once it has been parted from its `cd build`.
    let depends_on_folder = !script.stays_put() && script.parts.len() > 1;
    if !splits || depends_on_folder || !uncovered.iter().all(stands_alone) {
        return vec![(Breadth::Call, vec![format!("Bash({})", Pattern::escape(text.trim()))])];
    }
    let prefix = |part: &&Part| {
        let core = programs::core(part);
        let length = programs::prefix_length(&core.words)
            .filter(|_| core.lead_is_harmless && risks::of_command(&core.words).is_none());
        let [_, words] = shell::spellings(&core.words[..length?]);
        Some(format!("Bash({} *)", Pattern::escape(&words)))
    };
    vec![
        (Breadth::Call, uncovered.iter().map(exact).collect()),
        (Breadth::Prefix, uncovered.iter().map(|part| prefix(part).unwrap_or_else(|| exact(part))).collect()),
    ]
}
