//! The commands about permission rules. Only adding an allow starts the host.

use std::process::ExitCode;

use clap::Subcommand;
use serde::Serialize;
use serde_json::json;
use shared::answer::{Answer, Gate};
use shared::dialog::approval::Approval;
use shared::dialog::{Dialog, Request};
use shared::intake;
use shared::problem::{Problem, quote};
use shared::rule::{Behavior, Rule, SavedRule};
use shared::words::fill;

use super::commands::hints::WaitHints;
use super::input;
use super::output::Output;
use crate::base::error::{Error, ErrorKind};
use crate::base::home::Home;
use crate::client::{self, Connect};
use crate::permissions::{self, Caller, Permissions};
use crate::store::rules::{RuleStore, SavedRules};

#[derive(Subcommand)]
pub enum Rules {
    /// Say what the rules make of a permission request, and why; opens nothing
    Check {
        /// The request, whose "type" may be left out: a literal, @file, or - for stdin
        json: String,
    },
    /// Save a lasting rule; an allow is confirmed in a dialog first
    Add {
        /// Such as 'Bash(npm test *)' or 'Read(.env)'
        rule: String,
        /// Deny what it matches
        #[arg(long, conflicts_with = "ask")]
        deny: bool,
        /// Always prompt for what it matches
        #[arg(long)]
        ask: bool,
        /// For this project alone
        #[arg(long)]
        project: bool,
    },
    /// List the saved rules
    List,
    /// Remove a saved rule
    Remove {
        /// Its id from `rules list`; or its text, which removes it wherever it is saved
        rule: String,
    },
}

/// What `rules check` prints.
#[derive(Serialize)]
struct Checked {
    behavior: Behavior,
    rules: Vec<String>,
    reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Problem>,
}

/// What `rules add` prints.
#[derive(Serialize)]
struct Added {
    added: Vec<SavedRule>,
    /// The person's, if it was not a plain yes.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer>,
}

/// What `rules remove` prints.
#[derive(Serialize)]
struct Removed {
    removed: Vec<SavedRule>,
}

pub fn run(command: Rules, connect: &dyn Connect, output: Output) -> Result<ExitCode, Error> {
    let home = Home::find()?;
    Ok(match command {
        Rules::Check { json } => output.json(&check(&home, &json, connect)?),
        Rules::Add { rule, deny, ask, project } => {
            let behavior = if deny {
                Behavior::Deny
            } else if ask {
                Behavior::Ask
            } else {
                Behavior::Allow
            };
            let added = add(&home, &rule, behavior, project, connect)?;
            let printed = output.json(&added);
            added.answer.map_or(printed, |answer| Gate::Consent.exit_code(&answer).into())
        }
        Rules::List => output.json(&list(&home)?),
        Rules::Remove { rule } => output.json(&remove(&home, &rule)?),
    })
}

fn add(home: &Home, text: &str, behavior: Behavior, in_project: bool, connect: &dyn Connect) -> Result<Added, Error> {
    let rule = parse_new(text).map_err(|advice| Error::invalid("Invalid rule", advice))?;
    // Nobody is to be asked about a rule that cannot be saved.
    list(home)?;
    let no_project = || Error::invalid("No project", "run this in the project's folder, whose path must be UTF-8");
    let project = in_project.then(|| Permissions::new(home).project_here().ok_or_else(no_project)).transpose()?;
    if behavior == Behavior::Allow {
        let answer = confirm(&rule, project.as_deref(), connect)?;
        if Gate::Consent.exit_code(&answer) != 0 {
            return Ok(Added { added: Vec::new(), answer: Some(answer) });
        }
    }
    let saved = RuleStore::new(home).add(&rule, behavior, project.as_deref());
    Ok(Added { added: vec![saved.map_err(|error| Error::internal("The rule cannot be saved", error))?], answer: None })
}

/// A path or a command alone passes for the name of a tool, and would protect nothing.
fn parse_new(text: &str) -> Result<String, String> {
    let Rule { tool, specifier, .. } = Rule::parse(text)?;
    match specifier {
        None if tool.contains(['.', '/']) && !tool.starts_with("mcp__") => {
            Err(format!("{} is no tool; for a file, write \"Read({tool})\" or \"Edit({tool})\"", quote(text)))
        }
        None if which::which(&tool).is_ok() && tool.starts_with(char::is_lowercase) => {
            Err(format!("{} is no tool; for a command, write \"Bash({tool} *)\"", quote(text)))
        }
        _ => Ok(text.trim().to_owned()),
    }
}

/// An agent can run this command too. The dialog ends with the command, since no later one could save the rule.
fn confirm(rule: &str, project: Option<&str>, connect: &dyn Connect) -> Result<Answer, Error> {
    let client = connect.client()?;
    let words = client.caller_env().language_for(None).words();
    let place =
        project.map_or_else(|| words.add_rule_everywhere.to_owned(), |project| fill(words.add_rule_in, project));
    let approval = Approval { details: json!(rule), approve_text: Some(words.allow.to_owned()), ..Approval::default() };
    let mut request = Request::new(Dialog::Approval(approval));
    request.title = Some(words.title_add_rule.to_owned());
    request.message = Some(format!("{place}\n{}", words.add_rule_note));
    client::fill_source(&mut request);
    let mut hints = WaitHints::without_resume_hint(&client);
    client.ask_bound(request, |progress| hints.print(&progress))
}

fn check(home: &Home, argument: &str, connect: &dyn Connect) -> Result<Checked, Error> {
    let mut request = intake::request_of_type(&input::read(argument, connect)?, "permission")?.request;
    permissions::fill_cwd(&mut request);
    let Some(permission) = request.permission() else {
        return Err(Error::invalid("Not a permission request", "its type must be \"permission\""));
    };
    let caller = Caller { reads_files: false, takes_edits: false, takes_note: false, enforces_mode: false };
    let judgement = Permissions::new(home).judge(permission, caller);
    let verdict = judgement.verdict();
    Ok(Checked {
        behavior: verdict.behavior(),
        rules: verdict.rules().to_vec(),
        reason: verdict.reason(),
        warnings: Vec::from_iter(judgement.warning()),
    })
}

fn list(home: &Home) -> Result<Vec<SavedRule>, Error> {
    let SavedRules { rules, broken } = RuleStore::new(home).load();
    if let Some(error) = broken {
        return Err(Error::invalid(
            "The rules file is broken",
            format!("{error}; it grants nothing until it is mended"),
        ));
    }
    Ok(rules)
}

fn remove(home: &Home, rule: &str) -> Result<Removed, Error> {
    let removed =
        RuleStore::new(home).remove(rule).map_err(|error| Error::internal("The rule cannot be removed", error))?;
    if removed.is_empty() {
        let advice = format!("none is saved as {}; see `agent-interact rules list`", quote(rule));
        return Err(Error::new(ErrorKind::NotFound, "No such rule", advice));
    }
    Ok(Removed { removed })
}
