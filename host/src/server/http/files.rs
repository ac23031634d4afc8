//! The routes that take and give files, the parts of long texts, and the data of tables and charts.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json};
use serde_json::Value;
use shared::draft::UploadedFile;
use shared::limits;
use shared::protocol::data::{DATA_PATH, Query};
use shared::protocol::page::{BLOBS_PATH, DOWNLOADS_PATH, FILES_PATH, PARTS_PATH, SavedDownload};
use shared::protocol::review::REVIEW_PATH;

use super::access::{Access, Routes};
use super::body::{self, LimitedBody, read_query};
use super::parameters::Parameters;
use crate::base::error::{Error, ErrorKind};
use crate::base::replies::StoredBlob;
use crate::server::service::{Scope, Service};
use crate::store::downloads;

#[derive(Clone, Copy, PartialEq)]
enum Sender {
    Caller,
    Person,
}

pub fn add(routes: &mut Routes) {
    routes.route(BLOBS_PATH, post(from_caller));
    // An `img` can send no header, and nobody can work out a blob's id.
    routes.route_for(Access::Anyone, &format!("{BLOBS_PATH}/{{id}}"), get(picture));
    routes.route_for(Access::Page, FILES_PATH, post(from_person));
    routes.route_for(Access::Page, DOWNLOADS_PATH, post(download));
    routes.route_for(Access::Page, DATA_PATH, post(query));
    routes.route_for(Access::Page, &format!("{PARTS_PATH}/{{id}}/{{name}}"), post(part));
    routes.route_for(Access::Page, &format!("{REVIEW_PATH}/{{id}}"), post(query_review));
}

async fn from_caller(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    body: Body,
) -> Result<Json<StoredBlob>, Error> {
    let UploadedFile { blob, file } = store(&service, Sender::Caller, parameters.query("name"), body).await?;
    Ok(Json(StoredBlob { blob, size: file.size }))
}

async fn from_person(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    body: Body,
) -> Result<Json<UploadedFile>, Error> {
    store(&service, Sender::Person, parameters.query("name"), body).await.map(Json)
}

/// Straight to the disk, so that memory does not grow with the file.
async fn store(service: &Arc<Service>, sender: Sender, name: &str, body: Body) -> Result<UploadedFile, Error> {
    let limit = if sender == Sender::Person { limits::ATTACHMENT_BYTES } else { limits::DATA_BYTES };
    let advice = format!("it takes at most {} MiB; send a part of it", limit >> 20);
    let mut body = LimitedBody::new(body, limit, Error::new(ErrorKind::TooLarge, "The file is too large", advice))?;
    let unwritable =
        |error: std::io::Error| Error::internal("The file cannot be stored", format!("{error}; free some disk space"));
    let _stay = service.broker.stay();
    let mut incoming = service.blobs.begin(name, &service.token).map_err(unwritable)?;
    while let Some(chunk) = body.next_chunk().await? {
        incoming.write(&chunk).map_err(unwritable)?;
    }
    service.blocking(move |service| service.blobs.finish(incoming, sender == Sender::Person)).await?.map_err(unwritable)
}

/// Nothing but a picture is given out, and an SVG that is opened by itself can run nothing.
async fn picture(State(service): State<Arc<Service>>, parameters: Parameters) -> Result<impl IntoResponse, Error> {
    let found = service.blocking(move |service| service.blobs.picture(parameters.segment("id"))).await?;
    let (media_type, bytes) =
        found.ok_or_else(|| Error::new(ErrorKind::NotFound, "No such picture", "it may have expired"))?;
    let policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    Ok(([(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, policy)], bytes))
}

/// A window has no downloads of its own. A browser may be on another machine, and does.
async fn download(
    State(service): State<Arc<Service>>,
    Extension(scope): Extension<Scope>,
    parameters: Parameters,
    body: Body,
) -> Result<Json<SavedDownload>, Error> {
    if matches!(scope, Scope::Browser) {
        return Err(Error::new(ErrorKind::Forbidden, "Only a window saves here", "use the browser's own download"));
    }
    let bytes = body::read(body, 2 * limits::DATA_BYTES as usize).await?;
    let saved = service.blocking(move |_| downloads::save(parameters.query("name"), &bytes)).await?;
    let path = saved.map_err(|error| Error::internal("The file cannot be saved", error))?;
    Ok(Json(SavedDownload { path: path.to_string_lossy().into_owned() }))
}

async fn query(
    State(service): State<Arc<Service>>,
    Extension(scope): Extension<Scope>,
    body: Body,
) -> Result<Vec<u8>, Error> {
    let query: Query = read_query(body).await?;
    if !scope.covers(&query.id) {
        return Err(Error::unknown_dialog(query.id.as_str()));
    }
    service.blocking(move |service| service.query_data(&query)).await?
}

async fn part(
    State(service): State<Arc<Service>>,
    Extension(scope): Extension<Scope>,
    parameters: Parameters,
) -> Result<String, Error> {
    let id = parameters.dialog_id()?;
    if !scope.covers(&id) {
        return Err(Error::unknown_dialog(id.as_str()));
    }
    service.blocking(move |service| service.part(&id, parameters.segment("name"))).await?
}

async fn query_review(
    State(service): State<Arc<Service>>,
    Extension(scope): Extension<Scope>,
    parameters: Parameters,
    body: Body,
) -> Result<Json<Value>, Error> {
    let (id, query) = (parameters.dialog_id()?, read_query(body).await?);
    if !scope.covers(&id) {
        return Err(Error::unknown_dialog(id.as_str()));
    }
    service.blocking(move |service| service.query_review(&id, &query)).await?.map(Json)
}
