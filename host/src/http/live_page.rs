//! What a live window itself loads: its shell, the agent's page, and the shell's socket to the console.
//!
//! The page has no socket and no secret. It talks only to its shell, which can reach only this one console.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Router;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;
use serde_json::{Value, json};
use shared::answer::Reason;
use shared::limits;
use shared::reveal::one_line;

use super::api::Parameters;
use super::socket::{greeting, receive};
use super::{App, guard};
use crate::broker::Ask;
use crate::failure::Failure;
use crate::journal::Record;
use crate::live::{self, Author, Console, Entry, Viewer, document};
use crate::secret;

static VIEWERS: AtomicU64 = AtomicU64::new(0);

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route(
            "/live/shell.js",
            get(|| async { ([(header::CONTENT_TYPE, "text/javascript")], document::SHELL_SCRIPT) }),
        )
        .route("/live/{id}", get(shell))
        .route("/live/{id}/socket", get(connect))
        .route("/live/{id}/page/{key}", get(page))
}

async fn shell(parameters: Parameters, headers: HeaderMap) -> Result<Response, Failure> {
    let id = live::callback_id(&live::parse_id(parameters.segment("id"))?);
    let host = guard::loopback_name(&headers, header::HOST.as_str()).unwrap_or_default();
    // `frame-src` is what keeps the page from navigating its frame anywhere else.
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src 'self'; connect-src 'self' ws://{host}; \
         frame-src http://{host}/live/{id}/page/; base-uri 'none'; frame-ancestors 'none'"
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(document::SHELL)).into_response())
}

async fn page(State(app): State<Arc<App>>, parameters: Parameters) -> Result<Response, Failure> {
    let name = parameters.segment("id");
    let record = app
        .open_window(&live::parse_id(name)?)
        .filter(|record| secret::matches(parameters.segment("key"), &live::page_key(record)));
    let (record, html) = record
        .as_ref()
        .and_then(|record| Some((record, &record.request.live()?.html)))
        .ok_or_else(|| live::unknown(name))?;
    let console = app.consoles.of(&record.id, &app.journal)?;
    let headers = [(header::CONTENT_SECURITY_POLICY, document::PAGE_POLICY), (header::REFERRER_POLICY, "no-referrer")];
    Ok((headers, Html(document::page(html, name, &console.state.borrow()))).into_response())
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum FromShell {
    /// `resumes`: it comes back after a lost connection, and gives way if another has taken over meanwhile.
    Hello {
        secret: String,
        movable: bool,
        resumes: bool,
    },
    /// The payload comes as JSON in a string, so that one that cannot be read spoils only itself.
    Say {
        token: String,
        wakes: bool,
        json: String,
    },
    Handled {
        seq: u64,
    },
    Close,
}

async fn connect(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Failure> {
    let id = live::parse_id(parameters.segment("id"))?;
    Ok(upgrade.max_message_size(8 * limits::MESSAGE_BYTES).on_upgrade(move |mut socket| async move {
        let Some(FromShell::Hello { secret, movable, resumes }) = greeting(&mut socket).await else {
            return;
        };
        let record = app.open_window(&id).filter(|record| secret::matches(&secret, &live::shell_secret(record)));
        let farewell = match record.and_then(|record| Some((app.consoles.of(&id, &app.journal).ok()?, record))) {
            None => Some("closed"),
            Some((console, _)) if resumes && console.state.borrow().viewer.is_some() => Some("elsewhere"),
            Some((console, record)) => {
                let viewer = Viewer { serial: VIEWERS.fetch_add(1, Ordering::Relaxed), movable };
                console.state.send_modify(|state| state.viewer = Some(viewer));
                let farewell = serve(&app, &record, &console, viewer, &mut socket).await;
                console.state.send_if_modified(|state| state.viewer.take_if(|own| *own == viewer).is_some());
                farewell
            }
        };
        if let Some(kind) = farewell {
            send(&mut socket, json!({"kind": kind})).await;
        }
    }))
}

async fn send(socket: &mut WebSocket, message: Value) -> Option<()> {
    socket.send(Message::text(message.to_string())).await.ok()
}

/// Returns why it stops, unless the shell has gone.
async fn serve(
    app: &App,
    record: &Record,
    console: &Console,
    viewer: Viewer,
    socket: &mut WebSocket,
) -> Option<&'static str> {
    let (mut state, mut board, words) = (console.state.subscribe(), app.hub.board.clone(), record.language.words());
    let page = format!("/live/{}/page/{}", live::callback_id(&record.id), live::page_key(record));
    let words = json!({"byAgent": words.by_agent, "close": words.close, "closed": words.live_closed, "elsewhere": words.live_elsewhere, "bringHere": words.bring_here});
    let limits = json!({"messageBytes": limits::MESSAGE_BYTES, "unacknowledged": limits::MESSAGES_IN_FLIGHT});
    send(socket, json!({"kind": "welcome", "title": one_line(&record.title(), 120), "page": page, "words": words, "limits": limits})).await?;
    let mut seen = 0;
    loop {
        let fresh: Vec<Value> = {
            let state = state.borrow_and_update();
            if state.viewer != Some(viewer) {
                return Some("elsewhere");
            }
            // Commands are given again to each new shell, which is how a window keeps its scale and its place.
            let due = state.after(seen).iter().filter(|line| {
                line.from == Author::Agent && (line.seq > state.handled || line.payload["type"] == "command")
            });
            let fresh = due.map(|line| json!({"kind": "line", "seq": line.seq, "payload": line.payload})).collect();
            seen = state.last_seq();
            fresh
        };
        for line in fresh {
            send(socket, line).await?;
        }
        let message = tokio::select! {
            message = receive(socket) => Some(message?),
            _ = state.changed() => None,
            changed = board.changed() => changed.ok().map(|()| None)?,
        };
        if app.open_window(&record.id).is_none() {
            return Some("closed");
        }
        match message {
            Some(FromShell::Say { token, wakes, json }) => {
                let said = shared::intake::payload(&json)
                    .map_err(Failure::from)
                    .and_then(|payload| console.say(Author::Page, payload, wakes, Some(token.clone())));
                let error = said
                    .inspect_err(|failure| console.report_refusal(failure))
                    .err()
                    .map(|failure| failure.to_string().replace("\n  ", ": "));
                send(socket, json!({"kind": "said", "token": token, "error": error})).await?;
            }
            Some(FromShell::Handled { seq }) if seq <= seen && seq > state.borrow().handled => {
                drop(console.record(Entry::Handled(seq)))
            }
            Some(FromShell::Close) => {
                drop(app.hub.ask(Ask::Cancel { id: record.id.clone(), reason: Reason::User }).await)
            }
            Some(FromShell::Handled { .. } | FromShell::Hello { .. }) | None => {}
        }
    }
}
