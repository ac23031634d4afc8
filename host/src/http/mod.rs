//! The host's routes.

mod api;
mod assets;
mod command;
mod guard;
mod live_api;
mod live_page;
mod openapi;
mod page;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use shared::answer::Answer;
use shared::protocol::page::SOCKET_PATH;

pub use api::status_of;

use crate::broker::Pending;
use crate::desk::Desk;
use crate::failure::Failure;
use crate::home::{Address, Home};
use crate::hub::Hub;
use crate::journal::Journal;
use crate::live::Consoles;
use crate::pairing::Pairing;
use crate::present::Passes;
use crate::settings::{Settings, Ui};
use crate::wire;

pub struct App {
    pub hub: Hub,
    pub journal: Journal,
    pub pairing: Pairing,
    pub windows: Passes,
    pub consoles: Consoles,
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

    /// Runs work that reads the disk or computes for long, off the server's thread.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let app = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&app)).await.map_err(|error| Failure::local("The host failed", error))
    }
}

pub fn router(app: Arc<App>) -> Router {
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

/// Reads a body of any content type. One that says it is too large is refused unread.
async fn read_body(headers: &HeaderMap, body: Body, limit: usize) -> Result<Bytes, Failure> {
    let declared = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if declared.is_some_and(|length| length > limit as u64) {
        return Err(shared::intake::too_large().into());
    }
    axum::body::to_bytes(body, limit).await.map_err(|_| shared::intake::too_large().into())
}
