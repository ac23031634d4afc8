//! The verdict on a call: deny, then ask, then allow; and then the mode, which never overrides a deny.

use std::path::{Path, PathBuf};

use shared::dialog::Permission;
use shared::dialog::permission::Decider;
use shared::rule::{Behavior, Rule};

use super::call::{Call, Deed, Mode};
use super::command_rule::Pattern;
use super::path::Places;
use super::path_rule;
use super::restrict::Fit;
use super::shell::{self, Script};

/// A rule in force.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub rule: Rule,
    pub behavior: Behavior,
    /// The project that it was saved for, which its `/path` patterns start from.
    pub project: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub behavior: Behavior,
    /// Whether a rule or the mode says so. None when it asks only because nothing allows it.
    pub decider: Option<Decider>,
    pub rules: Vec<String>,
    pub reason: String,
}

/// `broken` names a rules file that could not be read. It may hold a deny, so then nothing is allowed unasked.
pub fn judge(
    permission: &Permission,
    call: &Call<'_>,
    rulings: &[Ruling],
    broken: Option<&str>,
    places: &Places<'_>,
) -> Verdict {
    let judge = Judge { call, rulings, places };
    let by_rules = judge.by_rules(broken);
    let own_mode = permission.subagent.as_ref().and_then(|subagent| subagent.mode.as_deref());
    // A sub-agent's mode can only tighten: the call must pass under both.
    let verdicts = [permission.mode.as_deref()]
        .into_iter()
        .chain(own_mode.map(Some))
        .map(|mode| judge.under(Mode::named(mode), &by_rules));
    let verdict = verdicts.max_by_key(|verdict| verdict.behavior).unwrap_or(by_rules);
    if verdict.behavior == Behavior::Ask && permission.subagent.as_ref().is_some_and(|subagent| subagent.background) {
        return Verdict::by_mode(Behavior::Deny, "a sub-agent in the background cannot ask");
    }
    verdict
}

impl Verdict {
    /// For the model, when it is a denial.
    pub fn refusal(&self) -> String {
        format!("This call is not permitted: {}.", self.reason)
    }

    fn by_mode(behavior: Behavior, reason: &str) -> Self {
        Self { behavior, decider: Some(Decider::Mode), rules: Vec::new(), reason: reason.to_owned() }
    }

    fn by_rules(behavior: Behavior, mut rules: Vec<String>, reason: &str) -> Self {
        let mut seen = std::collections::HashSet::new();
        rules.retain(|rule| seen.insert(rule.clone()));
        Self { behavior, decider: Some(Decider::Rule), reason: format!("{reason} {}", rules.join(", ")), rules }
    }
}

#[derive(Clone, Copy)]
pub struct Judge<'call> {
    pub call: &'call Call<'call>,
    pub rulings: &'call [Ruling],
    pub places: &'call Places<'call>,
}

