//! What a live window itself loads: its shell, the agent's page, and the shell's socket to the console.
//!
//! The page has no socket and no secret. It talks only to its shell, which can reach only this one console.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Json;
use axum::extract::State;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shared::id::DialogId;
use shared::protocol::proof::Proof;
use shared::reveal::one_line;
use shared::site::Site;
use shared::words::fill;
use shared::{intake, limits};

use super::access::{Access, Routes};
use super::local_only;
use super::parameters::Parameters;
use super::socket::{Gone, greeting, receive, send};
use crate::base::error::Error;
use crate::base::tokens;
use crate::permissions::Permissions;
use crate::preview::{connection_allowlist, folder};
use crate::server::broker::Canceller;
use crate::server::service::Service;
use crate::server::service::live_document;
use crate::server::surface::{live_page_key, live_shell_secret};
use crate::store::console::{Author, ConsoleState, Entry, Viewer, Window};
use crate::store::journal::Record;

static NEXT_VIEWER: AtomicU64 = AtomicU64::new(0);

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
    /// The page says that it has tried to reach this address.
    Held {
        url: String,
    },
    Allow {
        sites: Vec<Site>,
        #[serde(rename = "forGood")]
        for_good: bool,
    },
    Close,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum ToShell {
    Welcome {
        title: String,
        page: String,
        /// As in a `Proof`.
        port: u16,
        words: Value,
        limits: Value,
    },
    Line {
        seq: u64,
        payload: Value,
    },
    Said {
        token: String,
        error: Option<String>,
    },
    /// All that the person has yet to allow.
    Held {
        sites: BTreeSet<Site>,
    },
    /// The page must be loaded again to reach them. With why they could not be saved for good.
    Allowed {
        error: Option<String>,
    },
    /// The page starts again.
    Reload,
    Closed,
    /// Another window or tab has taken over.
    Elsewhere,
}

pub fn add(routes: &mut Routes) {
    let script = ([(header::CONTENT_TYPE, "text/javascript")], live_document::SHELL_SCRIPT);
    routes.route_for(Access::Anyone, "/live/shell.js", get(script));
    routes.route_for(Access::Anyone, "/live/{id}", get(shell));
    routes.route_for(Access::OwnPage, "/live/{id}/proof", get(prove));
    // Neither a socket nor a frame takes a header, so these two check a secret of their own.
    routes.route_for(Access::OwnPage, "/live/{id}/socket", get(connect));
    routes.route_for(Access::OwnPage, "/live/{id}/page/{key}/", get(page));
    routes.route_for(Access::OwnPage, "/live/{id}/page/{key}/{*path}", get(page));
}

async fn shell(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Response, Error> {
    let id = parameters.window_id()?.callback_id();
    let sockets = local_only::socket_sources(&service, &headers);
    let frames = local_only::own_sources(&service, &headers, &format!("/live/{id}/page/")).join(" ");
    // `frame-src` is what keeps the page from navigating its frame anywhere else.
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src 'self'; connect-src 'self' {sockets}; \
         frame-src {frames}; base-uri 'none'; frame-ancestors 'none'"
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(live_document::SHELL)).into_response())
}

/// A shell that has lost its host sends its secret again only to one that shows that it knows it.
async fn prove(State(service): State<Arc<Service>>, parameters: Parameters) -> Result<Response, Error> {
    let Some(record) = service.shown(&parameters.window_id()?) else { return Ok(StatusCode::GONE.into_response()) };
    let key = tokens::digest(&live_shell_secret(&record));
    Ok(Json(Proof::new(parameters.query("nonce"), service.address.port, [key].into_iter())).into_response())
}

fn page_path(record: &Record) -> String {
    format!("/live/{}/page/{}/", record.id.callback_id(), live_page_key(record))
}

