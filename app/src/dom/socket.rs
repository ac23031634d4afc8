//! The socket to the host.

use leptos::prelude::*;
use shared::protocol::page::{SOCKET_PATH, ToHost, ToPage};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, WebSocket};

type Handler = Closure<dyn Fn(MessageEvent)>;

/// An open or opening socket. Dropping it hangs up, and calls nothing.
pub struct Socket {
    socket: WebSocket,
    _handlers: [Handler; 3],
}

impl Socket {
    /// Sends `greeting` first. A message that cannot be read comes as None.
    pub fn open(
        greeting: ToHost,
        on_message: impl Fn(Option<ToPage>) + 'static,
        on_close: impl Fn() + 'static,
    ) -> Option<Self> {
        let socket = WebSocket::new(&(location().origin().ok()?.replacen("http", "ws", 1) + SOCKET_PATH)).ok()?;
        let opened_socket = socket.clone();
        let opened = Handler::new(move |_| {
            send(&opened_socket, &greeting);
        });
        let received = Handler::new(move |event: MessageEvent| on_message(read(&event)));
        let closed = Handler::new(move |_| on_close());
        socket.set_onopen(Some(opened.as_ref().unchecked_ref()));
        socket.set_onmessage(Some(received.as_ref().unchecked_ref()));
        socket.set_onclose(Some(closed.as_ref().unchecked_ref()));
        Some(Self { socket, _handlers: [opened, received, closed] })
    }

    /// Returns whether the message left.
    pub fn send(&self, message: &ToHost) -> bool {
        send(&self.socket, message)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.socket.set_onopen(None);
        self.socket.set_onmessage(None);
        self.socket.set_onclose(None);
        let _ = self.socket.close();
    }
}

fn read(event: &MessageEvent) -> Option<ToPage> {
    serde_json::from_str(&event.data().as_string()?).ok()
}

fn send(socket: &WebSocket, message: &ToHost) -> bool {
    socket.ready_state() == WebSocket::OPEN
        && serde_json::to_string(message).is_ok_and(|text| socket.send_with_str(&text).is_ok())
}
