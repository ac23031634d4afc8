//! The command line: which code a command runs, and how results and errors are printed.

mod data;
mod demo;
mod dialogs;
mod grammar;
mod host;
pub mod input;
mod install;
mod live;
mod rules;
pub mod shorthands;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use serde_json::{Value, json};

use self::grammar::{Cli, Command, Global};
use crate::agent::Agent;
use crate::client::Client;
use crate::failure::Failure;
use crate::home::Home;
use crate::install::Verb;
use crate::log::note;
use crate::settings::Settings;
use crate::vault::Vault;
use crate::{doctor, hook, mcp, run};

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage(&error),
    };
    let output = Output { envelope: cli.global.envelope };
    let Global { ui, port, language, theme, .. } = cli.global;
    let flags = [("ui", ui), ("port", port), ("language", language), ("theme", theme)];
    let flags: Vec<(&str, String)> = flags.into_iter().filter_map(|(name, text)| Some((name, text?))).collect();
    // A port from a flag wins over one in the JSON, which wins over the settings.
    let client = |port: Option<u16>| {
        let home = Home::find()?;
        let port = port.map(|port| ("port", port.to_string()));
        let settings = Settings::load(&home, &port.into_iter().chain(flags.clone()).collect::<Vec<_>>())?;
        Ok(Client::new(home, settings))
    };
    match run(cli.command, &client, output) {
        Ok(code) => code,
        Err(failure) => output.error(&failure),
    }
}

/// Makes the client, with the port that a request asks for. Only then are the settings read.
type Connect<'main> = &'main dyn Fn(Option<u16>) -> Result<Client, Failure>;

fn run(command: Command, client: Connect<'_>, output: Output) -> Result<ExitCode, Failure> {
    let result = match command {
        Command::Dialog { json, no_wait, wait } => dialogs::open(client, &json, if no_wait { Some(0) } else { wait })?,
        Command::Wait { id, after, wait } => dialogs::wait(&client(None)?, &id, after, wait)?,
        Command::Patch { id, json } => client(None)?.patch(&id, &input::read(&json)?)?,
        Command::Cancel { id } => client(None)?.cancel(&id)?,
        Command::List => client(None)?.dialogs()?,
        Command::History { search, limit } => dialogs::history(&client(None)?, &search, limit),
        Command::Validate { json } => dialogs::validate(&json)?,
        Command::Ask(ask) => return shorthands::ask(ask, &client(None)?, output),
        Command::Approve(approve) => return shorthands::approve(approve, &client(None)?, output),
        Command::Notify(notify) => shorthands::notify(notify, &client(None)?)?,
        Command::Review(review) => return shorthands::review(review, &client(None)?, output),
        Command::Sweep { folder } => {
            Vault(folder).sweep();
            return Ok(ExitCode::SUCCESS);
        }
        Command::Chart(chart) => data::chart(*chart, client)?,
        Command::Table(table) => data::table(table, client)?,
        Command::Run { title, message, stall, command } => {
            return Ok(run::run(run::Job { title, message, stall, command }, client(None)));
        }
        Command::Schema { name } => shared::schema::named(name.as_deref())?,
        Command::Install(options) => return Ok(output.legible(install::run(Verb::Install, options)?)),
        Command::Update(options) => return Ok(output.legible(install::run(Verb::Update, options)?)),
        Command::Uninstall(options) => return Ok(output.legible(install::run(Verb::Uninstall, options)?)),
        Command::Doctor { json: true } => json!(doctor::examine(client(None))),
        Command::Doctor { json: false } => return Ok(output.text(doctor::report(&doctor::examine(client(None))))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "agent-interact", &mut script);
            return Ok(output.text(String::from_utf8_lossy(&script).into_owned()));
        }
        // Its stdout belongs to the protocol, errors and all.
        Command::Mcp { wait } => {
            let served = client(None).and_then(|client| mcp::serve(client, wait));
            return Ok(served.map_err(note).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS));
        }
        Command::Open => host::open(&client(None)?)?,
        Command::Start { json, linger, foreground: true } => {
            return host::foreground(client(input::port(json)?)?, linger, output);
        }
        Command::Start { json, linger, foreground: false } => host::start(&client(input::port(json)?)?, linger)?,
        Command::Stop { json } => client(input::port(json)?)?.stop().map(|()| json!({"status": "stopped"}))?,
        Command::Status { json } => host::status(&client(input::port(json)?)?)?,
        Command::Demo { name } => return Ok(output.legible(demo::tour(&client(None)?, name.as_deref())?)),
        Command::Window(command) => return live::run(command, &client(None)?, output),
        Command::Rules(command) => rules::run(command)?,
        Command::Hook { agent, timeout } => return Ok(hook::run(agent, timeout, client(None))),
        Command::Host => return Ok(host::spawned(client(None))),
    };
    Ok(output.result(result))
}

fn usage(error: &clap::Error) -> ExitCode {
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        let _ = error.print();
        return ExitCode::SUCCESS;
    }
    let text = error.to_string();
    let cause = match error.kind() {
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let _ = error.print();
            "a command is required".to_owned()
        }
        _ => {
            text.split("For more information").next().unwrap_or(&text).split_whitespace().collect::<Vec<_>>().join(" ")
        }
    };
    let split_json = error.kind() == ErrorKind::UnknownArgument
        && std::env::args_os().any(|word| word.to_string_lossy().contains('{'));
    let advice = if split_json {
        "if a shell split the JSON, pass it as @file or on stdin as -"
    } else {
        "see `agent-interact --help`"
    };
    let failure = Failure::new(400, "Invalid usage", format!("{}; {advice}", cause.trim_start_matches("error: ")));
    // To an agent, another exit code or other output from its hook could mean "go ahead".
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let command = Cli::command()
        .ignore_errors(true)
        .try_get_matches()
        .ok()
        .and_then(|found| found.subcommand_name().map(str::to_owned));
    if command.as_deref() == Some("run") {
        return run::fail(failure);
    }
    let agent = words.iter().skip_while(|word| *word != "hook").find_map(|word| Agent::from_str(word, true).ok());
    if let Some(agent) = agent.filter(|_| matches!(command.as_deref(), None | Some("hook"))) {
        return hook::run(agent, None, Err(failure));
    }
    Output { envelope: words.iter().any(|word| word == "--envelope") }.error(&failure)
}

#[derive(Clone, Copy)]
pub struct Output {
    envelope: bool,
}

impl Output {
    fn result(self, result: Value) -> ExitCode {
        print(&if self.envelope { json!({"result": result, "error": null}) } else { result })
    }

    /// For what a person runs: on a terminal, the JSON is spread over lines.
    fn legible(self, result: Value) -> ExitCode {
        let spread = std::io::stdout().is_terminal() && !self.envelope;
        if spread { print_text(&format!("{result:#}\n")) } else { self.result(result) }
    }

    fn text(self, text: String) -> ExitCode {
        if self.envelope { self.result(text.into()) } else { print_text(&text) }
    }

    fn error(self, failure: &Failure) -> ExitCode {
        let mut body = json!(failure.refusal);
        if self.envelope {
            body["result"] = Value::Null;
        }
        print(&body);
        ExitCode::FAILURE
    }
}

fn print(value: &Value) -> ExitCode {
    print_text(&format!("{value}\n"))
}

/// Unlike `print!`, this does not panic when the reader has gone.
fn print_text(text: &str) -> ExitCode {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
