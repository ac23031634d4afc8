//! Puts all routes together, and turns an error into a response.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, middleware};
use tokio::net::TcpListener;

use super::access::Routes;
use super::{api, assets, command, connections, files, live_api, live_page, local_only, page, preview};
use crate::base::error::{Error, ErrorKind};
use crate::server::service::Service;

/// Until the host exits.
pub async fn serve(listener: TcpListener, service: Arc<Service>) {
    connections::serve(listener, router(Arc::clone(&service)), service).await;
}

fn router(service: Arc<Service>) -> Router {
    let mut routes = Routes::new(Arc::clone(&service));
    api::add(&mut routes);
    assets::add(&mut routes);
    command::add(&mut routes);
    files::add(&mut routes);
    live_api::add(&mut routes);
    live_page::add(&mut routes);
    page::add(&mut routes);
    preview::add(&mut routes);
    routes
        .into_router()
        .fallback(no_route)
        .method_not_allowed_fallback(no_method)
        .layer(middleware::from_fn_with_state(Arc::clone(&service), local_only::guard))
        .layer(middleware::from_fn_with_state(Arc::clone(&service), divert_previews))
        .with_state(service)
}

/// Under its secret name, a page under review has every path to itself.
async fn divert_previews(State(service): State<Arc<Service>>, request: Request, next: middleware::Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    match service.find_origin(|origin| origin.is_named(host)) {
        Some(origin) => preview::respond(&origin, request).await,
        None => next.run(request).await,
    }
}

async fn no_route() -> Error {
    let advice = "a dialog is opened with POST /api/dialog, and /api/openapi.json lists the rest";
    Error::new(ErrorKind::NotFound, "No such route", advice)
}

async fn no_method() -> Error {
    Error::new(ErrorKind::MethodNotAllowed, "Method not allowed", "see the Allow header for this route's methods")
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.kind.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let challenge = (self.kind == ErrorKind::Unauthorized).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, Json(self.refusal)).into_response()
    }
}
