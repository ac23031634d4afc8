//! The command line: its words, and how results and errors are printed.

mod demo;
mod dialogs;
mod host;
mod input;
mod live;
mod rules;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, Parser, Subcommand, ValueEnum};
use serde_json::{Value, json};

use crate::client::Client;
use crate::failure::Failure;
use crate::home::Home;
use crate::hook::{self, Agent};
use crate::settings::{Linger, Settings};
use crate::time::{self, Millis};

const ABOUT: &str = "Gives an AI agent a window: JSON in, a topmost dialog, the person's answer out.";
const HELP: &str = r#"Examples:
  agent-interact dialog '{"type":"confirm","title":"Deploy where?","options":["staging","production"]}'
  agent-interact dialog @request.json --wait 50
  agent-interact demo

JSON is a literal, @file, or - for stdin. A result is one JSON value on stdout, and hints go to stderr.
Exit 0 means that a result was printed, whatever the person chose; exit 1 means an error, printed as JSON.
An action that starts with __ (__cancelled, __timeout, __shutdown, __pending) is never consent."#;
const DIALOG_HELP: &str = r#"Every type takes title, message, timeout (seconds) and key. Beyond those:
  confirm       options: ["a", {"id","label","description"}], allowMultiple, allowOther
  wait          confirmText, cancelText
  form          fields: [{"id","label","type": text|textarea|number|select|checkbox, "required","default"}]
  approval      severity: low|medium|high|critical, details, approveText, rejectText
  notification  level: info|success|warning|error, autoClose
  progress      percent, steps: [{"id","label","status": pending|running|completed|failed}], actions
  chart         chartType: line|bar|pie|doughnut|radar, data: {"labels","datasets": [{"label","data"}]}, actions
  custom        content: [{"kind": text|heading|divider|alert|badge|code|image|kv|progress|table|chart|input|
                textarea|select|checkbox|row|column|grid|section|group, ...}], actions: [{"id","label"}]
  permission    tool, input, reason, cwd, session, mode, subagent, rules; only data.allowed:true allows

The answer is {"dialogId","action","data","valid","errors"}.
The dialog outlives this command: if it is killed, `agent-interact wait ID` still gets the answer."#;

#[derive(Parser)]
#[command(name = "agent-interact", version, about = ABOUT, after_help = HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
struct Global {
    /// Print {"result":…,"error":null} in place of the bare result
    #[arg(long, global = true)]
    envelope: bool,
    /// Where dialogs show
    #[arg(long, global = true, value_name = "auto|window|browser")]
    ui: Option<String>,
    /// Where a new host listens; 0 takes any port
    #[arg(long, global = true)]
    port: Option<String>,
    /// The language of built-in words
    #[arg(long, global = true, value_name = "auto|en|zh")]
    language: Option<String>,
    /// Light or dark
    #[arg(long, global = true, value_name = "auto|light|dark")]
    theme: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Open a dialog, and print the answer
    #[command(after_help = DIALOG_HELP)]
    Dialog {
        /// The request: a literal, @file, or - for stdin
        json: String,
        /// Print __pending with the dialog's id at once
        #[arg(long, conflicts_with = "wait")]
        no_wait: bool,
        /// Print __pending if there is no answer by then; the dialog stays open
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
        wait: Option<Millis>,
    },
    /// Print a dialog's closing answer, as often as asked
    Wait {
        id: String,
        /// Print the submission after this one instead, for buttons that leave the dialog open
        #[arg(long, value_name = "SEQ")]
        after: Option<u64>,
        /// Print __pending if there is no answer by then
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
        wait: Option<Millis>,
    },
    /// Change an open dialog in place
    #[command(after_help = r#"It is JSON Merge Patch, except that lists of objects with an id merge by id:
  agent-interact patch ID '{"percent":80,"steps":[{"id":"test","status":"completed"},{"id":"x","$delete":true}]}'"#)]
    Patch {
        id: String,
        /// The changes: a literal, @file, or - for stdin
        json: String,
    },
    /// Withdraw an open dialog
    Cancel { id: String },
    /// List the open dialogs
    List,
    /// List past dialogs with their answers, newest first
    History {
        /// Only those that hold all these words
        #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
        search: String,
        /// At most this many
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Check a request, and print it normalised; starts nothing
    Validate {
        /// The request: a literal, @file, or - for stdin
        json: String,
    },
    /// Pair a browser, and open the inbox
    Open,
    /// Start the host, for callers over HTTP; it stays until its first dialog has closed
    Start {
        /// May hold "port"
        json: Option<String>,
        /// Stay this long after the last dialog
        #[arg(long, value_name = "SECS|forever", value_parser = Linger::parse)]
        linger: Option<Linger>,
        /// Be the host, and log to stderr
        #[arg(long)]
        foreground: bool,
    },
    /// Stop the host; its open dialogs end as __shutdown
    Stop {
        /// May hold "port", which is not needed to find the host
        json: Option<String>,
    },
    /// Say whether the host runs, and where; never starts it
    Status {
        /// May hold "port", which is not needed to find the host
        json: Option<String>,
    },
    /// Show your own HTML in a live window, and exchange messages with it
    #[command(subcommand)]
    Window(live::Window),
    /// Check, list and remove permission rules
    #[command(subcommand)]
    Rules(rules::Rules),
    /// Be an agent's permission hook: its event on stdin, its own answer format on stdout, and always exit 0
    Hook {
        agent: Agent,
        /// Hand back to the agent after this long; keep it under the timeout that the hook is registered with
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
        timeout: Option<Millis>,
    },
    /// Take a tour of the dialogs
    Demo {
        /// Show only this example
        name: Option<String>,
    },
    /// Be the host that a command has spawned
    #[command(hide = true)]
    Host,
}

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
        Command::Patch { id, json } => dialogs::patch(&client(None)?, &id, &input::read(&json)?)?,
        Command::Cancel { id } => dialogs::cancel(&client(None)?, &id)?,
        Command::List => dialogs::list(&client(None)?)?,
        Command::History { search, limit } => dialogs::history(&client(None)?, &search, limit),
        Command::Validate { json } => dialogs::validate(&json)?,
        Command::Open => host::open(&client(None)?)?,
        Command::Start { json, linger, foreground: true } => {
            return host::foreground(client(input::port(json)?)?, linger, output);
        }
        Command::Start { json, linger, foreground: false } => host::start(&client(input::port(json)?)?, linger)?,
        Command::Stop { json } => client(input::port(json)?)?.stop().map(|()| json!({"status": "stopped"}))?,
        Command::Status { json } => host::status(&client(input::port(json)?)?)?,
        Command::Demo { name } => demo::tour(&client(None)?, name.as_deref())?,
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
    if let Some(agent) =
        words.iter().skip_while(|word| *word != "hook").find_map(|word| Agent::from_str(word, true).ok())
    {
        return hook::run(agent, None, Err(failure));
    }
    Output { envelope: words.iter().any(|word| word == "--envelope") }.error(&failure)
}

#[derive(Clone, Copy)]
struct Output {
    envelope: bool,
}

impl Output {
    fn result(self, result: Value) -> ExitCode {
        print(&if self.envelope { json!({"result": result, "error": null}) } else { result })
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
