//! The commands, their flags and their help. The help that lists kinds from the schema is added by `help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::commands::flags::WaitFlags;
use super::commands::{ask, data, live, quiet, shorthands};
use super::connector::Connector;
use super::{install, rules, run};
use crate::agents::Agent;
use crate::base::settings::Linger;
use crate::base::time::{self, Millis};
use crate::store::secret_files::SWEEP_COMMAND;

const ABOUT: &str = "Gives an AI agent a window: JSON in, a topmost dialog, the person's answer out.";
const HELP: &str = r#"Examples:
  agent-interact dialog '{"type":"confirm","title":"Deploy where?","options":["staging","production"]}'
  agent-interact dialog @request.json --wait 50
  agent-interact approve "Drop the table?" --severity critical && ./drop.sh
  agent-interact install --agent claude
  agent-interact demo

JSON is a literal, @file, or - for stdin. A result is one JSON value on stdout, and hints go to stderr.
Exit 0 means that a result was printed, whatever the person chose; exit 1 means an error, printed as JSON.
An action that starts with __ (__cancelled, __timeout, __shutdown, __pending) is never consent."#;

const RUN_HELP: &str = r#"It prints the command's own output, not JSON, and exits as the command did, or 125 for a failure of its own.
Its row takes its percent from what is plainly progress, such as [3/10] or Copying 45%, and its steps from lines such as these:
  ::steps Build, Test, Deploy
  ::step Test"#;

#[derive(Parser)]
#[command(name = "agent-interact", version, about = ABOUT, after_help = HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Print {"result":…,"error":null} in place of the bare result; not for hook, mcp or run
    #[arg(long, global = true)]
    pub envelope: bool,
    #[command(flatten)]
    pub connector: Connector,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open a dialog, and print the answer
    Dialog {
        /// The request: a literal, @file, or - for stdin
        json: String,
        #[command(flatten)]
        wait: WaitFlags,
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
    /// Ask one question: pick an option, yes or no, a line of text, or a secret
    Ask(ask::Ask),
    /// Ask for approval, and exit 0 only if it is given
    Approve(shorthands::Approve),
    /// Show a notification
    Notify(shorthands::Notify),
    /// Have the person review a Markdown file, a patch or the working tree, and print their comments
    Review(shorthands::Review),
    /// Chart a data file, and print what the person selects in it
    Chart(Box<data::Chart>),
    /// Show a data file as a table, and print the rows that the person picks
    Table(data::Table),
    /// Run a command as a row of the strip of jobs; its output and its exit status pass through
    #[command(after_help = RUN_HELP)]
    Run(run::Job),
    /// Print the JSON Schema of requests
    Schema {
        /// Only this dialog type; or answer, error or window
        #[arg(value_name = "TYPE")]
        name: Option<String>,
    },
    /// Check a request, and print it normalised; starts nothing
    Validate {
        /// The request: a literal, @file, or - for stdin
        json: String,
    },
    /// List what waits, and answer it, in this terminal
    Inbox,
    /// Pair a browser, and open the inbox
    Open {
        /// Open the inbox in a window of its own, and pair nothing
        #[arg(long)]
        window: bool,
        /// Pair a phone: show the link to `public_url` as a QR code on the terminal
        #[arg(long, conflicts_with = "window")]
        qr: bool,
    },
    /// Hold all windows and sounds back; with no argument, say whether they are
    Quiet {
        /// Such as 45m or 2h; on, until it is turned off; or off
        #[arg(value_name = "DURATION|on|off", value_parser = quiet::parse_end)]
        until: Option<Millis>,
    },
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
    /// Check, list, add and remove permission rules
    #[command(subcommand)]
    Rules(rules::Rules),
    /// Be an agent's permission hook: its event on stdin, its own answer format on stdout, and always exit 0
    Hook {
        agent: Agent,
        /// Hand back to the agent after this long; keep it under the timeout that the hook is registered with
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
        timeout: Option<Millis>,
    },
    /// Be an MCP server, on stdin and stdout
    Mcp {
        /// Return __pending after this long; keep it under the client's timeout for a tool call
        #[arg(long, value_name = "SECS", value_parser = time::parse_seconds, default_value = "45")]
        wait: Millis,
        /// Answer each review with the path of the accepted patch, in place of its text
        #[arg(long)]
        brief: bool,
    },
    /// Install the skill; with --agent, register the MCP server too
    Install(install::Install),
    /// Bring the installed skill and registrations up to date with this program
    Update(install::Install),
    /// Undo `install`
    Uninstall(install::Install),
    /// Check the display, webview, fonts, notifications, port, sandbox and agents; prints text, with a fix for each fault
    Doctor {
        /// Print the checks as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a shell's completion script, as text
    Completions { shell: clap_complete::Shell },
    /// Take a tour of the dialogs, a permission prompt and a live window
    Demo {
        /// Show only this example, such as form, report, permission or live
        name: Option<String>,
    },
    /// Delete the files of secret fields as they expire
    #[command(hide = true, name = SWEEP_COMMAND)]
    Sweep { folder: PathBuf },
    /// Be the host that a command has spawned
    #[command(hide = true)]
    Host,
}
