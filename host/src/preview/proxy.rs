//! Passes a request on to the page's own server, as if the browser had come there itself.

use std::io;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::Response;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::sync::watch;
use url::Url;

use super::target::Server;

/// A cookie goes to every port of a host, so those of all our origins are kept from the server.
pub(super) const COOKIE_PREFIX: &str = "agent-interact-";

/// `origin` is the one that the browser has asked. A WebSocket lasts until `closed` has no sender.
pub(super) async fn forward(
    server: &Server,
    mut request: Request,
    origin: &str,
    closed: watch::Receiver<()>,
) -> io::Result<Response> {
    let stream = TcpStream::connect(&server.addresses[..]).await?;
    stream.set_nodelay(true)?;
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(io::Error::other)?;
    tokio::spawn(connection.with_upgrades());

    adapt_request(request.headers_mut(), server, origin);
    let from_browser = hyper::upgrade::on(&mut request);
    let mut response = sender.send_request(request).await.map_err(io::Error::other)?;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        tokio::spawn(tunnel(from_browser, hyper::upgrade::on(&mut response), closed));
    }
    adapt_response(response.headers_mut(), server, origin);
    Ok(response.map(Body::new))
}

async fn tunnel(browser: OnUpgrade, server: OnUpgrade, mut closed: watch::Receiver<()>) {
    let Ok((browser, server)) = tokio::try_join!(browser, server) else { return };
    let (mut browser, mut server) = (TokioIo::new(browser), TokioIo::new(server));
    tokio::select! {
        _ = tokio::io::copy_bidirectional(&mut browser, &mut server) => {}
        _ = closed.changed() => {}
    }
}

fn rewrite(headers: &mut HeaderMap, name: HeaderName, change: impl Fn(&str) -> String) {
    let changed = |value: &HeaderValue| HeaderValue::try_from(change(&String::from_utf8_lossy(value.as_bytes()))).ok();
    let values: Vec<HeaderValue> = headers.get_all(&name).iter().filter_map(changed).collect();
    headers.remove(&name);
    for value in values.into_iter().filter(|value| !value.is_empty()) {
        headers.append(&name, value);
    }
}

fn without_parts(list: &str, prefix: &str) -> String {
    let kept = list.split(';').map(str::trim).filter(|part| !part.to_ascii_lowercase().starts_with(prefix));
    kept.collect::<Vec<_>>().join("; ")
}

fn adapt_request(headers: &mut HeaderMap, server: &Server, origin: &str) {
    rewrite(headers, header::HOST, |_| server.authority().to_owned());
    for name in [header::ORIGIN, header::REFERER] {
        rewrite(headers, name, |value| value.replacen(origin, server.origin(), 1));
    }
    rewrite(headers, header::COOKIE, |cookies| without_parts(cookies, COOKIE_PREFIX));
    // Our script goes into the HTML, and a stored copy would have an older policy.
    for name in [header::ACCEPT_ENCODING, header::IF_NONE_MATCH, header::IF_MODIFIED_SINCE] {
        headers.remove(name);
    }
}

fn adapt_response(headers: &mut HeaderMap, server: &Server, origin: &str) {
    rewrite(headers, header::LOCATION, |location| {
        let url = Url::parse(location).ok();
        url.as_ref().and_then(|url| server.path_of(url)).map_or(location.to_owned(), |path| format!("{origin}{path}"))
    });
    rewrite(headers, header::SET_COOKIE, |cookie| without_parts(cookie, "domain="));
    // These would keep it out of a frame, have the browser report elsewhere, or clear what is the app's.
    for name in [
        "x-frame-options",
        "content-security-policy",
        "content-security-policy-report-only",
        "report-to",
        "reporting-endpoints",
        "nel",
        "alt-svc",
        "clear-site-data",
    ] {
        headers.remove(name);
    }
}
