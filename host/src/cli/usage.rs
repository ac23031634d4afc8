//! What is printed for a command line that runs no command: the help, the version, or an error.

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, ValueEnum};

use super::grammar::Cli;
use super::output::Output;
use super::{help, hook, run};
use crate::agents::Agent;
use crate::base::error::Error;

pub fn report(clap_error: &clap::Error) -> ExitCode {
    match clap_error.kind() {
        ErrorKind::DisplayHelp => {
            help::print();
            ExitCode::SUCCESS
        }
        ErrorKind::DisplayVersion => {
            let _ = clap_error.print();
            ExitCode::SUCCESS
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let _ = clap_error.print();
            fail("a command is required", clap_error.kind())
        }
        kind => fail(&in_one_line(clap_error), kind),
    }
}

/// Clap's message, without its label and its closing advice.
fn in_one_line(clap_error: &clap::Error) -> String {
    let text = clap_error.to_string();
    let message = text.split("For more information").next().unwrap_or(&text).trim_start_matches("error: ");
    let message = message.replace("\n\nUsage:", "; usage:");
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Reports the error in the way of the command that was meant.
fn fail(cause: &str, kind: ErrorKind) -> ExitCode {
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let advice = if kind == ErrorKind::UnknownArgument && words.iter().any(|word| word.contains('{')) {
        "if a shell split the JSON, pass it as @file or on stdin as -"
    } else {
        "see `agent-interact --help`"
    };
    let error = Error::invalid("Invalid usage", format!("{cause}; {advice}"));

    let matches = Cli::command().ignore_errors(true).try_get_matches().ok();
    let command = matches.as_ref().and_then(|matches| matches.subcommand_name());
    if command == Some("run") {
        return run::fail(&error);
    }
    // To an agent, another exit code or other output from its hook could mean "go ahead".
    if matches!(command, None | Some("hook"))
        && let Some(agent) = agent_after_hook(&words)
    {
        return hook::run(agent, None, Err(error));
    }
    let has = |flag: &str| words.iter().any(|word| word == flag);
    Output { envelope: has("--envelope"), is_plain: has("--plain") }.error(&error)
}

fn agent_after_hook(words: &[String]) -> Option<Agent> {
    words.iter().skip_while(|word| *word != "hook").find_map(|word| Agent::from_str(word, true).ok())
}
