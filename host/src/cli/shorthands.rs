//! `ask`, `approve`, `review` and `notify`: dialogs from flags, for people and shell scripts.

use std::process::ExitCode;

use clap::Args;
use serde_json::{Value, json};
use shared::answer::Answer;
use shared::dialog::review::CHANGES_REQUESTED;
use shared::intake::{self, Intake};
use shared::words::Language;

use super::{Output, dialogs};
use crate::client::Client;
use crate::failure::Failure;
use crate::log::note;
use crate::time::{self, Millis};

const REFUSED: u8 = 10;
const UNANSWERED: u8 = 11;
pub const EXITS: &str = "Exits 0 for yes or an answer, 10 for a refusal, 11 for no answer (cancelled, timed out or still \
    pending) and 1 for an error.";

/// The flags of every shorthand that waits for the person.
#[derive(Args)]
pub struct Waiting {
    /// Plain text below the title
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,
    /// Close it unanswered after this long
    #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
    timeout: Option<Millis>,
    /// The same key with the same request gives the same dialog
    #[arg(long)]
    key: Option<String>,
    /// Print __pending with the dialog's id at once
    #[arg(long, conflicts_with = "wait")]
    no_wait: bool,
    /// Print __pending if there is no answer by then; the dialog stays open
    #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
    wait: Option<Millis>,
}

#[derive(Args)]
#[command(after_help = EXITS)]
pub struct Ask {
    question: String,
    /// The options; with none, yes or no
    options: Vec<String>,
    /// Several options may be picked
    #[arg(long, requires = "options")]
    multiple: bool,
    /// The person may write an answer of their own
    #[arg(long, requires = "options")]
    other: bool,
    /// The option that is marked, and picked to start with
    #[arg(long, value_name = "OPTION", requires = "options")]
    recommended: Option<String>,
    /// Ask for a line of text instead
    #[arg(long, conflicts_with = "options")]
    text: bool,
    /// Print only what was chosen or written, as plain text, one a line
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    waiting: Waiting,
}

#[derive(Args)]
#[command(after_help = EXITS)]
pub struct Approve {
    question: String,
    #[arg(long, value_name = "low|medium|high|critical")]
    severity: Option<String>,
    /// Exactly what is approved: JSON, or plain text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    details: Option<String>,
    #[command(flatten)]
    waiting: Waiting,
}

#[derive(Args)]
#[command(after_help = EXITS)]
pub struct Review {
    /// Markdown or a patch; - for stdin, as in `git diff | agent-interact review -`
    file: String,
    #[arg(long)]
    title: Option<String>,
    /// Open a patch side by side
    #[arg(long)]
    split: bool,
    #[command(flatten)]
    waiting: Waiting,
}

#[derive(Args)]
pub struct Notify {
    title: String,
    /// Plain text below the title
    #[arg(value_name = "MESSAGE")]
    text: Option<String>,
    /// The same, as a flag
    #[arg(long, short, value_name = "TEXT", conflicts_with = "text", allow_hyphen_values = true)]
    message: Option<String>,
    #[arg(long, value_name = "info|success|warning|error")]
    level: Option<String>,
    /// Seconds until it goes; 0 keeps it until it is dismissed
    #[arg(long, value_name = "SECS")]
    auto_close: Option<String>,
}

/// A request, from JSON in which null stands for a flag that was not given.
pub fn request(mut request: Value) -> Result<Intake, Failure> {
    drop_nulls(&mut request);
    // Flags are text, so reading one as a number is nothing to remark on.
    Ok(Intake { warnings: Vec::new(), ..intake::request(request.to_string().as_bytes())? })
}

fn drop_nulls(request: &mut Value) {
    request.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    request.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten().for_each(drop_nulls);
}

impl Waiting {
    pub fn ask(self, client: &Client, mut own: Value) -> Result<Answer, Failure> {
        own["message"] = json!(self.message);
        own["timeout"] = json!(self.timeout.map(|timeout| timeout as f64 / 1000.0));
        own["key"] = json!(self.key);
        dialogs::ask(client, request(own)?, if self.no_wait { Some(0) } else { self.wait })
    }
}

/// Only a printed answer that is neither missing nor `refusal` gives 0.
pub fn exit(printed: ExitCode, answer: &Answer, refusal: Option<&str>) -> ExitCode {
    if answer.is_pending() {
        note("`wait` exits 0 whatever the answer is, so read its action; or run this same command again, with --key");
    }
    match answer.action.as_str() {
        action if action.starts_with("__") => UNANSWERED.into(),
        action if Some(action) == refusal => REFUSED.into(),
        _ => printed,
    }
}

pub fn ask(ask: Ask, client: &Client, output: Output) -> Result<ExitCode, Failure> {
    let words = client.settings.language.or(Language::of_text(&ask.question)).unwrap_or_default().words();
    let yes_or_no = ask.options.is_empty() && !ask.text;
    let mut own = if ask.text {
        json!({"type": "form", "fields": [{"id": "answer", "label": words.answer, "required": true}]})
    } else if yes_or_no {
        json!({"type": "confirm", "options": [{"id": "yes", "label": words.yes}, {"id": "no", "label": words.no}]})
    } else {
        json!({"type": "confirm", "options": ask.options, "allowMultiple": ask.multiple, "allowOther": ask.other, "recommended": ask.recommended})
    };
    own["title"] = ask.question.into();
    let answer = ask.waiting.ask(client, own)?;
    let extras = answer.note.iter().chain(answer.attachments.iter().map(|file| &file.path)).filter(|_| ask.plain);
    extras.for_each(|extra| note(format_args!("the person added: {extra}")));
    let printed = if ask.plain { output.text(plain(&answer)) } else { output.result(json!(answer)) };
    Ok(exit(printed, &answer, yes_or_no.then_some("no")))
}

fn plain(answer: &Answer) -> String {
    let chosen: Vec<&str> = match &answer.data {
        Value::Array(ids) => ids.iter().filter_map(Value::as_str).collect(),
        Value::Object(fields) => fields.values().filter_map(Value::as_str).collect(),
        _ if answer.action.starts_with("__") || answer.other.is_some() => Vec::new(),
        _ => vec![&answer.action],
    };
    chosen.into_iter().chain(answer.other.as_deref()).map(|line| format!("{line}\n")).collect()
}

pub fn approve(approve: Approve, client: &Client, output: Output) -> Result<ExitCode, Failure> {
    let structured =
        |text: &str| serde_json::from_str::<Value>(text).ok().filter(|value| value.is_object() || value.is_array());
    let details = approve.details.map(|text| structured(&text).unwrap_or(text.into()));
    let own = json!({"type": "approval", "title": approve.question, "severity": approve.severity, "details": details});
    let answer = approve.waiting.ask(client, own)?;
    Ok(exit(output.result(json!(answer)), &answer, Some("rejected")))
}

pub fn review(
    Review { file, title, split, waiting }: Review,
    client: &Client,
    output: Output,
) -> Result<ExitCode, Failure> {
    let answer = waiting
        .ask(client, json!({"type": "review", "file": file, "title": title, "view": split.then_some("split")}))?;
    Ok(exit(output.result(json!(answer)), &answer, Some(CHANGES_REQUESTED)))
}

pub fn notify(Notify { title, text, message, level, auto_close }: Notify, client: &Client) -> Result<Value, Failure> {
    let own = json!({"type": "notification", "title": title, "message": text.or(message), "level": level, "autoClose": auto_close});
    dialogs::ask(client, request(own)?, None).map(|answer| json!(answer))
}
