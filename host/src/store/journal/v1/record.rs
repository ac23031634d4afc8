//! A record.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shared::answer::{Answer, Gate};
use shared::dialog::{Dialog, Request, Source};
use shared::id::DialogId;
use shared::item::Item;
use shared::live::LiveWindow;
use shared::node::Node;
use shared::problem::{Problem, Refusal};
use shared::protocol::Theme;
use shared::real::Real;
use shared::rule::RuleLists;
use shared::words::Language;

use super::draft::StoredEntries;
use super::file::{self, ReadError, VERSION};
use super::preview::StoredPreview;
use crate::base::caller_env::{CallerEnv, Session};
use crate::base::page_file::{PageFile, Reader};
use crate::base::replies::Origin;
use crate::base::settings::Ui;
use crate::base::shown_file::{FileState, ShownFile};
use crate::store::journal::record::{End, Outcome, Record, Round, Trust};
use crate::store::mirror::{convert_all, stored_enum};

const VERSION_WITH_STRETCHES: u32 = 2;
/// Where the previews of files are in a request.
const FILES: &str = "/case/subject/files";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredRecord {
    version: u32,
    id: DialogId,
    created_at: u64,
    /// Release 0.1 did not write this.
    kind: Option<StoredKind>,
    request: Value,
    fingerprint: String,
    trust: StoredTrust,
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<StoredGate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session: Option<String>,
    /// Its number, and the review before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<(u32, DialogId)>,
    ticket: String,
    desk: StoredEnv,
    language: StoredLanguage,
    warnings: Vec<Problem>,
    deadline: Option<u64>,
    revision: u64,
    awaited: bool,
    reminded: bool,
    #[serde(default)]
    bound: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shown_files: Vec<StoredShownFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page_file: Option<StoredPageFile>,
    submissions: Vec<Answer>,
    delivered: u64,
    /// With how many of them have reached a caller.
    #[serde(skip_serializing_if = "Option::is_none")]
    messages: Option<(Vec<String>, usize)>,
    end: Option<StoredEnd>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsent: Option<StoredEntries>,
}

