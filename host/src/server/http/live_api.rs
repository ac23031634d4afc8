//! The routes of live windows, for their agents.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, State};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use shared::{intake, limits};

use super::access::Routes;
use super::body;
use super::parameters::Parameters;
use crate::base::error::Error;
use crate::base::replies::{Closed, Cursor, Reloaded, ShownWindow, WindowEvents, WindowSummary, Written};
use crate::base::wire::IDEMPOTENCY_HEADER;
use crate::server::broker::Canceller;
use crate::server::service::Service;
use crate::store::console::Window;

pub fn add(routes: &mut Routes) {
    routes.route("/api/window", post(show));
    routes.route("/api/windows", get(list));
    routes.route("/api/window/{id}", delete(close));
    routes.route("/api/window/{id}/write", post(write));
    routes.route("/api/window/{id}/reload", post(reload));
    routes.route("/api/window/{id}/wait", get(wait));
    routes.route("/api/window/{id}/cursor", post(move_cursor));
    routes.route("/api/window/{id}/read", get(|window: Window| async move { window.transcript() }));
    routes
        .route("/api/window/{id}/summary", get(|window: Window| async move { window.summary() }).put(replace_summary));
    // As plain text, which no browser runs.
    routes.route("/api/window/{id}/code", get(|window: Window| async move { window.html().to_owned() }));
}

/// The window that the path names.
impl FromRequestParts<Arc<Service>> for Window {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Error> {
        service.window(&Parameters::from_request_parts(parts, service).await?.window_id()?)
    }
}

async fn show(State(service): State<Arc<Service>>, body: Body) -> Result<Json<ShownWindow>, Error> {
    service.show_window(&body::read(body, limits::REQUEST_BYTES).await?).await.map(Json)
}

async fn list(State(service): State<Arc<Service>>) -> Json<Vec<WindowSummary>> {
    Json(service.open_windows())
}

async fn close(State(service): State<Arc<Service>>, window: Window) -> Result<Json<Closed>, Error> {
    Ok(Json(Closed { closed: service.broker.cancel(window.record.id.clone(), Canceller::Caller).await? }))
}

async fn reload(State(service): State<Arc<Service>>, window: Window) -> Result<Json<Reloaded>, Error> {
    Ok(Json(Reloaded { reloaded: true, warnings: service.reload(&window).await? }))
}

async fn write(
    State(service): State<Arc<Service>>,
    window: Window,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Error> {
    let timeout = parameters.timeout()?;
    let message = intake::message(&body::read(body, limits::REQUEST_BYTES).await?)?;
    let key = headers.get(IDEMPOTENCY_HEADER).and_then(|key| key.to_str().ok());
    let seq = service.write(&window, message, key).await?;
    Ok(match timeout {
        None => Json(Written { seq }).into_response(),
        Some(_) => Json(service.take_events(&window, None, timeout).await?).into_response(),
    })
}

async fn wait(
    State(service): State<Arc<Service>>,
    window: Window,
    parameters: Parameters,
) -> Result<Json<WindowEvents>, Error> {
    let after = parameters.count("after")?;
    let timeout = parameters.timeout()?;
    // A command only peeks, and moves the cursor itself once it has printed the events.
    if parameters.count("peek")?.is_some() {
        service.peek_events(&window, after, timeout).await.map(Json)
    } else {
        service.take_events(&window, after, timeout).await.map(Json)
    }
}

async fn move_cursor(window: Window, parameters: Parameters) -> Result<Json<Cursor>, Error> {
    let next = parameters.count("next")?.unwrap_or_default();
    let after = parameters.count("after")?.unwrap_or_default();
    Ok(Json(Cursor { next: window.move_cursor(after, next)? }))
}

async fn replace_summary(window: Window, body: Body) -> Result<String, Error> {
    window.replace_summary(&body::read(body, limits::REQUEST_BYTES).await?)?;
    Ok(window.summary())
}
