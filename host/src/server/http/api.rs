//! The routes of dialogs, for their callers. None of them can answer one.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{delete, get, post};
use axum::{Extension, Json};
use serde::Serialize;
use shared::answer::Answer;
use shared::limits;

use super::access::{Access, Routes};
use super::parameters::Parameters;
use super::{body, local_only, openapi};
use crate::base::error::Error;
use crate::base::replies::{Cancelled, DialogSummary, HistoryEntry, HostStatus, Patched};
use crate::server::handle::WaitFor;
use crate::server::service::{Opened, Service, Wait, WaitEnd};
use crate::store::journal::Trust;

const DEFAULT_HISTORY_LIMIT: u64 = 50;

pub fn add(routes: &mut Routes) {
    routes.route_for(Access::Local, "/api/dialog", post(open));
    routes.route("/api/dialog/{id}", get(wait).patch(patch));
    routes.route_for(Access::Local, "/api/dialog/{id}", delete(cancel));
    routes.route_for(Access::Ticket, "/api/dialog/{id}/{ticket}", get(wait).patch(patch).delete(cancel));
    routes.route_for(Access::Local, "/api/dialogs", get(list));
    routes.route("/api/history", get(history));
    routes.route_for(Access::Local, "/api/status", get(status));
    routes.route_for(Access::Anyone, "/api/openapi.json", get(|| async { Json(openapi::document()) }));
}

/// Callers of the tool that this one replaces read `result.action`, and look for an `error`.
#[derive(Serialize)]
struct Envelope {
    #[serde(flatten)]
    answer: Answer,
    result: Answer,
    error: (),
}

async fn open(
    State(service): State<Arc<Service>>,
    Extension(trust): Extension<Trust>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Envelope>), Error> {
    let wait_for = WaitFor { after: None, timeout: parameters.timeout()? };
    let json = body::read(body, limits::REQUEST_BYTES).await?;
    let (status, answer) = match service.open(json, trust, wait_for).await? {
        Opened::Ruled(answer) => (StatusCode::OK, *answer),
        Opened::Asked(wait) => answer_of(&service, wait, &headers).await?,
    };
    Ok((status, Json(Envelope { result: answer.clone(), answer, error: () })))
}

async fn wait(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<(StatusCode, Json<Answer>), Error> {
    let id = parameters.dialog_id()?;
    let wait_for = WaitFor { after: parameters.count("after")?, timeout: parameters.timeout()? };
    let (status, answer) = answer_of(&service, service.wait(id, wait_for, None), &headers).await?;
    Ok((status, Json(answer)))
}

async fn answer_of(service: &Service, wait: Wait, headers: &HeaderMap) -> Result<(StatusCode, Answer), Error> {
    let pending = match wait.end().await? {
        WaitEnd::Answer(answer) => return Ok((StatusCode::OK, *answer)),
        WaitEnd::TimedOut(pending) => pending,
    };
    let href = format!("http://{}/api/dialog/{}/{}", local_only::host_name(headers), pending.id, pending.ticket);
    let pending = service.describe_pending(pending);
    let resume = match pending.resume_after() {
        Some(seq) => format!("GET `href` with ?after={seq}"),
        None => "GET `href`".to_owned(),
    };
    Ok((StatusCode::ACCEPTED, Answer { href: Some(href), ..pending.into_answer(&resume) }))
}

async fn patch(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    body: Body,
) -> Result<Json<Patched>, Error> {
    let dialog_id = parameters.dialog_id()?;
    service.patch(&dialog_id, body::read(body, limits::REQUEST_BYTES).await?).await.map(Json)
}

async fn cancel(State(service): State<Arc<Service>>, parameters: Parameters) -> Result<Json<Cancelled>, Error> {
    let Ok(id) = parameters.dialog_id() else { return Ok(Json(Cancelled::default())) };
    service.cancel(id).await.map(Json)
}

async fn list(State(service): State<Arc<Service>>) -> Json<Vec<DialogSummary>> {
    Json(service.open_dialogs())
}

async fn history(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
) -> Result<Json<Vec<HistoryEntry>>, Error> {
    let limit = usize::try_from(parameters.count("limit")?.unwrap_or(DEFAULT_HISTORY_LIMIT)).unwrap_or(usize::MAX);
    service.blocking(move |service| Json(service.history(parameters.query("search"), limit))).await
}

async fn status(State(service): State<Arc<Service>>) -> Json<HostStatus> {
    Json(HostStatus::Running(service.status()))
}
