//! The embedded app. It holds no secret and no dialog: a page gets those over its socket.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::{App, guard};
use crate::broker::Ask;
use crate::time::{Millis, SECOND};

/// A reload drops the inbox's connection for a moment, and the host must not exit in it.
const LOADING: Millis = 5 * SECOND;

const PAGE: &str = concat!(
    "<!doctype html><html><head><meta charset=\"utf-8\">",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>agent-interact</title>",
    "<link rel=\"icon\" href=\"/icon.svg\"><script type=\"module\">",
    include_str!("../../../app/start.js"),
    "</script><style>",
    include_str!(concat!(env!("OUT_DIR"), "/app.css")),
    "</style></head><body></body></html>",
);
const START: &str = include_str!("../../../app/start.js");
const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/app.js"));
const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/app_bg.wasm"));
const ICON: &str = include_str!("../../../app/icon.svg");

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(inbox))
        .route("/inbox", get(inbox))
        .route("/rules", get(inbox))
        .route("/d/{id}", get(inbox))
        .route("/window", get(page))
        .route("/app.js", get(|| async { ([(header::CONTENT_TYPE, "text/javascript")], SCRIPT) }))
        .route("/app.wasm", get(|| async { ([(header::CONTENT_TYPE, "application/wasm")], WASM) }))
        .route("/icon.svg", get(|| async { ([(header::CONTENT_TYPE, "image/svg+xml")], ICON) }))
}

async fn inbox(State(app): State<Arc<App>>, headers: HeaderMap) -> impl IntoResponse {
    app.hub.ask(Ask::ExpectInbox(LOADING)).await;
    page(headers).await
}

async fn page(headers: HeaderMap) -> impl IntoResponse {
    // Older WebKit does not count a WebSocket as 'self'. Plotters measures text with an inline style.
    let host = guard::loopback_name(&headers, header::HOST.as_str()).unwrap_or_default();
    // A browser hashes the script as it has parsed it, with no carriage returns.
    let start = BASE64_STANDARD.encode(Sha256::digest(START.replace('\r', "")));
    let policy = format!(
        "default-src 'none'; script-src 'self' 'sha256-{start}' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; \
         img-src 'self' https: data:; connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    ([(header::CONTENT_SECURITY_POLICY, policy), (header::REFERRER_POLICY, "no-referrer".to_owned())], Html(PAGE))
}
