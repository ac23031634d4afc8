//! Answers as a paired page does, over its socket, which is far quicker than a browser.

use std::net::TcpStream;

use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use crate::support::*;

pub struct Person {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    pub secret: String,
}

impl Person {
    pub fn pair(machine: &Machine) -> Self {
        let page = machine.read(machine.json(&["open"])["pairingFile"].as_str().unwrap());
        let code: String = page
            .split('#')
            .nth(1)
            .unwrap()
            .trim_start_matches("pair=")
            .chars()
            .take_while(|letter| letter.is_ascii_alphanumeric() || *letter == '-')
            .collect();
        let mut person = Self::greet(machine, json!({"pair": {"code": code}})).unwrap();
        person.secret = person.next("paired").unwrap()["secret"].as_str().unwrap().to_owned();
        person
    }

    /// None if no host answers.
    pub fn greet(machine: &Machine, greeting: Value) -> Option<Self> {
        let port = serde_json::from_str::<Value>(&machine.read("home/host.json")).ok()?["port"].clone();
        let (mut socket, _) = tungstenite::connect(format!("ws://127.0.0.1:{port}/api/page")).ok()?;
        if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
            stream.set_read_timeout(Some(PATIENCE)).ok()?;
        }
        socket.send(greeting.to_string().into()).ok()?;
        Some(Self { socket, secret: String::new() })
    }

    /// None if the host has gone.
    pub fn any(&mut self) -> Option<Value> {
        serde_json::from_str(self.socket.read().ok()?.to_text().ok()?).ok()
    }

    pub fn next(&mut self, kind: &str) -> Option<Value> {
        std::iter::from_fn(|| self.any()).find_map(|message| message.get(kind).cloned())
    }

    /// Submits a form of `note_form`.
    pub fn submit(&mut self, id: &Value, note: &str) -> Option<()> {
        let press = json!({"press": {"id": id, "revision": 0, "button": "submitted", "entries": {"note": note}}});
        self.socket.send(press.to_string().into()).ok()
    }

    /// Answers the next dialogs that show, each with its own title.
    pub fn answer(&mut self, count: usize) {
        for _ in 0..count {
            let view = self.next("show").unwrap();
            self.submit(&view["id"], view["screen"]["title"].as_str().unwrap()).unwrap();
        }
    }
}
