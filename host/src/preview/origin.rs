//! The origin of one page under review: who gets in, and what they are given.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use percent_encoding::percent_decode_str;
use shared::site::Site;
use shared::words::{Words, fill};
use tokio::sync::watch;
use url::Url;

use super::document::{self, OURS, SCRIPT, SCRIPT_NAME};
use super::target::Target;
use super::{folder, proxy};
use crate::base::tokens;
use crate::permissions::Permissions;

/// A name has at most 63 characters between its dots.
const SECRET_LENGTH: usize = 32;

pub struct PageOrigin {
    pub target: Arc<Target>,
    pub port: u16,
    secret: String,
    permissions: Permissions,
    words: &'static Words,
    leave: Mutex<Leave>,
    /// Its sockets end when this goes.
    open: watch::Sender<()>,
}

/// What the person's own pages have let it do.
#[derive(Default)]
struct Leave {
    sites: BTreeSet<Site>,
    /// The origins of the app that frame it.
    ancestors: BTreeSet<String>,
}

impl PageOrigin {
    pub fn new(target: Target, port: u16, permissions: Permissions, words: &'static Words) -> Self {
        let secret = tokens::new().chars().take(SECRET_LENGTH).collect();
        let (leave, open) = (Mutex::default(), watch::Sender::new(()));
        Self { target: Arc::new(target), port, secret, permissions, words, leave, open }
    }

    fn leave(&self) -> MutexGuard<'_, Leave> {
        self.leave.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the app at this host and port.
    pub fn allow(&self, app: &str, sites: BTreeSet<Site>) {
        let mut leave = self.leave();
        leave.ancestors.insert(format!("http://{app}"));
        leave.sites.extend(sites);
    }

    pub fn has_secret(&self, given: &str) -> bool {
        tokens::matches(given, &self.secret)
    }

    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// Its two origins, for the app at this host and port.
    pub fn origins(&self, app: &str) -> [String; 2] {
        let (name, port) = app.rsplit_once(':').unwrap_or((app, "80"));
        let name = if name == "localhost" { name } else { "127.0.0.1" };
        [format!("http://{name}:{}", self.port), format!("http://{}.localhost:{port}", self.secret)]
    }

    pub fn entrances(&self, app: &str) -> Vec<String> {
        self.origins(app).iter().map(|origin| format!("{origin}{OURS}{}", self.secret)).collect()
    }

    /// Whether a `Host` header is its secret name.
    pub fn is_named(&self, host: &str) -> bool {
        host.split_once(".localhost").is_some_and(|(name, port)| {
            self.has_secret(name) && port.trim_start_matches(':').bytes().all(|digit| digit.is_ascii_digit())
        })
    }

    fn cookie_name(&self) -> String {
        format!("{}{}", proxy::COOKIE_PREFIX, self.port)
    }

