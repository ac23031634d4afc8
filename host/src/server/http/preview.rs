//! The routes by which the app gets to a page under review, and the port that serves that page.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use shared::id::DialogId;
use shared::protocol::preview::{OpenPreview, PREVIEW_PATH, Preview};
use tokio::net::TcpListener;

use super::access::{Access, Routes};
use super::parameters::Parameters;
use super::{body, connections, local_only};
use crate::base::error::{Error, ErrorKind};
use crate::base::platform::Peer;
use crate::preview::{PageOrigin, frame_document};
use crate::server::service::{Scope, Service};

pub fn add(routes: &mut Routes) {
    routes.route_for(Access::Page, &format!("{PREVIEW_PATH}/{{id}}"), post(open));
    routes.route_for(Access::OwnPage, &format!("{PREVIEW_PATH}/{{id}}/{{secret}}"), get(frame));
}

async fn open(
    State(service): State<Arc<Service>>,
    Extension(scope): Extension<Scope>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Preview>, Error> {
    let (id, OpenPreview { allow, for_good }) = (parameters.dialog_id()?, body::read_query(body).await?);
    let record = service.shown(&id).filter(|record| scope.covers(&id) && record.is_open());
    let record = record.ok_or_else(|| Error::unknown_dialog(id.as_str()))?;
    let (origin, listener) = service.open_origin(&record)?;
    if let Some(listener) = listener {
        tokio::spawn(serve(Arc::clone(&service), id.clone(), Arc::clone(&origin), listener));
    }
    let not_saved = for_good.then(|| service.allow_for_good(&record, &allow).err()).flatten();
    let mut sites = service.allowed_sites(&record);
    sites.extend(allow);
    sites.retain(|site| site.local_port() != Some(service.address.port));
    let app = local_only::page_host_name(&headers);
    origin.allow(app, sites);
    let (base, first_path) = origin.target.address();
    Ok(Json(Preview {
        frame: format!("{PREVIEW_PATH}/{id}/{}", origin.secret()),
        entrances: origin.entrances(app),
        base,
        first_path,
        port: origin.port,
        not_saved: not_saved.map(|error| error.to_string()),
    }))
}

async fn frame(
    State(service): State<Arc<Service>>,
    parameters: Parameters,
    headers: HeaderMap,
) -> Result<Response, Error> {
    let origin = service.find_origin(|origin| origin.has_secret(parameters.segment("secret")));
    let origin = origin.ok_or_else(|| Error::new(ErrorKind::NotFound, "No such page", "its review has ended"))?;
    Ok(frame_document(&origin.origins(local_only::page_host_name(&headers))))
}

/// Nobody gets at the user's own server through us who could not by themselves.
pub async fn respond(origin: &PageOrigin, request: Request) -> Response {
    if request.extensions().get() == Some(&Peer::OtherUser) {
        return StatusCode::FORBIDDEN.into_response();
    }
    origin.respond(request).await
}

async fn serve(service: Arc<Service>, id: DialogId, origin: Arc<PageOrigin>, listener: TcpListener) {
    let handler = move |request: Request| async move { Ok::<_, Infallible>(respond(&origin, request).await) };
    tokio::select! {
        () = connections::serve(listener, Router::new().fallback(handler), Arc::clone(&service)) => {}
        () = service.close_origin_at_end(&id) => {}
    }
}