impl Judge<'_> {
    fn by_rules(&self, broken: Option<&str>) -> Verdict {
        let restrictions: Vec<(&Ruling, Fit)> = self
            .rulings
            .iter()
            .filter(|ruling| ruling.behavior != Behavior::Allow)
            .map(|ruling| (ruling, self.restricts(ruling)))
            .collect();
        let tiers = [
            (Behavior::Deny, Fit::Yes, Behavior::Deny, "denied by"),
            (Behavior::Ask, Fit::Yes, Behavior::Ask, "a prompt is asked for by"),
            (Behavior::Deny, Fit::Maybe, Behavior::Ask, "not all of it is known, so it may fall under"),
            (Behavior::Ask, Fit::Maybe, Behavior::Ask, "not all of it is known, so it may fall under"),
        ];
        for (kind, fit, behavior, reason) in tiers {
            let rules: Vec<String> = restrictions
                .iter()
                .filter(|(ruling, own)| ruling.behavior == kind && *own == fit)
                .map(|(ruling, _)| ruling.rule.to_string())
                .collect();
            if !rules.is_empty() {
                return Verdict::by_rules(behavior, rules, reason);
            }
        }
        if self.rewrites_the_rules() {
            let reason = "it writes to agent-interact's own rules or settings, which always asks".to_owned();
            return Verdict { behavior: Behavior::Ask, decider: Some(Decider::Rule), rules: Vec::new(), reason };
        }
        if let Some(broken) = broken {
            return Verdict {
                behavior: Behavior::Ask,
                decider: Some(Decider::Rule),
                rules: Vec::new(),
                reason: format!("the rules file is broken, and grants nothing: {broken}"),
            };
        }
        match self.allowance(false) {
            Some(rules) => Verdict::by_rules(Behavior::Allow, rules, "allowed by"),
            None => Verdict {
                behavior: Behavior::Ask,
                decider: None,
                rules: Vec::new(),
                reason: "no rule allows all of it".to_owned(),
            },
        }
    }

    /// An agent that could do so unasked could allow itself anything.
    fn rewrites_the_rules(&self) -> bool {
        let written: Vec<&String> = match &self.call.deed {
            Deed::Write(paths) => paths.iter().flatten().collect(),
            Deed::Shell { script, .. } => {
                script.redirects.iter().filter(|redirect| redirect.writes).flat_map(|redirect| &redirect.path).collect()
            }
            _ => Vec::new(),
        };
        written.into_iter().filter_map(|path| self.places.target(path)).any(|target| self.places.is_ours(&target))
    }

    fn under(&self, mode: Mode, verdict: &Verdict) -> Verdict {
        let unruled = verdict.decider.is_none() && !matches!(self.call.deed, Deed::Consult);
        let writes = match &self.call.deed {
            Deed::Shell { script, .. } => script.redirects.iter().any(|redirect| redirect.writes),
            deed => matches!(deed, Deed::Write(_)),
        };
        match (mode, verdict.behavior) {
            (_, Behavior::Deny) => verdict.clone(),
            (Mode::Plan, _) if writes => Verdict::by_mode(Behavior::Deny, "plan mode changes no files"),
            (Mode::Plan, Behavior::Allow) if matches!(self.call.deed, Deed::Shell { .. } | Deed::Other) => {
                Verdict::by_mode(Behavior::Ask, "in plan mode, rules allow only reading")
            }
            (Mode::DontAsk, Behavior::Ask) => {
                Verdict::by_mode(Behavior::Deny, "dontAsk mode denies whatever would ask")
            }
            (Mode::Bypass, _) if unruled => {
                Verdict::by_mode(Behavior::Allow, "bypassPermissions mode allows what no rule restricts")
            }
            (Mode::AcceptEdits, _) if unruled && self.allowance(true).is_some() => {
                Verdict::by_mode(Behavior::Allow, "acceptEdits mode allows edits in the project")
            }
            _ => verdict.clone(),
        }
    }

    /// Whether a rule's tool is this call's. `Edit` covers every tool that writes.
    pub(super) fn names_tool(&self, Ruling { rule, behavior, .. }: &Ruling) -> bool {
        let (tool, restricts) = (self.call.tool, *behavior != Behavior::Allow);
        let whole_server = self.call.server().is_some_and(|server| rule.tool == server);
        // A wildcard may allow within one server, and no more widely.
        let within_a_server = rule
            .tool
            .split('*')
            .next()
            .and_then(|head| head.strip_prefix("mcp__"))
            .is_some_and(|rest| rest.contains("__"));
        let by_kind = match self.call.deed {
            Deed::Write(_) => rule.tool == "Edit" || (rule.tool == "Read" && *behavior == Behavior::Deny),
            Deed::Read(_) => rule.tool == "Read",
            _ => false,
        };
        whole_server
            || by_kind
            || if restricts || within_a_server { Pattern::new(&rule.tool).fits(tool) } else { rule.tool == tool }
    }

    /// What `Agent(Name)` and `Skill(name)` are held against.
    pub(super) fn name_in_input(&self) -> Option<&str> {
        match self.call.tool {
            "Agent" | "Task" => Some(self.call.text("subagent_type").unwrap_or("general-purpose")),
            "Skill" => self.call.text("skill"),
            _ => self.call.foreign_command().map(str::trim),
        }
    }

    pub(super) fn path_fits(&self, ruling: &Ruling, pattern: &str, path: &Path) -> bool {
        path_rule::fits(
            pattern,
            ruling.behavior,
            path,
            ruling.project.as_deref().or(self.places.project()),
            self.places,
        )
    }
}

/// A redirect's file, unless it is relative to a folder that the script may have left.
pub(super) fn redirect_path<'script>(script: &Script, redirect: &'script shell::Redirect) -> Option<&'script str> {
    redirect.path.as_deref().filter(|path| path.starts_with(['/', '~']) || script.stays_put())
}

/// `*.example.com` is any subdomain, and not the apex. Any other wildcard stays inside one label.
pub(super) fn domain_fits(specifier: &str, host: &str) -> bool {
    let Some(written) =
        specifier.strip_prefix("domain:").map(|domain| domain.trim().trim_end_matches('.').to_lowercase())
    else {
        return false;
    };
    let (subdomains, name) = written.strip_prefix("*.").map_or((written == "*", written.as_str()), |name| (true, name));
    let name = url::Host::parse(name).map_or_else(|_| name.to_owned(), |host| host.to_string());
    let (wanted, labels): (Vec<&str>, Vec<&str>) = (name.rsplit('.').collect(), host.rsplit('.').collect());
    let counts = if written == "*" {
        true
    } else if subdomains {
        labels.len() > wanted.len()
    } else {
        labels.len() == wanted.len()
    };
    counts && wanted.iter().zip(labels).all(|(wanted, label)| Pattern::new(wanted).fits(label))
}
