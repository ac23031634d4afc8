//! `approve`, `review` and `notify`: dialogs from flags, for people and shell scripts.

use std::process::ExitCode;

use clap::Args;
use serde_json::{Value, json};
use shared::answer::{Answer, Gate};
use shared::dialog::approval::Approval;
use shared::dialog::notification::Notification;
use shared::dialog::review;
use shared::dialog::{Dialog, Request};
use shared::intake;
use shared::node::DiffView;

use super::dialogs::{self, exit_code, gated};
use super::flags::{DialogFlags, FlagTarget};
use crate::base::error::Error;
use crate::cli::output::Output;
use crate::client::Client;

const CONSENT_EXITS: &str = "Exits 0 for a plain yes, 12 for a yes with something to read first (a note, comments, \
    unticked parts, or a file that has changed), 10 for a refusal, 11 for no answer (cancelled, timed out or still \
    pending) and 1 for an error.";

#[derive(Args)]
#[command(after_help = CONSENT_EXITS)]
pub struct Approve {
    question: String,
    /// How much is at stake; critical takes a second step
    #[arg(long, value_name = "low|medium|high|critical")]
    severity: Option<String>,
    /// Exactly what is approved: JSON, or plain text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    details: Option<String>,
    #[command(flatten)]
    flags: DialogFlags,
}

#[derive(Args)]
#[command(after_help = CONSENT_EXITS)]
pub struct Review {
    /// Markdown, a patch, or any number of pictures; - for stdin. With none, the working tree against HEAD
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// A running page, such as http://localhost:5173, or an HTML file
    #[arg(long, value_name = "URL|FILE", conflicts_with_all = ["files", "git"])]
    page: Option<String>,
    /// A commit, or a range such as main..HEAD
    #[arg(long, value_name = "RANGE", conflicts_with = "files")]
    git: Option<String>,
    /// The round before; by default the last review of this file or title, if that asked for changes
    #[arg(long, value_name = "ID|none")]
    previous: Option<String>,
    /// Print the path of the accepted patch, in place of its text
    #[arg(long)]
    brief: bool,
    /// The dialog's title
    #[arg(long)]
    title: Option<String>,
    /// Open a patch side by side
    #[arg(long)]
    split: bool,
    #[command(flatten)]
    flags: DialogFlags,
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
    /// Its icon and colour
    #[arg(long, value_name = "info|success|warning|error")]
    level: Option<String>,
    /// Seconds until it goes; 0 keeps it until it is dismissed
    #[arg(long, value_name = "SECS")]
    auto_close: Option<String>,
}

pub fn approve(approve: Approve, client: &Client, output: Output) -> Result<ExitCode, Error> {
    let severity = FlagTarget::root("Invalid approval request").choice("severity", approve.severity.as_deref())?;
    let approval = Approval {
        severity: severity.unwrap_or_default(),
        details: approve.details.map(json_or_text).unwrap_or_default(),
        ..Approval::default()
    };
    let answer = approve.flags.ask(
        &gated(client, Gate::Consent),
        Some(approve.question),
        Request::new(Dialog::Approval(approval)),
    )?;
    Ok(exit_code(output.json(&answer), &answer, Some(Gate::Consent)))
}

/// An object or a list is shown with its structure. Anything else, or what nests too deeply, is shown as it was written.
fn json_or_text(text: String) -> Value {
    match intake::payload(&text) {
        Ok(structured @ (Value::Object(_) | Value::Array(_))) => structured,
        Ok(_) | Err(_) => text.into(),
    }
}

pub fn review(arguments: Review, client: &Client, output: Output) -> Result<ExitCode, Error> {
    let mut review = review::Review {
        page: arguments.page,
        previous: arguments.previous,
        brief: arguments.brief,
        view: if arguments.split { DiffView::Split } else { DiffView::Unified },
        ..review::Review::default()
    };
    match &arguments.files[..] {
        [] => review.git = review.page.is_none().then(|| arguments.git.unwrap_or_default()),
        [address] if address.starts_with("http://") => review.page = Some(address.clone()),
        [file] => review.upload.file = Some(file.clone()),
        pictures => review.images = pictures.iter().cloned().map(review::ReviewImage::of_file).collect(),
    }
    let answer =
        arguments.flags.ask(&gated(client, Gate::Consent), arguments.title, Request::new(Dialog::Review(review)))?;
    Ok(exit_code(output.json(&answer), &answer, Some(Gate::Consent)))
}

pub fn notify(notify: Notify, client: &Client) -> Result<Answer, Error> {
    let mut notification = match &notify.auto_close {
        Some(duration) => notification_lasting(duration)?,
        None => Notification::default(),
    };
    if let Some(level) = FlagTarget::root("Invalid notification request").choice("level", notify.level.as_deref())? {
        notification.level = level;
    }
    let request = Request {
        title: Some(notify.title),
        message: notify.text.or(notify.message),
        ..Request::new(Dialog::Notification(notification))
    };
    dialogs::ask(client, intake::check(request)?, None)
}

/// `--auto-close` takes all that `autoClose` takes, such as `5s`, so the intake of JSON reads it.
fn notification_lasting(duration: &str) -> Result<Notification, Error> {
    let intake = intake::request(json!({"type": "notification", "autoClose": duration}).to_string().as_bytes())?;
    Ok(intake.request.notification().cloned().unwrap_or_default())
}
