//! Who may call: only this machine, no other web page, and for some routes only the token's holder.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use shared::answer::DialogId;
use shared::protocol::page::SECRET_HEADER;

use super::App;
use crate::failure::Failure;
use crate::journal::Trust;
use crate::{secret, wire};

/// A window's secret opens its own dialog, and a paired browser's opens them all.
pub enum Scope {
    Window(DialogId),
    Inbox,
}

impl Scope {
    pub fn opens(&self, id: &DialogId) -> bool {
        !matches!(self, Self::Window(own) if own != id)
    }
}

/// Refuses what a web page elsewhere could make a browser send: by DNS rebinding, or across origins.
pub async fn local_only(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if let Ok(instance) = HeaderValue::from_str(&app.address.instance) {
        headers.insert(wire::INSTANCE_HEADER, instance);
    }
    response
}

fn check(headers: &HeaderMap) -> Result<(), Failure> {
    let Some(host) = loopback_name(headers, header::HOST.as_str()) else {
        return Err(Failure::new(403, "Forbidden host", "the Host header must be 127.0.0.1, localhost or [::1]"));
    };
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    // Behind `trunk serve` the page's own name is the forwarded one. A page cannot set that header itself.
    let own = loopback_name(headers, "x-forwarded-host").unwrap_or(host);
    if origin
        .to_str()
        .ok()
        .and_then(|origin| origin.strip_prefix("http://"))
        .is_some_and(|name| name.eq_ignore_ascii_case(own))
    {
        return Ok(());
    }
    Err(Failure::new(403, "Forbidden origin", "web pages cannot call this API; call it from a program, with no Origin"))
}

/// A header's value, if it names this machine. Any port will do, since SSH may forward another.
pub fn loopback_name<'headers>(headers: &'headers HeaderMap, name: &str) -> Option<&'headers str> {
    let value = headers.get(name)?.to_str().ok()?;
    let authority: Authority = value.parse().ok().filter(|_| !value.contains('@'))?;
    let host = authority.host().trim_matches(['[', ']']);
    (host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())).then_some(value)
}

impl App {
    /// For a route that is open to all, unless `require_token` is on. A wrong token is never taken for none.
    pub(super) fn admit(&self, headers: &HeaderMap) -> Result<Trust, Failure> {
        if self.settings.require_token || headers.contains_key(header::AUTHORIZATION) {
            return self.require_token(headers).map(|()| Trust::Token);
        }
        Ok(Trust::Anonymous)
    }

    /// What a page's secret opens, if it is good.
    pub(super) fn scope_of(&self, secret: &str) -> Option<Scope> {
        self.windows
            .dialog_of(secret)
            .map(Scope::Window)
            .or_else(|| self.pairing.is_paired(secret).then_some(Scope::Inbox))
    }

    /// For a route that only the person's own page may use.
    pub(super) fn require_page(&self, headers: &HeaderMap) -> Result<Scope, Failure> {
        let scope = headers.get(SECRET_HEADER).and_then(|secret| self.scope_of(secret.to_str().ok()?));
        scope.ok_or_else(|| {
            Failure::new(403, "Only the person's page may do this", "run `agent-interact open` to pair a browser")
        })
    }

    pub(super) fn require_token(&self, headers: &HeaderMap) -> Result<(), Failure> {
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        if given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && secret::matches(token.trim(), &self.token)
        }) {
            return Ok(());
        }
        let advice = "send `Authorization: Bearer <token>`; `agent-interact status` names the token's file";
        Err(Failure::new(401, "The token is missing or wrong", advice))
    }
}
