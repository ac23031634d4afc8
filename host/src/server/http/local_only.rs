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
    let mut response = match check(&service, request.headers(), request.uri().path()) {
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

/// The origins that a page may have been loaded from, each followed by `path`, for its content policy. A proxy may
/// not pass its own name on, so the public one is always among them.
pub fn own_sources(service: &Service, headers: &HeaderMap, path: &str) -> Vec<String> {
    let origins = [format!("http://{}", host_name(headers))].into_iter().chain(service.callers.public_url());
    origins.map(|origin| origin + path).collect()
}

/// The same for its socket. Older WebKit does not count that as 'self'.
pub fn socket_sources(service: &Service, headers: &HeaderMap) -> String {
    own_sources(service, headers, "")
        .iter()
        .map(|origin| origin.replacen("http", "ws", 1))
        .collect::<Vec<_>>()
        .join(" ")
}

fn check(service: &Service, headers: &HeaderMap, path: &str) -> Result<(), Error> {
    let is_public = |origin: &str| service.callers.public_url().is_some_and(|url| url.eq_ignore_ascii_case(origin));
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if loopback_name(headers, header::HOST.as_str()).is_none()
        && !is_public(&format!("https://{}", host.trim_end_matches(":443")))
    {
        let advice = "the Host header must be 127.0.0.1, localhost, [::1] or that of the setting `public_url`";
        return Err(Error::new(ErrorKind::Forbidden, "Forbidden host", advice));
    }
    // A live page has no origin, and the files beside it have a secret for their address.
    let is_live_file = matches!(path.split('/').collect::<Vec<_>>()[..], ["", "live", _, "page", ..]);
    let Some(origin) = headers.get(header::ORIGIN).filter(|origin| !(is_live_file && *origin == "null")) else {
        return Ok(());
    };
    let origin = origin.to_str().unwrap_or_default();
    if origin.strip_prefix("http://").is_some_and(|name| name.eq_ignore_ascii_case(page_host_name(headers)))
        || is_public(origin)
    {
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
