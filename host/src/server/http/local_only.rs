//! Refuses what a web page elsewhere could make a browser send: by DNS rebinding, or across origins.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::base::error::{Error, ErrorKind};
use crate::base::wire;
use crate::server::service::Service;

pub async fn guard(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let mut response = match check(request.headers(), request.uri().path()) {
        Ok(()) => next.run(request).await,
        Err(error) => error.into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if let Ok(instance) = HeaderValue::from_str(&service.address.instance) {
        headers.insert(wire::INSTANCE_HEADER, instance);
    }
    response
}

/// The name by which the caller reached the host, which is right for it also through a forwarded port.
pub fn host_name(headers: &HeaderMap) -> &str {
    loopback_name(headers, header::HOST.as_str()).unwrap_or("127.0.0.1")
}

/// Behind `trunk serve` the page's own name is the forwarded one. A page cannot set that header itself.
pub fn page_host_name(headers: &HeaderMap) -> &str {
    loopback_name(headers, "x-forwarded-host").unwrap_or(host_name(headers))
}

fn check(headers: &HeaderMap, path: &str) -> Result<(), Error> {
    if loopback_name(headers, header::HOST.as_str()).is_none() {
        let advice = "the Host header must be 127.0.0.1, localhost or [::1]";
        return Err(Error::new(ErrorKind::Forbidden, "Forbidden host", advice));
    }
    // A live page has no origin, and the files beside it have a secret for their address.
    let is_live_file = matches!(path.split('/').collect::<Vec<_>>()[..], ["", "live", _, "page", ..]);
    let Some(origin) = headers.get(header::ORIGIN).filter(|origin| !(is_live_file && *origin == "null")) else {
        return Ok(());
    };
    let origin_host = origin.to_str().unwrap_or_default().strip_prefix("http://");
    if origin_host.is_some_and(|name| name.eq_ignore_ascii_case(page_host_name(headers))) {
        return Ok(());
    }
    let advice = "web pages cannot call this API; call it from a program, with no Origin";
    Err(Error::new(ErrorKind::Forbidden, "Forbidden origin", advice))
}

/// A header's value, if it names this machine. Any port will do, since SSH may forward another.
fn loopback_name<'headers>(headers: &'headers HeaderMap, name: &str) -> Option<&'headers str> {
    let value = headers.get(name)?.to_str().ok()?;
    let authority: Authority = value.parse().ok().filter(|_| !value.contains('@'))?;
    let host = authority.host().trim_matches(['[', ']']);
    (host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())).then_some(value)
}
