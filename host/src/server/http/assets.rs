//! The embedded app. It holds no secret and no dialog: a page gets those over its socket.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::access::{Access, Routes};
use super::local_only;
use crate::base::time::{Millis, SECOND};
use crate::server::service::Service;

/// A reload drops the inbox's connection for a moment, and the host must not exit in it.
const LOADING: Millis = 5 * SECOND;

const PAGE: &str = concat!(
    "<!doctype html><html><head><meta charset=\"utf-8\">",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>agent-interact</title>",
    "<link rel=\"icon\" href=\"/icon.svg\"><script type=\"module\">",
    include_str!("../../../../app/start.js"),
    "</script><style>",
    include_str!(concat!(env!("OUT_DIR"), "/app.css")),
    "</style></head><body></body></html>",
);
const START: &str = include_str!("../../../../app/start.js");
const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/app.js"));
const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/app_bg.wasm"));
const ICON: &str = include_str!("../../../../app/icon.svg");

pub fn add(routes: &mut Routes) {
    for path in ["/", "/inbox", "/rules", "/browsers", "/d/{id}"] {
        routes.route_for(Access::Anyone, path, get(inbox));
    }
    routes.route_for(Access::Anyone, "/window", get(page));
    for (path, media_type, bytes) in [
        ("/app.js", "text/javascript", SCRIPT.as_bytes()),
        ("/app.wasm", "application/wasm", WASM),
        ("/icon.svg", "image/svg+xml", ICON.as_bytes()),
    ] {
        routes.route_for(Access::Anyone, path, get(([(header::CONTENT_TYPE, media_type)], bytes)));
    }
}

async fn inbox(State(service): State<Arc<Service>>, headers: HeaderMap) -> impl IntoResponse {
    // If the host is exiting, the page says so once it has loaded.
    let _ = service.broker.expect_inbox(LOADING).await;
    page(State(service), headers).await
}

async fn page(State(service): State<Arc<Service>>, headers: HeaderMap) -> impl IntoResponse {
    let sockets = local_only::socket_sources(&service, &headers);
    // A browser hashes the script as it has parsed it, with no carriage returns.
    let start = BASE64_STANDARD.encode(Sha256::digest(START.replace('\r', "")));
    // Plotters measures text with an inline style.
    let policy = format!(
        "default-src 'none'; script-src 'self' 'sha256-{start}' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; \
         img-src 'self' https: data:; connect-src 'self' {sockets}; frame-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    ([(header::CONTENT_SECURITY_POLICY, policy), (header::REFERRER_POLICY, "no-referrer".to_owned())], Html(PAGE))
}
