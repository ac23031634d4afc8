//! JSON messages over a page's WebSocket.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::Instant;

const GREETING: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(5);
const MOST_UNANSWERED: u32 = 3;

/// The socket has closed, or is to be closed since it has sent what no page of ours would.
pub struct Gone;

impl<E: std::error::Error> From<E> for Gone {
    fn from(_: E) -> Self {
        Self
    }
}

pub async fn receive<T: DeserializeOwned>(socket: &mut WebSocket) -> Result<T, Gone> {
    loop {
        if let Some(message) = read(socket.recv().await.ok_or(Gone)??)? {
            return Ok(message);
        }
    }
}

fn read<T: DeserializeOwned>(frame: Message) -> Result<Option<T>, Gone> {
    match frame {
        Message::Text(text) => Ok(Some(serde_json::from_str(&text)?)),
        Message::Ping(_) | Message::Pong(_) => Ok(None),
        Message::Binary(_) | Message::Close(_) => Err(Gone),
    }
}

/// Finds out that a page has gone silent. A tunnel or a proxy keeps its own end open while a laptop sleeps.
pub struct Heartbeat {
    /// None for a page that needs no watching.
    ping_at: Option<Instant>,
    unanswered: u32,
}

impl Heartbeat {
    pub fn new(is_on: bool) -> Self {
        Self { ping_at: is_on.then(|| Instant::now() + PING_EVERY), unanswered: 0 }
    }

    /// The next message, or None each time that a ping has gone out.
    pub async fn receive<T: DeserializeOwned>(&mut self, socket: &mut WebSocket) -> Result<Option<T>, Gone> {
        let Some(ping_at) = self.ping_at else { return receive(socket).await.map(Some) };
        while let Ok(frame) = tokio::time::timeout_at(ping_at, socket.recv()).await {
            self.unanswered = 0;
            if let Some(message) = read(frame.ok_or(Gone)??)? {
                return Ok(Some(message));
            }
        }
        if self.unanswered == MOST_UNANSWERED {
            return Err(Gone);
        }
        self.unanswered += 1;
        self.ping_at = Some(Instant::now() + PING_EVERY);
        socket.send(Message::Ping(Default::default())).await?;
        Ok(None)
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
