//! The routes that take and give files.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::StreamExt;
use serde_json::{Value, json};
use shared::limits;
use shared::protocol::page::{BLOBS_PATH, FILES_PATH};
use shared::reply::Attachment;

use super::api::Parameters;
use super::{App, declared_length};
use crate::blobs::picture_type;
use crate::failure::Failure;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route(BLOBS_PATH, post(from_caller))
        .route(&format!("{BLOBS_PATH}/{{id}}"), get(picture))
        .route(FILES_PATH, post(from_person))
}

async fn from_caller(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Failure> {
    app.require_token(&headers)?;
    let (blob, file) = store(&app, &parameters, &headers, body, limits::DATA_BYTES).await?;
    Ok(Json(json!({"blob": blob, "size": file.size})))
}

async fn from_person(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Failure> {
    app.require_page(&headers)?;
    let (blob, file) = store(&app, &parameters, &headers, body, limits::ATTACHMENT_BYTES).await?;
    let mut reply = json!(file);
    reply["blob"] = blob.into();
    Ok(Json(reply))
}

/// Straight to the disk, so that memory does not grow with the file.
async fn store(
    app: &Arc<App>,
    parameters: &Parameters,
    headers: &HeaderMap,
    body: Body,
    most: u64,
) -> Result<(String, Attachment), Failure> {
    let too_large = || {
        Failure::new(413, "The file is too large", format!("it takes at most {} MiB; send a part of it", most >> 20))
    };
    let unwritable =
        |error: std::io::Error| Failure::local("The file cannot be stored", format!("{error}; free some disk space"));
    if declared_length(headers).is_some_and(|length| length > most) {
        return Err(too_large());
    }
    let _stay = app.stay();
    let mut incoming = app.blobs.begin(parameters.query("name"), &app.token).map_err(unwritable)?;
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = super::patiently(chunks.next()).await? {
        incoming.write(&chunk.map_err(super::cut_off)?).map_err(unwritable)?;
        if incoming.size > most {
            return Err(too_large());
        }
    }
    app.blocking(move |app| app.blobs.finish(incoming, most == limits::ATTACHMENT_BYTES)).await?.map_err(unwritable)
}

/// Nothing but a picture is given out, and an SVG that is opened by itself can run nothing.
async fn picture(State(app): State<Arc<App>>, parameters: Parameters) -> Result<impl IntoResponse, Failure> {
    let id = parameters.segment("id").to_owned();
    let read = move |app: &App| {
        let path = app
            .blobs
            .path(&id)
            .ok()
            .filter(|path| path.metadata().is_ok_and(|file| file.len() <= limits::ATTACHMENT_BYTES))?;
        Some((picture_type(&path)?, std::fs::read(path).ok()?))
    };
    let (media_type, bytes) =
        app.blocking(read).await?.ok_or_else(|| Failure::new(404, "No such picture", "it may have expired"))?;
    let policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    Ok(([(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, policy)], bytes))
}