#[derive(Serialize, Deserialize)]
struct StoredShownFile {
    path: PathBuf,
    /// Its size, its time and its digest.
    was: Option<(u64, u64, Option<String>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredPageFile {
    path: PathBuf,
    here: PathBuf,
    start: PathBuf,
    limits: Option<RuleLists>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredKind {
    Dialog,
    Job,
    Window,
}

/// What a live window has in place of a request.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "window", rename_all = "camelCase")]
struct StoredWindow {
    html: String,
    recall_text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    timeout: Real,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredEnv {
    ui: StoredUi,
    session: BTreeMap<String, String>,
    language: Option<StoredLanguage>,
    system_language: StoredLanguage,
    theme: StoredTheme,
    focus: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    silent: bool,
    acceleration: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredEnd {
    at: u64,
    outcome: StoredOutcome,
    /// The button's id, and what it sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pressed: Option<(String, StoredEntries)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredOutcome {
    Answer(Box<Answer>),
    Error(Refusal),
}

stored_enum!(StoredTrust for Trust { Token = "token", Anonymous = "anonymous" });
stored_enum!(StoredGate for Gate { AnyAnswer = "answer", YesOrNo = "yes", Consent = "consent" });
stored_enum!(StoredUi for Ui { Auto = "auto", Window = "window", Browser = "browser", Terminal = "terminal" });
stored_enum!(StoredLanguage for Language { En = "en", Zh = "zh" });
stored_enum!(StoredTheme for Theme { Auto = "auto", Light = "light", Dark = "dark" });

pub fn write_record(record: &Record, file: &mut dyn Write) -> io::Result<()> {
    Ok(serde_json::to_writer(file, &to_stored(record))?)
}

/// A request may have megabytes, so it is kept apart, and no more copies of it are made than it takes.
pub fn read_record(bytes: Vec<u8>) -> Result<Record, ReadError> {
    let mut json: Value = file::parse(&bytes, VERSION_WITH_STRETCHES)?;
    drop(bytes);
    let mut request = json.get_mut("request").map(Value::take).unwrap_or_default();
    let record = from_stored(StoredRecord::deserialize(&json)?, &request)?;
    // The page wrote these entries, and only those that it would read again are kept.
    for pointer in ["/end/pressed", "/unsent"] {
        if let Some(entries) = json.pointer_mut(pointer) {
            entries.take();
        }
    }
    // These are written again as stretches.
    for file in request.pointer_mut(FILES).and_then(Value::as_array_mut).into_iter().flatten() {
        file["lines"].take();
    }
    // The person must not answer a dialog of which a part was passed over, nor the host save it without that part.
    let mut rewritten = to_stored(&record);
    let lost_from_request = lost_key(&request, &rewritten.request.take());
    match lost_from_request.or_else(|| lost_key(&json, &json!(rewritten))) {
        Some(key) => Err(ReadError::Later(format!("it has the key {key:?}"))),
        None => Ok(record),
    }
}

fn to_stored(record: &Record) -> StoredRecord {
    let (kind, request) = write_item(&record.item);
    StoredRecord {
        version: if request.pointer(FILES).is_some() { VERSION_WITH_STRETCHES } else { VERSION },
        id: record.id.clone(),
        created_at: record.created_at,
        kind: Some(kind),
        request,
        fingerprint: record.fingerprint.clone(),
        trust: record.trust.into(),
        project: record.project.clone(),
        gate: record.gate.map(Into::into),
        branch: record.origin.branch.clone(),
        session: record.origin.session.clone(),
        round: record.round.clone().map(|Round { number, previous }| (number, previous)),
        ticket: record.ticket.clone(),
        desk: record.caller_env.clone().into(),
        language: record.language.into(),
        warnings: record.warnings.clone(),
        deadline: record.deadline,
        revision: record.revision,
        awaited: record.awaited,
        reminded: record.reminded,
        bound: record.bound,
        shown_files: convert_all(record.shown_files.clone()),
        page_file: record.page_file.clone().map(Into::into),
        submissions: record.submissions.clone(),
        delivered: record.delivered,
        messages: (!record.messages.is_empty()).then(|| (record.messages.clone(), record.collected)),
        end: record.end.clone().map(Into::into),
        unsent: (!record.unsent.is_empty()).then(|| record.unsent.clone().into()),
    }
}

fn from_stored(stored: StoredRecord, request: &Value) -> serde_json::Result<Record> {
    let item = read_item(stored.kind, request)?;
    let (messages, collected) = stored.messages.unwrap_or_default();
    Ok(Record {
        id: stored.id,
        created_at: stored.created_at,
        item: Arc::new(item),
        fingerprint: stored.fingerprint,
        trust: stored.trust.into(),
        project: stored.project,
        gate: stored.gate.map(Into::into),
        origin: Origin { branch: stored.branch, session: stored.session },
        round: stored.round.map(|(number, previous)| Round { number, previous }),
        ticket: stored.ticket,
        caller_env: stored.desk.into(),
        language: stored.language.into(),
        warnings: stored.warnings,
        deadline: stored.deadline,
        revision: stored.revision,
        awaited: stored.awaited,
        reminded: stored.reminded,
        bound: stored.bound,
        shown_files: convert_all(stored.shown_files),
        page_file: stored.page_file.map(Into::into),
        stale: false,
        submissions: stored.submissions,
        delivered: stored.delivered,
        messages,
        collected,
        end: stored.end.map(Into::into),
        unsent: stored.unsent.map(StoredEntries::into_draft).unwrap_or_default(),
    })
}

fn write_item(item: &Item) -> (StoredKind, Value) {
    match item {
        Item::Dialog(request) => (StoredKind::Dialog, write_request(request)),
        Item::Job(request) => (StoredKind::Job, write_request(request)),
        Item::Window(window) => {
            let LiveWindow { html, title, recall_text, lifespan, width, source } = window.clone();
            (StoredKind::Window, json!(StoredWindow { html, recall_text, title, timeout: lifespan, width, source }))
        }
    }
}

fn write_request(request: &Request) -> Value {
    let mut stored = request.to_value();
    if let Some(fields) = stored.as_object_mut()
        && let Some(preview) = request.permission().and_then(|permission| permission.preview.as_deref())
    {
        fields.shift_remove("preview");
        fields.insert("case".to_owned(), json!(StoredPreview::from(preview.clone())));
    }
    stored
}

fn read_item(kind: Option<StoredKind>, stored: &Value) -> serde_json::Result<Item> {
    if stored["type"] == "window" {
        let StoredWindow { html, recall_text, title, timeout, width, source } = StoredWindow::deserialize(stored)?;
        return Ok(Item::Window(LiveWindow { html, title, recall_text, lifespan: timeout, width, source }));
    }
    let mut request = Request::deserialize(stored)?;
    if let Some(permission) = request.permission_mut() {
        let preview = Option::<StoredPreview>::deserialize(&stored["case"])?;
        permission.preview = preview.map(|preview| Box::new(preview.into()));
    }
    // Release 0.1 knew a job by the log that it ends in.
    let looks_like_job = matches!((&request.dialog, request.content()), (Dialog::Progress(_), [.., Node::Log(_)]));
    let is_job = kind.map_or(looks_like_job, |kind| kind == StoredKind::Job);
    Ok(if is_job { Item::Job(request) } else { Item::Dialog(request) })
}

/// A key, at any depth, that has a value in `stored`, and that `rewritten` lacks.
fn lost_key<'json>(stored: &'json Value, rewritten: &Value) -> Option<&'json str> {
    match stored {
        Value::Object(fields) => fields.iter().find_map(|(key, field)| match rewritten.get(key) {
            Some(kept) => lost_key(field, kept),
            None if field.is_null() => None,
            None => Some(key.as_str()),
        }),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| lost_key(item, &rewritten[index])),
        _ => None,
    }
}

impl From<CallerEnv> for StoredEnv {
    fn from(
        CallerEnv { ui, session, language, system_language, theme, focus, is_silent, acceleration, config }: CallerEnv,
    ) -> Self {
        Self {
            ui: ui.into(),
            session: session.0,
            language: language.map(Into::into),
            system_language: system_language.into(),
            theme: theme.into(),
            focus,
            silent: is_silent,
            acceleration,
            config,
        }
    }
}

impl From<StoredEnv> for CallerEnv {
    fn from(
        StoredEnv { ui, session, language, system_language, theme, focus, silent, acceleration, config }: StoredEnv,
    ) -> Self {
        Self {
            ui: ui.into(),
            session: Session(session),
            language: language.map(Into::into),
            system_language: system_language.into(),
            theme: theme.into(),
            is_silent: silent,
            focus,
            acceleration,
            config,
        }
    }
}

impl From<ShownFile> for StoredShownFile {
    fn from(ShownFile { path, was }: ShownFile) -> Self {
        Self { path, was: was.map(|FileState { size, modified, digest }| (size, modified, digest)) }
    }
}

impl From<StoredShownFile> for ShownFile {
    fn from(StoredShownFile { path, was }: StoredShownFile) -> Self {
        Self { path, was: was.map(|(size, modified, digest)| FileState { size, modified, digest }) }
    }
}

impl From<PageFile> for StoredPageFile {
    fn from(PageFile { path, reader: Reader { here, start, agents_limits } }: PageFile) -> Self {
        Self { path, here, start, limits: agents_limits }
    }
}

impl From<StoredPageFile> for PageFile {
    fn from(StoredPageFile { path, here, start, limits }: StoredPageFile) -> Self {
        Self { path, reader: Reader { here, start, agents_limits: limits } }
    }
}

impl From<End> for StoredEnd {
    fn from(End { at, outcome, press }: End) -> Self {
        let outcome = match outcome {
            Outcome::Answer(answer) => StoredOutcome::Answer(answer),
            Outcome::Error(refusal) => StoredOutcome::Error(refusal),
        };
        Self { at, outcome, pressed: press.map(|press| (press.button.clone(), StoredEntries::of_press(press))) }
    }
}

impl From<StoredEnd> for End {
    fn from(StoredEnd { at, outcome, pressed }: StoredEnd) -> Self {
        let outcome = match outcome {
            StoredOutcome::Answer(answer) => Outcome::Answer(answer),
            StoredOutcome::Error(refusal) => Outcome::Error(refusal),
        };
        Self { at, outcome, press: pressed.map(|(button, entries)| entries.into_press(button)) }
    }
}
