//! The routes of live windows, for their agents. All need the token.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use shared::answer::{DialogId, Reason};
use shared::intake::{self, Intake};
use shared::limits;

use super::api::Parameters;
use super::{App, read_body};
use crate::broker::{Ask, Reply};
use crate::failure::Failure;
use crate::journal::{Record, Trust};
use crate::live::{self, Author, Console, Control, Entry};
use crate::time::{self, Millis};
use crate::{secret, wire};

/// How long `set-coord` waits for a window that is still opening.
const OPENING: Duration = Duration::from_secs(8);

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/window", post(show))
        .route("/api/windows", get(list))
        .route("/api/window/{id}", axum::routing::delete(close))
        .route("/api/window/{id}/write", post(write))
        .route("/api/window/{id}/wait", get(wait))
        .route("/api/window/{id}/cursor", post(move_cursor))
        .route("/api/window/{id}/read", get(read))
        .route("/api/window/{id}/summary", get(summary).put(replace_summary))
        .route("/api/window/{id}/code", get(code))
}

impl App {
    /// A live window that is open.
    pub(super) fn open_window(&self, id: &DialogId) -> Option<Arc<Record>> {
        self.shown(id).filter(|record| record.end.is_none() && !record.is_dialog())
    }

    fn any_window(&self, id: &DialogId) -> Result<Arc<Record>, Failure> {
        let ended = || self.journal.done(id).filter(|record| record.request.live().is_some()).map(Arc::new);
        self.open_window(id).or_else(ended).ok_or_else(|| live::unknown(&live::callback_id(id)))
    }

    fn named_window(
        &self,
        parameters: &Parameters,
        headers: &HeaderMap,
    ) -> Result<(Arc<Record>, Arc<Console>), Failure> {
        self.require_token(headers)?;
        let record = self.any_window(&live::parse_id(parameters.segment("id"))?)?;
        Ok((Arc::clone(&record), self.consoles.of(&record.id, &self.journal)?))
    }
}

async fn show(State(app): State<Arc<App>>, headers: HeaderMap, body: Body) -> Result<Json<Value>, Failure> {
    app.require_token(&headers)?;
    let (show, warnings) = intake::live_window(&read_body(&headers, body, limits::REQUEST_BYTES).await?)?;
    let record = Record::new(
        secret::dialog_id(),
        Intake { request: live::request(show)?, warnings },
        Trust::Token,
        app.desk(),
        time::now(),
    );
    match app.hub.ask(Ask::Submit { record: Box::new(record), after: None, patience: Some(0) }).await {
        Reply::Pending(pending) => Ok(Json(wire::shown(&app.pending(pending, "")))),
        Reply::Answer(answer) => Ok(Json(wire::shown(&answer))),
        other => Err(other.into()),
    }
}

