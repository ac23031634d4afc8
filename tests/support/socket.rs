//! A page's end of the socket, with no page.

use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use super::machine::Machine;
use super::waiting::TIMEOUT;

pub struct PageSocket(WebSocket<MaybeTlsStream<TcpStream>>);

impl PageSocket {
    /// Connects, and sends the first message. None if no host answers.
    pub fn greet(machine: &Machine, greeting: &Value) -> Option<Self> {
        let address: Value = serde_json::from_str(&machine.read("home/host.json")).ok()?;
        let config = tungstenite::protocol::WebSocketConfig::default().max_frame_size(None);
        let url = format!("ws://127.0.0.1:{}/api/page", address["port"]);
        let (socket, _) = tungstenite::client::connect_with_config(url, Some(config), 0).ok()?;
        if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
            stream.set_read_timeout(Some(TIMEOUT)).ok()?;
        }
        let mut socket = Self(socket);
        socket.send(greeting).ok()?;
        Some(socket)
    }

    /// Pairs as a browser does, and gives the socket with its secret.
    pub fn pair(machine: &Machine) -> (Self, String) {
        let page = machine.read(machine.json(&["open"])["pairingFile"].as_str().unwrap());
        let (_, rest) = page.split_once("#pair=").unwrap();
        let code: String = rest.chars().take_while(|letter| letter.is_ascii_alphanumeric() || *letter == '-').collect();
        let mut socket = Self::greet(machine, &json!({"pair": {"code": code}})).unwrap();
        let secret = socket.next("paired").unwrap()["secret"].as_str().unwrap().to_owned();
        (socket, secret)
    }

    pub fn send(&mut self, message: &Value) -> tungstenite::Result<()> {
        self.0.send(message.to_string().into())
    }

    /// The next message, or None if the host has hung up. A host that stays silent fails the test.
    pub fn read(&mut self) -> Option<Value> {
        self.read_until(Instant::now() + TIMEOUT)
    }

    fn read_until(&mut self, deadline: Instant) -> Option<Value> {
        assert!(Instant::now() < deadline, "the host sent only pings");
        match self.0.read() {
            Ok(tungstenite::Message::Ping(_)) => self.read_until(deadline),
            Ok(message) => serde_json::from_str(message.to_text().ok()?).ok(),
            Err(tungstenite::Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => {
                panic!("the host neither sent anything nor hung up")
            }
            Err(_) => None,
        }
    }

    /// The body of the next message of this kind.
    pub fn next(&mut self, kind: &str) -> Option<Value> {
        std::iter::from_fn(|| self.read()).find_map(|message| message.get(kind).cloned())
    }
}
