//! The routes that callers use. None of them can answer a dialog.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use shared::answer::{Answer, DialogId, Reason};
use shared::intake::Intake;
use shared::problem::quote;
use shared::{intake, limits};

use super::{App, guard, read_body};
use crate::broker::{Ask, Reply};
use crate::failure::Failure;
use crate::home::{Address, Home};
use crate::journal::{Record, Trust};
use crate::permit::{Caller, Gate};
use crate::time::{self, Millis};
use crate::{secret, wire};

const HISTORY_LIMIT: u64 = 50;

/// A request's path and query parameters, with errors in our own shape.
pub struct Parameters {
    path: HashMap<String, String>,
    query: HashMap<String, String>,
}

impl<S: Send + Sync> FromRequestParts<S> for Parameters {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let bad = |cause: String| Failure::new(400, "Invalid URL", cause);
        let Path(path) = Path::from_request_parts(parts, state).await.map_err(|error| bad(error.body_text()))?;
        let Query(query) = Query::try_from_uri(&parts.uri).map_err(|error| bad(error.body_text()))?;
        Ok(Self { path, query })
    }
}

impl Parameters {
    fn read<T>(&self, name: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, Failure> {
        let refuse =
            |text: &str, advice| Failure::new(400, "Invalid URL", format!("?{name}= {advice}, not {}", quote(text)));
        self.query.get(name).map(|text| parse(text).map_err(|advice| refuse(text, advice))).transpose()
    }

    pub fn patience(&self) -> Result<Option<Millis>, Failure> {
        self.read("wait", time::parse_seconds)
    }

    pub fn count(&self, name: &str) -> Result<Option<u64>, Failure> {
        self.read(name, |text| text.parse().map_err(|_| "must be a whole number, 0 or more".to_owned()))
    }

    pub fn segment(&self, name: &str) -> &str {
        self.path.get(name).map_or("", String::as_str)
    }

    pub fn query(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    fn id(&self) -> Result<DialogId, Failure> {
        let text = self.segment("id");
        DialogId::parse(text).ok_or_else(|| Failure::unknown_dialog(text))
    }

    /// The dialog that the path names, for a caller with the token or with that dialog's own ticket.
    async fn own_dialog(&self, app: &Arc<App>, headers: &HeaderMap) -> Result<DialogId, Failure> {
        let Some(ticket) = self.path.get("ticket") else { return app.require_token(headers).and_then(|()| self.id()) };
        let id = self.id()?;
        let open = app.shown(&id).map(|record| record.ticket.clone());
        let wanted = id.clone();
        let own = app.blocking(move |app| open.or_else(|| Some(app.journal.done(&wanted)?.ticket))).await?;
        if own.is_some_and(|own| secret::matches(ticket, &own)) {
            Ok(id)
        } else {
            Err(Failure::unknown_dialog(id.as_str()))
        }
    }
}

pub async fn open(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Failure> {
    let trust = app.admit(&headers)?;
    let patience = parameters.patience()?;
    let bytes = read_body(&headers, body, limits::REQUEST_BYTES).await?;
    let reply = match app.blocking(move |app| admit_request(app, &bytes, trust)).await?? {
        Admitted::Ruled(answer) => Reply::Answer(answer),
        Admitted::ToShow(id, intake) => {
            let record = Box::new(app.record(id, *intake, trust, app.desk()).await?);
            app.hub.ask(Ask::Submit { record, after: None, patience }).await
        }
    };
    let (status, mut answer) = answer_of(&app, &headers, reply)?;
    // Callers of the tool that this one replaces read `result.action`.
    answer["result"] = answer.clone();
    answer["error"] = Value::Null;
    Ok((status, Json(answer)).into_response())
}

enum Admitted {
    Ruled(Box<Answer>),
    ToShow(DialogId, Box<Intake>),
}

fn admit_request(app: &App, bytes: &[u8], trust: Trust) -> Result<Admitted, Failure> {
    let (id, mut intake) = (secret::dialog_id(), intake::request(bytes)?);
    if intake.request.permission().is_some() {
        if trust == Trust::Anonymous {
            let advice =
                "a prompt can save rules, so send `Authorization: Bearer <token>`, or use `agent-interact dialog`";
            return Err(Failure::new(403, "A permission request needs the token", advice));
        }
        if let Some(mut answer) =
            Gate::new(&app.home).settle(&id, &mut intake.request, Caller { reads_files: false, takes_edits: true })
        {
            answer.warnings.append(&mut intake.warnings);
            return Ok(Admitted::Ruled(Box::new(answer)));
        }
    }
    Ok(Admitted::ToShow(id, Box::new(intake)))
}

pub async fn wait(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let id = parameters.own_dialog(&app, &headers).await?;
    let ask = Ask::Wait { id, after: parameters.count("after")?, patience: parameters.patience()?, desk: None };
    let (status, answer) = answer_of(&app, &headers, app.hub.ask(ask).await)?;
    Ok((status, Json(answer)).into_response())
}

fn answer_of(app: &App, headers: &HeaderMap, reply: Reply) -> Result<(StatusCode, Value), Failure> {
    match reply {
        Reply::Answer(answer) => Ok((StatusCode::OK, json!(answer))),
        Reply::Pending(pending) => {
            // The name that the caller used, which is right for it also through a forwarded port.
            let host = guard::loopback_name(headers, header::HOST.as_str()).unwrap_or("127.0.0.1");
            let href = format!("http://{host}/api/dialog/{}/{}", pending.id, pending.ticket);
            let after = pending
                .after
                .filter(|_| pending.stays_open)
                .map(|seq| format!(" with ?after={seq}"))
                .unwrap_or_default();
            let mut answer = app.pending(pending, &format!("GET `href`{after}"));
            answer.href = Some(href);
            Ok((StatusCode::ACCEPTED, json!(answer)))
        }
        other => Err(other.into()),
    }
}

impl From<Reply> for Failure {
    /// For a reply that is not the one hoped for.
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Refused(failure) => failure,
            other => Self::local("The host failed", format!("it gave the wrong kind of reply: {other:?}")),
        }
    }
}

pub async fn patch(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Failure> {
    let id = parameters.own_dialog(&app, &headers).await?;
    let patch = read_body(&headers, body, limits::REQUEST_BYTES).await?;
    // The broker reads no file, so what the patch would make of the request is tried here first.
    let (record, trial) = (app.shown(&id), patch.clone());
    let check = move |app: &App| {
        Some(app.check_files(Intake { warnings: Vec::new(), ..intake::patch(&record?.request, &trial).ok()? }))
    };
    let notes = app.blocking(check).await?.transpose()?.map(|intake| intake.warnings);
    match app.hub.ask(Ask::Patch { id: id.clone(), patch }).await {
        Reply::Patched(mut warnings) => {
            warnings.extend(notes.into_iter().flatten());
            Ok(Json(json!({"patched": true, "dialogId": id, "warnings": warnings})))
        }
        other => Err(other.into()),
    }
}

pub async fn cancel(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Json<Value>, Failure> {
    if parameters.path.contains_key("ticket") {
        parameters.own_dialog(&app, &headers).await?;
    } else {
        app.admit(&headers)?;
    }
    let Ok(id) = parameters.id() else { return Ok(Json(json!({"cancelled": false}))) };
    match app.hub.ask(Ask::Cancel { id, reason: Reason::Caller }).await {
        Reply::Did(cancelled) => Ok(Json(json!({"cancelled": cancelled}))),
        other => Err(other.into()),
    }
}

fn open_records(app: &App) -> Vec<Arc<Record>> {
    app.hub
        .board
        .borrow()
        .cards
        .iter()
        .map(|card| Arc::clone(&card.record))
        .filter(|record| record.end.is_none() && record.is_dialog())
        .collect()
}

pub async fn list(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Value>, Failure> {
    app.admit(&headers)?;
    Ok(Json(open_records(&app).iter().map(|record| record.summary()).collect()))
}

pub async fn history(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Json<Value>, Failure> {
    app.require_token(&headers)?;
    let limit = usize::try_from(parameters.count("limit")?.unwrap_or(HISTORY_LIMIT)).unwrap_or(usize::MAX);
    let search = parameters.query("search").to_owned();
    app.blocking(move |app| Json(app.journal.history(&search, limit).iter().map(Record::history_line).collect())).await
}

pub async fn status(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Value>, Failure> {
    app.admit(&headers)?;
    Ok(Json(status_of(&app.home, &app.address, open_records(&app).len(), app.pages.load(Ordering::Relaxed))))
}

pub fn status_of(home: &Home, address: &Address, dialogs: usize, pages: usize) -> Value {
    json!({
        "status": "running",
        "port": address.port,
        "activeDialogs": dialogs,
        "connectedClients": pages,
        "pid": address.pid,
        "version": wire::VERSION,
        "tokenFile": home.token_file().to_string_lossy(),
    })
}