    fn admits(&self, headers: &HeaderMap, host: &str, is_entering: bool) -> bool {
        let (name, cookies) = (self.cookie_name(), text_of(headers, "cookie"));
        let mut cookies = cookies.split(';').filter_map(|cookie| cookie.trim().split_once('='));
        let has_cookie = cookies.any(|(its_name, value)| its_name == name && self.has_secret(value));
        let is_own_port = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port));
        // The cookie comes with the requests of any other page on this machine too.
        let is_foreign = !["", "null", &format!("http://{host}")].contains(&text_of(headers, "origin"))
            || (text_of(headers, "sec-fetch-site") == "same-site" && text_of(headers, "sec-fetch-dest") != "iframe");
        (self.is_named(host) || (is_own_port && (has_cookie || is_entering))) && !is_foreign
    }

    pub async fn respond(&self, request: Request) -> Response {
        let (headers, path) = (request.headers(), request.uri().path());
        let host = text_of(headers, "host").to_owned();
        let is_entering = path.strip_prefix(OURS).is_some_and(|secret| self.has_secret(secret));
        // Outside our frame nothing would hold its links, and a service worker could answer with no policy.
        if text_of(headers, "sec-fetch-dest") == "document" {
            return StatusCode::NO_CONTENT.into_response();
        }
        if !self.admits(headers, &host, is_entering) || headers.contains_key("service-worker") {
            return (StatusCode::FORBIDDEN, "This page shows only in its review.").into_response();
        }
        let mut response = match path.strip_prefix(OURS) {
            _ if is_entering => {
                let cookie = format!("{}={}; Path=/; HttpOnly; SameSite=Strict", self.cookie_name(), self.secret);
                let html = format!("<!doctype html><script src={SCRIPT_NAME} data-entrance></script>");
                ([(header::SET_COOKIE, cookie)], Html(html)).into_response()
            }
            Some(SCRIPT_NAME) => ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], SCRIPT).into_response(),
            _ => self.page(request, &format!("http://{host}")).await,
        };
        let own_headers =
            [(header::CACHE_CONTROL, "no-store"), (header::HeaderName::from_static("origin-agent-cluster"), "?1")];
        for (name, value) in
            self.policy(&host).into_iter().chain(own_headers.map(|(name, value)| (name, value.to_owned())))
        {
            let Ok(value) = HeaderValue::try_from(value) else { return StatusCode::BAD_REQUEST.into_response() };
            response.headers_mut().insert(name, value);
        }
        response
    }

    fn policy(&self, host: &str) -> [(header::HeaderName, String); 3] {
        let leave = self.leave();
        // Older WebKit does not count a WebSocket as 'self'.
        let mut sources = vec![format!("ws://{host}")];
        if let Target::Server(server) = &*self.target {
            sources.extend(["http", "ws"].map(|scheme| format!("{scheme}://{}", server.authority())));
        }
        sources.extend(leave.sites.iter().flat_map(document::sources_of));
        document::policy(&sources, &leave.ancestors)
    }

    async fn page(&self, request: Request, origin: &str) -> Response {
        let is_framed = text_of(request.headers(), "sec-fetch-dest") == "iframe"
            || request.headers().contains_key(header::UPGRADE_INSECURE_REQUESTS);
        let (words, (base, _)) = (self.words, self.target.address());
        let fetched = self.fetch(request, origin).await;
        if !is_framed {
            return fetched.unwrap_or_else(|_| StatusCode::BAD_GATEWAY.into_response());
        }
        let response = match fetched {
            Ok(response) => self.notice_for(&response, origin).unwrap_or(response),
            Err(_) => {
                document::notice(StatusCode::BAD_GATEWAY, &fill(words.page_down, &base), words.page_down_hint, true)
            }
        };
        if !is_html(&response) || response.headers().contains_key(header::CONTENT_ENCODING) {
            return response;
        }
        let (mut parts, html) = response.into_parts();
        parts.headers.remove(header::CONTENT_LENGTH);
        Response::from_parts(parts, document::with_script(html, &base).await)
    }

    async fn fetch(&self, request: Request<Body>, origin: &str) -> io::Result<Response> {
        match &*self.target {
            Target::Server(server) => proxy::forward(server, request, origin, self.open.subscribe()).await,
            Target::File(file) => {
                let path = percent_decode_str(request.uri().path()).decode_utf8_lossy().into_owned();
                let (file, permissions) = (file.clone(), self.permissions.clone());
                Ok(tokio::task::spawn_blocking(move || folder::respond(&file, &path, &permissions)).await?)
            }
        }
    }

    /// For what would leave the frame blank.
    fn notice_for(&self, response: &Response, origin: &str) -> Option<Response> {
        let (status, location) = (response.status(), text_of(response.headers(), "location"));
        let destination = Url::parse(origin).and_then(|base| base.join(location));
        if status.is_redirection() && destination.is_ok_and(|url| url.origin().ascii_serialization() != origin) {
            return Some(document::notice(StatusCode::OK, &fill(self.words.page_outside, location), "", false));
        }
        let is_empty = text_of(response.headers(), "content-length") == "0" || !is_html(response);
        ((status.is_client_error() || status.is_server_error()) && is_empty)
            .then(|| document::notice(status, &fill(self.words.page_status, status), "", false))
    }
}

fn is_html(response: &Response) -> bool {
    text_of(response.headers(), "content-type").to_ascii_lowercase().starts_with("text/html")
}

fn text_of<'headers>(headers: &'headers HeaderMap, name: &str) -> &'headers str {
    headers.get(name).and_then(|value| std::str::from_utf8(value.as_bytes()).ok()).unwrap_or_default()
}