async fn list(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Value>, Failure> {
    app.require_token(&headers)?;
    let board = app.hub.board.borrow();
    let open = board.cards.iter().filter(|card| card.record.end.is_none() && card.record.request.live().is_some());
    Ok(Json(open.map(|card| live::listing(&card.record)).collect()))
}

async fn close(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Json<Value>, Failure> {
    let (record, _) = app.named_window(&parameters, &headers)?;
    match app.hub.ask(Ask::Cancel { id: record.id.clone(), reason: Reason::Caller }).await {
        Reply::Did(closed) => Ok(Json(json!({"closed": closed}))),
        other => Err(other.into()),
    }
}

async fn write(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Failure> {
    let (record, console) = app.named_window(&parameters, &headers)?;
    let patience = parameters.patience()?;
    let message = intake::message(&read_body(&headers, body, limits::REQUEST_BYTES).await?)?;
    let control = Control::of(&message)?;
    if control == Some(Control::Move) && record.end.is_none() {
        require_movable(&app, &record, &console).await?;
    }
    // No await lies between this look and the line, so no line can come after the event of the closing.
    if app.open_window(&record.id).is_none() {
        return Err(Failure::new(
            409,
            "The window has closed",
            "`window wait` and `window read` still give what it sent; show a new one to go on",
        ));
    }
    let token = headers.get("idempotency-key").and_then(|key| key.to_str().ok()).map(|key| format!("agent {key}"));
    let seq = console.say(Author::Agent, message, false, token)?;
    if control == Some(Control::Close) {
        app.hub.ask(Ask::Cancel { id: record.id.clone(), reason: Reason::Caller }).await;
    }
    match patience {
        None => Ok(Json(json!({"seq": seq}))),
        Some(_) => events(&app, &record.id, &console, None, patience, true).await,
    }
}

async fn require_movable(app: &App, record: &Record, console: &Console) -> Result<(), Failure> {
    let placed = app.hub.ask(Ask::Wait { id: record.id.clone(), after: None, patience: Some(0), desk: None }).await;
    let patience =
        if matches!(placed, Reply::Pending(pending) if !pending.in_browser) { OPENING } else { Duration::ZERO };
    let mut state = console.state.subscribe();
    let viewer = tokio::time::timeout(patience, state.wait_for(|state| state.viewer.is_some()))
        .await
        .ok()
        .and_then(|state| state.ok()?.viewer);
    let advice = "a browser's tab cannot be moved, nor a window under Wayland, nor one that is not on screen; it stays where it is";
    viewer
        .filter(|viewer| viewer.movable)
        .map(drop)
        .ok_or_else(|| Failure::new(409, "set-coord cannot be done here", advice))
}

async fn wait(State(app): State<Arc<App>>, parameters: Parameters, headers: HeaderMap) -> Result<Json<Value>, Failure> {
    let (record, console) = app.named_window(&parameters, &headers)?;
    // A command only peeks, and moves the cursor itself once it has printed the events.
    events(
        &app,
        &record.id,
        &console,
        parameters.count("after")?,
        parameters.patience()?,
        parameters.count("peek")?.is_none(),
    )
    .await
}

async fn events(
    app: &App,
    id: &DialogId,
    console: &Console,
    after: Option<u64>,
    patience: Option<Millis>,
    moves_cursor: bool,
) -> Result<Json<Value>, Failure> {
    let (mut state, mut board) = (console.state.subscribe(), app.hub.board.clone());
    let after = after.unwrap_or(state.borrow().cursor);
    let news = async {
        while app.open_window(id).is_some() && !state.borrow_and_update().after(after).iter().any(|line| line.wakes) {
            tokio::select! {
                _ = state.changed() => {}
                changed = board.changed() => if changed.is_err() { break },
            }
        }
    };
    let _ = tokio::time::timeout(patience.map_or(Duration::MAX, Duration::from_millis), news).await;

    let record = app.any_window(id)?;
    let state = console.state.borrow();
    let waking = state.after(after).iter().filter(|line| line.wakes).map(|line| (line.seq, line.payload.clone()));
    let closing =
        live::closing_event(&record).map(|event| (state.last_seq() + 1, event)).filter(|(seq, _)| *seq > after);
    let events: Vec<(u64, Value)> = waking.chain(closing).collect();
    drop(state);
    let next = events.last().map_or(after, |(seq, _)| *seq);
    if moves_cursor && !events.is_empty() {
        // If this fails, the events come again, which loses nothing.
        let _ = console.move_cursor(after, next);
    }
    let events: Vec<Value> = events.into_iter().map(|(seq, payload)| json!({"seq": seq, "payload": payload})).collect();
    let recall_text = record.request.live().map(|live| &live.recall_text);
    Ok(Json(json!({"events": events, "next": next, "open": record.end.is_none(), "recall_text": recall_text})))
}

async fn move_cursor(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Json<Value>, Failure> {
    let (record, console) = app.named_window(&parameters, &headers)?;
    let last = console.state.borrow().last_seq() + u64::from(record.end.is_some());
    let next = parameters.count("next")?.unwrap_or_default().min(last);
    console.move_cursor(parameters.count("after")?.unwrap_or_default(), next).map(|()| Json(json!({"next": next})))
}

async fn read(State(app): State<Arc<App>>, parameters: Parameters, headers: HeaderMap) -> Result<String, Failure> {
    let (_, console) = app.named_window(&parameters, &headers)?;
    Ok(live::transcript(&console.state.borrow().lines))
}

async fn summary(State(app): State<Arc<App>>, parameters: Parameters, headers: HeaderMap) -> Result<String, Failure> {
    let (record, console) = app.named_window(&parameters, &headers)?;
    Ok(live::summary(&record, &console.state.borrow()))
}

async fn replace_summary(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<String, Failure> {
    let (record, console) = app.named_window(&parameters, &headers)?;
    let bytes = read_body(&headers, body, limits::REQUEST_BYTES).await?;
    if bytes.len() > limits::MESSAGE_BYTES {
        return Err(Failure::new(
            413,
            "The summary is too large",
            format!("it takes at most {} KiB", limits::MESSAGE_BYTES >> 10),
        ));
    }
    console.record(Entry::Summary(intake::text(&bytes)?))?;
    Ok(live::summary(&record, &console.state.borrow()))
}

/// As plain text, which no browser runs.
async fn code(State(app): State<Arc<App>>, parameters: Parameters, headers: HeaderMap) -> Result<String, Failure> {
    let (record, _) = app.named_window(&parameters, &headers)?;
    Ok(record.request.live().map(|live| live.html.clone()).unwrap_or_default())
}