/// The page, or with a path, a file beside it. That may be a document too, so it gets the same policy.
async fn page(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Response, Error> {
    let id = parameters.window_id()?;
    let window = unlock(&service, &id, parameters.segment("key"), live_page_key)?;
    let sites = sites_of(&service, &window);
    let mut sources: Vec<String> =
        sites.iter().flat_map(|site| [format!("https://{site}"), format!("wss://{site}")]).collect();
    let allowlist = connection_allowlist(&sources);
    let record = Arc::clone(&window.record);
    sources
        .extend(record.page_file.iter().flat_map(|_| local_only::own_sources(&service, &headers, &page_path(&record))));
    let headers = [
        (header::CONTENT_SECURITY_POLICY, live_document::page_policy(&sources)),
        allowlist,
        (header::REFERRER_POLICY, "no-referrer".to_owned()),
        (header::X_DNS_PREFETCH_CONTROL, "off".to_owned()),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "null".to_owned()),
    ];
    let response = match (parameters.segment("path").to_owned(), record.item.window(), record.page_file.clone()) {
        (path, Some(live), _) if path.is_empty() => {
            Html(live_document::page(live, &id.callback_id(), &window.console.state.borrow())).into_response()
        }
        (path, _, Some(file)) => {
            let permissions = Permissions::new(&service.callers.home(&record.caller_env));
            service.blocking(move |_| folder::respond(&file, &path, &permissions)).await?
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    };
    Ok((headers, response).into_response())
}

fn sites_of(service: &Service, window: &Window) -> BTreeSet<Site> {
    &service.allowed_sites(&window.record) | &window.console.state.borrow().allowed_sites
}

fn hold(window: &Window, site: Site) -> ToShell {
    let console = &window.console.state;
    console.send_if_modified(|state| state.held_sites.len() < limits::HELD_SITES && state.held_sites.insert(site));
    ToShell::Held { sites: console.borrow().held_sites.clone() }
}

fn allow(service: &Service, window: &Window, sites: Vec<Site>, for_good: bool) -> ToShell {
    let error = for_good.then(|| service.allow_for_good(&window.record, &sites).err()).flatten();
    window.console.state.send_modify(|state| {
        state.held_sites.clear();
        state.allowed_sites.extend(sites);
    });
    ToShell::Allowed { error: error.map(|error| fill(window.record.language.words().site_not_saved, error)) }
}

/// The open window with this id, if `given` is its secret.
fn unlock(service: &Service, id: &DialogId, given: &str, secret_of: fn(&Record) -> String) -> Result<Window, Error> {
    match service.shown(id) {
        Some(record) if record.is_open() && tokens::matches(given, &secret_of(&record)) => service.window(id),
        _ => Err(Error::unknown_window(&id.callback_id())),
    }
}

async fn connect(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Error> {
    let id = parameters.window_id()?;
    Ok(upgrade.max_message_size(8 * limits::MESSAGE_BYTES).on_upgrade(move |mut socket| async move {
        if let Ok(last_message) = serve(&service, &id, &mut socket).await {
            let _ = send(&mut socket, &last_message).await;
        }
    }))
}

/// Gives the message that tells the shell why it stops.
async fn serve(service: &Service, id: &DialogId, socket: &mut WebSocket) -> Result<ToShell, Gone> {
    let FromShell::Hello { secret, movable, resumes } = greeting(socket).await? else { return Err(Gone) };
    let Ok(window) = unlock(service, id, &secret, live_shell_secret) else { return Ok(ToShell::Closed) };
    let console = &window.console.state;
    if resumes && console.borrow().viewer.is_some() {
        return Ok(ToShell::Elsewhere);
    }
    let viewer = Viewer { serial: NEXT_VIEWER.fetch_add(1, Ordering::Relaxed), movable };
    console.send_modify(|state| state.viewer = Some(viewer));
    let last_message = relay(service, &window, viewer, socket).await;
    console.send_if_modified(|state| state.viewer.take_if(|current| *current == viewer).is_some());
    last_message
}

async fn relay(service: &Service, window: &Window, viewer: Viewer, socket: &mut WebSocket) -> Result<ToShell, Gone> {
    let mut console = window.console.state.subscribe();
    let mut snapshots = service.broker.snapshots();
    send(socket, &welcome(&window.record, service.address.port)).await?;
    let mut sent = 0;
    let mut reloads = console.borrow().reloads;
    loop {
        let lines = {
            let state = console.borrow_and_update();
            if state.viewer != Some(viewer) {
                return Ok(ToShell::Elsewhere);
            }
            let mut lines = lines_due(&state, sent);
            if std::mem::replace(&mut reloads, state.reloads) != state.reloads {
                lines.insert(0, ToShell::Reload);
            }
            sent = state.last_seq();
            lines
        };
        for line in lines {
            send(socket, &line).await?;
        }
        let message = tokio::select! {
            message = receive(socket) => Some(message?),
            _ = console.changed() => None,
            changed = snapshots.changed() => changed.map(|()| None)?,
        };
        if !service.is_open(&window.record.id) {
            return Ok(ToShell::Closed);
        }
        match message {
            Some(FromShell::Say { token, wakes, json }) => {
                let error = append(window, &json, wakes, &token).err().map(|error| error.refusal.one_line());
                send(socket, &ToShell::Said { token, error }).await?;
            }
            Some(FromShell::Handled { seq }) if seq <= sent && seq > console.borrow().handled => {
                // If this fails, the lines come again, which loses nothing.
                let _ = window.console.record(Entry::Handled(seq));
            }
            Some(FromShell::Held { url }) => {
                if let Some(site) = Site::of_url(&url).filter(|site| !sites_of(service, window).contains(site)) {
                    send(socket, &hold(window, site)).await?;
                }
            }
            Some(FromShell::Allow { sites, for_good }) => {
                send(socket, &allow(service, window, sites, for_good)).await?
            }
            Some(FromShell::Close) => {
                service
                    .broker
                    .cancel(window.record.id.clone(), Canceller::Person(Box::default()))
                    .await
                    .map_err(Error::from)?;
            }
            Some(FromShell::Handled { .. } | FromShell::Hello { .. }) | None => {}
        }
    }
}

fn welcome(record: &Record, port: u16) -> ToShell {
    let words = record.language.words();
    ToShell::Welcome {
        title: one_line(&record.title(), 120),
        page: page_path(record),
        port,
        words: json!({
            "byAgent": words.by_agent,
            "close": words.close,
            "closed": words.live_closed,
            "elsewhere": words.live_elsewhere,
            "bringHere": words.bring_here,
            "held": words.page_held,
            "allow": words.allow_and_reload,
            "always": words.always_allow_and_reload,
            "notNow": words.not_now,
        }),
        limits: json!({"messageBytes": limits::MESSAGE_BYTES, "unacknowledged": limits::MESSAGES_IN_FLIGHT}),
    }
}

/// Commands are given again to each new shell, which is how a window keeps its scale and its place.
fn lines_due(console: &ConsoleState, sent: u64) -> Vec<ToShell> {
    let from_agent = console.after(sent).iter().filter(|line| line.from == Author::Agent);
    let due = from_agent.filter(|line| line.seq > console.handled || line.is_command());
    due.map(|line| ToShell::Line { seq: line.seq, payload: line.payload.clone() }).collect()
}

/// Adds a message from the page, or else tells the agent that it was refused.
fn append(window: &Window, json: &str, wakes: bool, token: &str) -> Result<u64, Error> {
    let payload = intake::payload(json).map_err(Error::from);
    let appended =
        payload.and_then(|payload| window.console.append(Author::Page, payload, wakes, Some(token.to_owned())));
    appended.inspect_err(|error| window.console.report_refusal(error))
}
