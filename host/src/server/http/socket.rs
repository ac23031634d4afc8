//! JSON messages over a page's WebSocket.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::Serialize;
use serde::de::DeserializeOwned;

const GREETING: Duration = Duration::from_secs(10);

/// The socket has closed, or is to be closed since it has sent what no page of ours would.
pub struct Gone;

impl<E: std::error::Error> From<E> for Gone {
    fn from(_: E) -> Self {
        Self
    }
}

pub async fn receive<T: DeserializeOwned>(socket: &mut WebSocket) -> Result<T, Gone> {
    loop {
        match socket.recv().await.ok_or(Gone)?? {
            Message::Text(text) => return Ok(serde_json::from_str(&text)?),
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Binary(_) | Message::Close(_) => return Err(Gone),
        }
    }
}

/// The first message, which must come soon.
pub async fn greeting<T: DeserializeOwned>(socket: &mut WebSocket) -> Result<T, Gone> {
    tokio::time::timeout(GREETING, receive(socket)).await?
}

pub async fn send(socket: &mut WebSocket, message: &impl Serialize) -> Result<(), Gone> {
    send_text(socket, serde_json::to_string(message)?).await
}

pub async fn send_text(socket: &mut WebSocket, json: String) -> Result<(), Gone> {
    Ok(socket.send(Message::text(json)).await?)
}
