//! The command line: which code each command runs.

mod commands;
mod connector;
mod doctor;
mod grammar;
mod help;
mod hook;
mod input;
mod install;
mod job_questions;
mod mcp;
mod output;
mod rules;
mod run;
mod terminal;
mod usage;

use std::process::ExitCode;

use clap::Parser;

use self::commands::{ask, data, demo, dialogs, host, live, quiet, shorthands};
use self::connector::Connector;
use self::grammar::{Cli, Command};
use self::install::Verb;
use self::output::Output;
use crate::base::error::Error;
use crate::base::platform;
use crate::base::replies::HostStatus;
use crate::client::Connect;
use crate::store::secret_files::SecretFiles;

pub fn main() -> ExitCode {
    let Cli { command, global } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage::report(&error),
    };
    if matches!(command, Command::Host | Command::Sweep { .. }) {
        platform::close_inherited_handles();
    }
    let output = Output { envelope: global.envelope, is_plain: matches!(&command, Command::Ask(ask) if ask.plain) };
    dispatch(command, &global.connector, output).unwrap_or_else(|error| output.error(&error))
}

fn dispatch(command: Command, connector: &Connector, output: Output) -> Result<ExitCode, Error> {
    Ok(match command {
        Command::Dialog { json, wait } => output.json(&dialogs::open(connector, &json, wait.timeout())?),
        Command::Wait { id, after, wait } => {
            let answer = dialogs::wait(&connector.client()?, &id, after, wait)?;
            dialogs::exit_code(output.json(&answer), &answer, answer.gate)
        }
        Command::Patch { id, json } => output.json(&dialogs::patch(&connector.client()?, &id, &json)?),
        Command::Cancel { id } => output.json(&connector.client()?.cancel(&id)?),
        Command::List => output.json(&connector.client()?.dialogs()?),
        Command::History { search, limit } => output.json(&dialogs::history(&connector.client()?, &search, limit)),
        Command::Ask(arguments) => ask::run(arguments, &connector.client()?, output)?,
        Command::Approve(approve) => shorthands::approve(approve, &connector.client()?, output)?,
        Command::Notify(notify) => output.json(&shorthands::notify(notify, &connector.client()?)?),
        Command::Review(review) => shorthands::review(review, &connector.client()?, output)?,
        Command::Chart(chart) => data::chart(*chart, connector, output)?,
        Command::Table(table) => data::table(table, connector, output)?,
        Command::Run(job) => run::run(&job, connector.client()),
        Command::Schema { name } => output.json(&shared::schema::named(name.as_deref())?),
        Command::Validate { json } => output.json(&dialogs::validate(&json, connector)?),
        Command::Inbox => terminal::inbox(&connector.client()?).map(|()| ExitCode::SUCCESS)?,
        Command::Open { window: false, qr } => output.json(&host::open(&connector.client()?, qr)?),
        Command::Open { window: true, .. } => output.json(&host::open_window(&connector.client()?)?),
        Command::Quiet { until } => output.json(&quiet::run(&connector.client()?, until)?),
        Command::Start { json, linger, foreground } => {
            let client = connector.client_on(input::port(json, connector)?)?;
            if foreground {
                host::serve_in_foreground(&client, linger, output)?
            } else {
                output.json(&HostStatus::Running(client.start(linger)?))
            }
        }
        Command::Stop { json } => {
            connector.client_on(input::port(json, connector)?)?.stop()?;
            output.json(&HostStatus::Stopped)
        }
        Command::Status { json } => output.json(&connector.client_on(input::port(json, connector)?)?.status()?),
        Command::Window(command) => live::run(command, &connector.client()?, output)?,
        Command::Rules(command) => rules::run(command, connector, output)?,
        Command::Hook { agent, timeout } => hook::run(agent, timeout, connector.client()),
        Command::Mcp { wait, brief } => {
            mcp::run(connector.client().map(|client| client.with_brief_reviews(brief)), wait)
        }
        Command::Install(options) => output.pretty_json(&install::run(Verb::Install, options, connector)?),
        Command::Update(options) => output.pretty_json(&install::run(Verb::Update, options, connector)?),
        Command::Uninstall(options) => output.pretty_json(&install::run(Verb::Uninstall, options, connector)?),
        Command::Doctor { json } => {
            let diagnoses = doctor::examine(connector.client());
            let printed = if json { output.json(&diagnoses) } else { output.text(&doctor::report(&diagnoses)) };
            if diagnoses.iter().any(doctor::Diagnosis::is_failure) { ExitCode::FAILURE } else { printed }
        }
        Command::Completions { shell } => output.text(&help::completion_script(shell)?),
        Command::Demo { name } => output.pretty_json(&demo::tour(&connector.client()?, name.as_deref())?),
        Command::Sweep { folder } => {
            SecretFiles::at(folder).sweep();
            ExitCode::SUCCESS
        }
        Command::Host => host::serve_as_spawned(connector.client()),
    })
}
