//! Who may call a route. Every route is added through `Routes`, which closes it to all but the token's holder
//! unless it is told otherwise.

use std::sync::Arc;

use axum::RequestExt;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::MethodRouter;
use shared::protocol::page::SECRET_HEADER;

use super::parameters::Parameters;
use crate::base::error::{Error, ErrorKind};
use crate::base::platform::Peer;
use crate::base::tokens;
use crate::server::service::Service;
use crate::store::journal::Trust;

#[derive(Clone, Copy)]
pub enum Access {
    Token,
    /// Any program of the user's own, unless `require_token` is on. The handler can extract its `Trust`.
    Local,
    /// Whoever has the `href` of the dialog in the path.
    Ticket,
    /// A window or a paired browser. The handler can extract its `Scope`.
    Page,
    /// For a page that gives its secret in another way than `Page` takes. No other user's will do, whatever it knows.
    OwnPage,
    /// For what holds no secret, or has one for its address.
    Anyone,
}

pub struct Routes {
    service: Arc<Service>,
    router: Router<Arc<Service>>,
}

impl Routes {
    pub fn new(service: Arc<Service>) -> Self {
        Self { service, router: Router::new() }
    }

    pub fn route(&mut self, path: &str, methods: MethodRouter<Arc<Service>>) {
        self.route_for(Access::Token, path, methods);
    }

    pub fn route_for(&mut self, access: Access, path: &str, methods: MethodRouter<Arc<Service>>) {
        let guard = middleware::from_fn_with_state((Arc::clone(&self.service), access), authorise);
        self.router = std::mem::take(&mut self.router).route(path, methods.route_layer(guard));
    }

    pub fn into_router(self) -> Router<Arc<Service>> {
        self.router
    }
}

async fn authorise(
    State((service, access)): State<(Arc<Service>, Access)>,
    mut request: Request,
    next: Next,
) -> Result<Response, Error> {
    let peer = request.extensions().get().copied().unwrap_or(Peer::Unknown);
    match access {
        // A proxy usually runs as another user.
        Access::Page | Access::OwnPage if peer == Peer::OtherUser && service.callers.public_url().is_none() => {
            let advice =
                "use a browser of the user who runs agent-interact, or forward its port with `ssh -L` as that user";
            return Err(Error::new(ErrorKind::Forbidden, "This belongs to another user", advice));
        }
        Access::Token => require_token(&service, request.headers())?,
        Access::Local => {
            let trust = trust_of(&service, peer, request.headers())?;
            request.extensions_mut().insert(trust);
        }
        Access::Ticket => {
            let parameters: Parameters = request.extract_parts().await?;
            let id = parameters.dialog_id()?;
            if !service.has_ticket(id.clone(), parameters.segment("ticket")).await? {
                return Err(Error::unknown_dialog(id.as_str()));
            }
        }
        Access::Page => {
            let secret = request.headers().get(SECRET_HEADER).and_then(|secret| secret.to_str().ok());
            let Some(scope) = secret.and_then(|secret| service.scope_of(secret)) else {
                let advice = "run `agent-interact open` to pair a browser";
                return Err(Error::new(ErrorKind::Forbidden, "Only the person's page may do this", advice));
            };
            request.extensions_mut().insert(scope);
        }
        Access::OwnPage | Access::Anyone => {}
    }
    Ok(next.run(request).await)
}

/// A wrong token is never taken for none.
fn trust_of(service: &Service, peer: Peer, headers: &HeaderMap) -> Result<Trust, Error> {
    // A page's GET for a script or a picture has no `Origin`.
    let is_from_page = headers.get("sec-fetch-site").is_some_and(|site| site == "same-site" || site == "cross-site");
    let is_stranger = peer != Peer::OwnUser || is_from_page;
    if service.callers.require_token() || is_stranger || headers.contains_key(header::AUTHORIZATION) {
        require_token(service, headers)?;
        return Ok(Trust::Token);
    }
    Ok(Trust::Anonymous)
}

fn require_token(service: &Service, headers: &HeaderMap) -> Result<(), Error> {
    if let Some(value) = headers.get(header::AUTHORIZATION)
        && let Some((scheme, token)) = value.to_str().unwrap_or_default().split_once(' ')
        && scheme.eq_ignore_ascii_case("bearer")
        && tokens::matches(token.trim(), &service.token)
    {
        return Ok(());
    }
    let advice = "send `Authorization: Bearer <token>`; `agent-interact status` names the token's file";
    Err(Error::new(ErrorKind::Unauthorized, "The token is missing or wrong", advice))
}
