//! JSON messages over a page's WebSocket. None means that it has closed, or has sent what no page of ours would.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::de::DeserializeOwned;

const GREETING: Duration = Duration::from_secs(10);

pub(super) async fn receive<T: DeserializeOwned>(socket: &mut WebSocket) -> Option<T> {
    loop {
        match socket.recv().await?.ok()? {
            Message::Text(text) => return serde_json::from_str(&text).ok(),
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Binary(_) | Message::Close(_) => return None,
        }
    }
}

/// The first message, which must come soon.
pub(super) async fn greeting<T: DeserializeOwned>(socket: &mut WebSocket) -> Option<T> {
    tokio::time::timeout(GREETING, receive(socket)).await.ok()?
}
