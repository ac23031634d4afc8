//! `ask`: one question from flags, for people and shell scripts.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{ArgGroup, Args};
use serde_json::{Value, json};
use shared::answer::{Answer, Gate, NO, YES};
use shared::dialog::confirm::Confirm;
use shared::dialog::form::{Form, FormField};
use shared::dialog::{Dialog, Request};
use shared::node::{Choice, Names, SecretInput, TextInput};
use shared::prepare::log;
use shared::words::{Language, Words};
use shared::{intake, limits};

use super::dialogs::{exit_code, gated};
use super::flags::DialogFlags;
use crate::base::error::Error;
use crate::base::log::note;
use crate::cli::output::Output;
use crate::cli::{input, terminal};
use crate::client::Client;

const EXITS: &str = "Exits 0 for yes or an answer, 10 for no, 11 for no answer (cancelled, timed out or still \
    pending) and 1 for an error.";
const FIELD: &str = "answer";

#[derive(Args)]
#[command(after_help = EXITS, group(ArgGroup::new("list").args(["options", "stdin"]).multiple(true)))]
pub struct Ask {
    question: String,
    /// The options; with none, yes or no
    #[arg(value_name = "CHOICE")]
    options: Vec<String>,
    /// Read options from stdin, one a line
    #[arg(long)]
    stdin: bool,
    /// Several options may be picked
    #[arg(long, requires = "list")]
    multiple: bool,
    /// The person may write an answer of their own
    #[arg(long, requires = "list")]
    other: bool,
    /// The option that is marked, and picked to start with
    #[arg(long, value_name = "OPTION", requires = "list")]
    recommended: Option<String>,
    /// What is picked or filled in at first; with --multiple, give it again for more
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, conflicts_with = "secret")]
    default: Vec<String>,
    /// Ask for a line of text instead
    #[arg(long, conflicts_with = "list")]
    text: bool,
    /// Ask for a hidden text, and give the path of a private file that holds it
    #[arg(long, conflicts_with = "list")]
    secret: bool,
    /// Print only what was chosen or written, as plain text, one a line; errors go to stderr
    #[arg(long)]
    pub plain: bool,
    #[command(flatten)]
    flags: DialogFlags,
}

impl Ask {
    fn is_yes_or_no(&self) -> bool {
        self.options.is_empty() && !self.text && !self.secret
    }

    fn dialog(&self, words: &Words) -> Dialog {
        let form = |field| Dialog::Form(Form { fields: vec![field], ..Form::default() });
        if self.secret {
            let (id, label) = (FIELD.to_owned(), words.answer.to_owned());
            return form(FormField::Secret(SecretInput { id, label, required: true, ..SecretInput::default() }));
        }
        if self.text {
            let default = self.default.last().cloned();
            return form(FormField::Text(TextInput { required: true, default, ..TextInput::new(FIELD, words.answer) }));
        }
        let (options, default): (_, Vec<String>) = match self.is_yes_or_no() {
            true => (
                vec![Choice::new(YES, words.yes), Choice::new(NO, words.no)],
                self.default.iter().map(|word| word.to_lowercase()).collect(),
            ),
            false => (
                self.options.iter().map(|option| Choice::new(id_of(option), option)).collect(),
                self.default.iter().filter(|option| !option.is_empty()).map(|option| id_of(option)).collect(),
            ),
        };
        Dialog::Confirm(Confirm {
            options,
            allow_multiple: self.multiple,
            allow_other: self.other,
            recommended: self.recommended.as_deref().map(id_of),
            default: (!default.is_empty()).then_some(Names::Many(default)),
        })
    }
}

/// An `action` that starts with `__` is no answer, and a file may be named `__init__.py`.
fn id_of(option: &str) -> String {
    if option.starts_with("__") { format!("\\{option}") } else { option.to_owned() }
}

fn option_of(id: &str) -> &str {
    id.strip_prefix('\\').filter(|rest| rest.starts_with("__")).unwrap_or(id)
}

pub fn run(mut ask: Ask, client: &Client, output: Output) -> Result<ExitCode, Error> {
    if ask.stdin {
        ask.options = with_stdin(ask.options, client)?;
    }
    let client = &if ask.stdin { terminal::chosen_for(client, true) } else { client.clone() };
    let language = client.caller_env().language_for(Language::of_text(&ask.question));
    let request = Request::new(ask.dialog(language.words()));
    let gate = if ask.is_yes_or_no() { Gate::YesOrNo } else { Gate::AnyAnswer };
    let answer = ask.flags.ask(&gated(client, gate), Some(ask.question), request)?;
    let printed = if ask.plain {
        note_additions(&answer);
        output.text(&plain_lines(&answer))
    } else {
        output.json(&answer)
    };
    Ok(exit_code(printed, &answer, Some(gate)))
}

fn with_stdin(mut options: Vec<String>, client: &Client) -> Result<Vec<String>, Error> {
    let refuse = |advice: &str| Err(Error::invalid("The options cannot be read", advice));
    if std::io::stdin().is_terminal() {
        return refuse("stdin is a terminal; pipe them in, one a line");
    }
    options.extend(lines_of(&log::plain(&intake::text(&input::read_any("-", client)?)?)));
    let mut seen = HashSet::new();
    options.retain(|option| seen.insert(option.clone()));
    match options.len() {
        0 => refuse("nothing came on stdin; check the command that is piped in"),
        1..=limits::OPTIONS => Ok(options),
        count => refuse(&format!("there are {count}, and {} are the most; filter them first", limits::OPTIONS)),
    }
}

/// Without their blanks, and without the column in which `git branch` marks some of them.
fn lines_of(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let has_marks = lines.clone().all(|line| ["  ", "* ", "+ "].iter().any(|mark| line.starts_with(mark)));
    lines.map(|line| line[if has_marks { 2 } else { 0 }..].trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

/// `--plain` has no place on stdout for the person's note and files, nor for why there is no answer.
fn note_additions(answer: &Answer) {
    if !answer.is_answered() {
        note(format_args!("there is no answer: {}", answer.action.trim_start_matches('_')));
    }
    for text in answer.note.iter().chain(answer.attachments.iter().map(|attachment| &attachment.path)) {
        note(format_args!("the person added: {text}"));
    }
    if let Some(draft) = &answer.draft {
        note(format_args!("the person had entered, and not sent: {}", json!(draft)));
    }
}

fn plain_lines(answer: &Answer) -> String {
    let mut lines: Vec<&str> = match &answer.data {
        Value::Array(ids) => ids.iter().filter_map(Value::as_str).map(option_of).collect(),
        Value::Object(fields) => {
            fields.values().filter_map(|value| value.as_str().or(value["file"].as_str())).collect()
        }
        _ if answer.is_answered() && answer.other.is_none() => vec![option_of(&answer.action)],
        _ => Vec::new(),
    };
    lines.extend(answer.other.as_deref());
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}
