//! The commands about permission rules. None of them starts the host.

use clap::Subcommand;
use serde::Serialize;
use serde_json::{Value, json};
use shared::intake;
use shared::problem::{Problem, quote};
use shared::rule::{Behavior, SavedRule};

use super::input;
use crate::base::error::{Error, ErrorKind};
use crate::base::home::Home;
use crate::client::Connect;
use crate::permissions::{self, Caller, Permissions};
use crate::store::rules::{RuleStore, SavedRules};

#[derive(Subcommand)]
pub enum Rules {
    /// Say what the rules make of a permission request, and why; opens nothing
    Check {
        /// The request, whose "type" may be left out: a literal, @file, or - for stdin
        json: String,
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

/// What `rules remove` prints.
#[derive(Serialize)]
struct Removed {
    removed: Vec<SavedRule>,
}

pub fn run(command: Rules, connect: &dyn Connect) -> Result<Value, Error> {
    let home = Home::find()?;
    Ok(match command {
        Rules::Check { json } => json!(check(&home, &json, connect)?),
        Rules::List => json!(list(&home)?),
        Rules::Remove { rule } => json!(remove(&home, &rule)?),
    })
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
