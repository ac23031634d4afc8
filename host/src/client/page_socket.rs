//! A terminal's end of the socket that pages use.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::time::Duration;

use shared::id::DialogId;
use shared::protocol::page::{SOCKET_PATH, ToHost, ToPage};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::call_error::CallError;
use super::connect::{Client, other_version};
use super::http::Connection;
use crate::base::error::Error;
use crate::store::pairing::Pairing;

/// For a host that has just gone to let go of its lock.
const RECONNECT_AFTER: Duration = Duration::from_millis(200);

pub enum FromHost {
    Connected(Box<PageSocket>),
    Message(Box<ToPage>),
    /// It is answered by the loop that draws, so that a terminal that has hung does not count as a person.
    Ping,
    Lost,
    Failed(Error),
}

/// The half that sends. If that fails, the other half reports `Lost`.
pub struct PageSocket {
    pub port: u16,
    socket: WebSocket<TcpStream>,
}

impl PageSocket {
    pub fn send(&mut self, message: &ToHost) {
        if let Ok(json) = serde_json::to_string(message) {
            self.write(json.into());
        }
    }

    pub fn pong(&mut self) {
        self.write(Message::Pong(Default::default()));
    }

    fn write(&mut self, message: Message) {
        if self.socket.send(message).is_err() {
            let _ = self.socket.get_ref().shutdown(Shutdown::Both);
        }
    }
}

/// For the half that reads, whose own pongs could land in the middle of a frame of the other's.
struct ReadOnly(TcpStream);

impl Read for ReadOnly {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for ReadOnly {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Client {
    /// Stays connected to one host after another, and starts them, until `deliver` returns false.
    pub fn follow_as_terminal(&self, only: Option<DialogId>, deliver: impl Fn(FromHost) -> bool) {
        loop {
            let (sender, mut reader) = match self.with_host(|connection| self.greet(connection, only.clone())) {
                Ok(halves) => halves,
                Err(error) => {
                    deliver(FromHost::Failed(error));
                    return;
                }
            };
            deliver(FromHost::Connected(Box::new(sender)));
            while let Some(message) = next(&mut reader) {
                deliver(message);
            }
            std::thread::sleep(RECONNECT_AFTER);
            if !deliver(FromHost::Lost) {
                return;
            }
        }
    }

    fn greet(
        &self,
        connection: &Connection,
        only: Option<DialogId>,
    ) -> Result<(PageSocket, WebSocket<ReadOnly>), CallError> {
        if !connection.is_of_our_version() {
            return Err(other_version(connection).into());
        }
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, connection.port))?;
        stream.set_nodelay(true)?;
        let url = format!("ws://127.0.0.1:{}{SOCKET_PATH}", connection.port);
        let (socket, _) =
            tungstenite::client(url, stream.try_clone()?).map_err(|error| CallError::retry(error.to_string()))?;
        let code = Pairing::new(&self.home).invite_terminal();
        let code = code.map_err(|error| Error::internal("The terminal's code cannot be saved", error))?;
        let mut sender = PageSocket { port: connection.port, socket };
        sender.send(&ToHost::Terminal { code, only });
        let unlimited = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        Ok((sender, WebSocket::from_raw_socket(ReadOnly(stream), Role::Client, Some(unlimited))))
    }
}

fn next(reader: &mut WebSocket<ReadOnly>) -> Option<FromHost> {
    match reader.read().ok()? {
        Message::Text(json) => serde_json::from_str(&json).ok().map(FromHost::Message),
        Message::Ping(_) => Some(FromHost::Ping),
        _ => None,
    }
}
