//! The first messages on a page's socket, which settle who is at each end.

use axum::extract::ws::WebSocket;
use shared::protocol::page::{ToHost, ToPage};

use super::socket::{Gone, greeting, receive, send};
use crate::server::service::{Scope, Service};

/// In a `User-Agent`, each is preceded by the marks of those that it imitates. So the first that is found counts.
const BROWSERS: [(&str, &str); 6] = [
    ("Edg", "Edge"),
    ("Firefox", "Firefox"),
    ("FxiOS", "Firefox"),
    ("Chrome", "Chrome"),
    ("CriOS", "Chrome"),
    ("Safari", "Safari"),
];
const SYSTEMS: [&str; 6] = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/// Gives the page's scope and secret. None if its secret or code is not good.
pub async fn greet(
    service: &Service,
    socket: &mut WebSocket,
    user_agent: &str,
) -> Result<Option<(Scope, String)>, Gone> {
    let mut first = greeting(socket).await?;
    if let ToHost::Challenge { nonce } = &first {
        send(socket, &ToPage::Proof(service.prove(nonce))).await?;
        first = greeting(socket).await?;
    }
    match first {
        ToHost::Hello { secret } => {
            if let Some(screen) = service.warm_up_screen(&secret).await {
                send(socket, &ToPage::WarmUp(screen)).await?;
            }
            // A spare window waits here for its dialog. It has nothing to say before that, but may go.
            tokio::select! {
                biased;
                scope = service.wait_for_scope(&secret) => Ok(scope.map(|scope| (scope, secret.clone()))),
                _ = receive::<ToHost>(socket) => Err(Gone),
            }
        }
        ToHost::Pair { code } => {
            let Some(secret) = service.pair(&code, name_of(user_agent)) else { return Ok(None) };
            send(socket, &ToPage::Paired { secret: secret.clone(), port: service.address.port }).await?;
            Ok(Some((Scope::Browser, secret)))
        }
        ToHost::Terminal { code, only } => Ok(service.admits_terminal(&code).then_some((Scope::Terminal(only), code))),
        _ => Ok(None),
    }
}

fn name_of(user_agent: &str) -> Option<String> {
    let (_, browser) = BROWSERS.into_iter().find(|(mark, _)| user_agent.contains(mark))?;
    let system = SYSTEMS.into_iter().find(|system| user_agent.contains(system));
    Some([browser].into_iter().chain(system).collect::<Vec<_>>().join(", "))
}
