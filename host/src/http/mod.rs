//! The host's routes.

mod admission;
mod api;
mod assets;
mod command;
mod data;
mod downloads;
mod files;
mod guard;
mod live_api;
mod live_page;
mod openapi;
mod page;
mod press;
mod rehearsal;
mod screens;
mod server;
mod socket;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use futures_util::StreamExt;
use shared::answer::{Answer, DialogId};
use shared::protocol::page::SOCKET_PATH;

pub use api::status_of;
pub use server::serve;

use crate::blobs::Blobs;
use crate::broker::{Ask, Pending};
use crate::desk::Desk;
use crate::failure::Failure;
use crate::home::{Address, Home};
use crate::hub::{Call, Hub};
use crate::journal::{Journal, Record};
use crate::live::Consoles;
use crate::pairing::Pairing;
use crate::present::Passes;
use crate::settings::{Settings, Ui};
use crate::wire;

/// A client that sends nothing for this long, in the middle of a request, is dropped.
const SILENCE: Duration = Duration::from_secs(20);

pub struct App {
    pub hub: Hub,
    pub journal: Journal,
    pub pairing: Pairing,
    pub windows: Passes,
    pub consoles: Consoles,
    pub blobs: Blobs,
    pub loaded: data::Loaded,
    pub screens: screens::Screens,
    pub home: Home,
    pub settings: Settings,
    pub address: Address,
    pub token: String,
    /// For callers over plain HTTP, who bring none: the latest desk that a command chose, else the host's own.
    pub desk: Mutex<Desk>,
    /// Connected windows and inboxes.
    pub pages: AtomicUsize,
}

impl App {
    fn desk(&self) -> Desk {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn remember(&self, desk: &Desk) {
        // A browser that was asked for counts too. A mere lack of a display does not.
        if desk.offers_windows() || desk.ui == Ui::Browser {
            desk.clone_into(&mut self.desk.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    fn pending(&self, pending: Pending, resume: &str) -> Answer {
        let mut answer = Answer::pending(&pending.id, resume);
        answer.url = pending.in_browser.then(|| wire::dialog_url(self.address.port, &pending.id));
        answer.warnings = pending.warnings;
        answer
    }

    /// The host does not exit while this is held.
    fn stay(&self) -> Call {
        self.hub.call(Ask::Stay)
    }

    /// A dialog, toast or live window that is on the board.
    fn shown(&self, id: &DialogId) -> Option<Arc<Record>> {
        self.hub.board.borrow().cards.iter().find(|card| card.record.id == *id).map(|card| Arc::clone(&card.record))
    }

    /// Runs work that reads the disk or computes for long, off the server's thread.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let app = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&app)).await.map_err(|error| Failure::local("The host failed", error))
    }
}

fn router(app: Arc<App>) -> Router {
    let no_route = || async {
        Failure::new(
            404,
            "No such route",
            "a dialog is opened with POST /api/dialog, and /api/openapi.json lists the rest",
        )
    };
    let no_method =
        || async { Failure::new(405, "Method not allowed", "see the Allow header for this route's methods") };
    Router::new()
        .route("/api/dialog", post(api::open))
        .route("/api/dialog/{id}", get(api::wait).patch(api::patch).delete(api::cancel))
        .route("/api/dialog/{id}/{ticket}", get(api::wait).patch(api::patch).delete(api::cancel))
        .route("/api/dialogs", get(api::list))
        .route("/api/history", get(api::history))
        .route("/api/status", get(api::status))
        .route("/api/openapi.json", get(|| async { Json(openapi::document()) }))
        .route(wire::VIGIL_PATH, post(command::vigil))
        .route(wire::CONTROL_PATH, post(command::control))
        .route(SOCKET_PATH, get(page::connect))
        .merge(data::routes())
        .merge(downloads::routes())
        .merge(files::routes())
        .merge(live_api::routes())
        .merge(live_page::routes())
        .merge(assets::routes())
        .fallback(no_route)
        .method_not_allowed_fallback(no_method)
        .layer(middleware::from_fn_with_state(Arc::clone(&app), guard::local_only))
        .with_state(app)
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let challenge = (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, Json(self.refusal)).into_response()
    }
}

fn declared_length(headers: &HeaderMap) -> Option<u64> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

async fn patiently<T>(read: impl Future<Output = T>) -> Result<T, Failure> {
    tokio::time::timeout(SILENCE, read)
        .await
        .map_err(|_| Failure::new(408, "The request stalled", "send its body without a pause"))
}

fn cut_off(error: axum::Error) -> Failure {
    Failure::new(400, "The request was cut off", format!("{error}; send it again"))
}

/// Reads a body of any content type. One that says it is too large is refused unread.
async fn read_body(headers: &HeaderMap, body: Body, limit: usize) -> Result<Vec<u8>, Failure> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while bytes.len() <= limit && declared_length(headers).is_none_or(|length| length <= limit as u64) {
        let Some(chunk) = patiently(chunks.next()).await? else { return Ok(bytes) };
        bytes.extend_from_slice(&chunk.map_err(cut_off)?);
    }
    Err(shared::intake::too_large().into())
}
