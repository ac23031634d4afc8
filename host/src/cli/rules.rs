//! The commands about permission rules. None of them starts the host.

use clap::Subcommand;
use serde_json::{Value, json};
use shared::intake;
use shared::problem::quote;

use super::input;
use crate::failure::Failure;
use crate::home::Home;
use crate::permit::{self, Gate};
use crate::rules::store::Store;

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

pub fn run(command: Rules) -> Result<Value, Failure> {
    let home = Home::find()?;
    let store = Store::new(&home);
    match command {
        Rules::Check { json } => {
            let mut request = intake::request_of_type(&input::read(&json)?, "permission")?.request;
            permit::fill_cwd(&mut request);
            let permission = request
                .permission()
                .ok_or_else(|| Failure::new(400, "Not a permission request", "its type must be \"permission\""))?;
            let gate = Gate::new(&home);
            let verdict = gate.verdict(permission);
            let mut result = json!({"behavior": verdict.behavior, "rules": verdict.rules, "reason": verdict.reason});
            gate.warning().into_iter().for_each(|warning| result["warnings"] = json!([warning]));
            Ok(result)
        }
        Rules::List => {
            let saved = store.load();
            saved.broken.map_or(Ok(json!(saved.rules)), |broken| {
                Err(Failure::new(
                    400,
                    "The rules file is broken",
                    format!("{broken}; it grants nothing until it is mended"),
                ))
            })
        }
        Rules::Remove { rule } => {
            match store.remove(&rule).map_err(|error| Failure::local("The rule cannot be removed", error))? {
                gone if gone.is_empty() => Err(Failure::new(
                    404,
                    "No such rule",
                    format!("none is saved as {}; see `agent-interact rules list`", quote(&rule)),
                )),
                gone => Ok(json!({"removed": gone})),
            }
        }
    }
}
