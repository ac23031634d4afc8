//! The socket to the host.

use leptos::prelude::*;
use shared::protocol::page::{SOCKET_PATH, ToHost, ToPage};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, WebSocket};

/// An open or opening socket. Dropping it hangs up, and calls nothing.
pub struct Socket {
    socket: WebSocket,
    _handlers: [Closure<dyn Fn(MessageEvent)>; 3],
}

impl Socket {
    /// Sends `greeting` first. A message that cannot be read comes as None.
    pub fn open(
        greeting: ToHost,
        on_message: impl Fn(Option<ToPage>) + 'static,
        on_close: impl Fn() + 'static,
    ) -> Option<Self> {
        let socket = WebSocket::new(&format!("ws://{}{SOCKET_PATH}", location().host().ok()?)).ok()?;
        let opened = socket.clone();
        let handlers: [Closure<dyn Fn(MessageEvent)>; 3] = [
            Closure::new(move |_| {
                send(&opened, &greeting);
            }),
            Closure::new(move |event: MessageEvent| {
                on_message(event.data().as_string().and_then(|text| serde_json::from_str(&text).ok()))
            }),
            Closure::new(move |_| on_close()),
        ];
        socket.set_onopen(Some(handlers[0].as_ref().unchecked_ref()));
        socket.set_onmessage(Some(handlers[1].as_ref().unchecked_ref()));
        socket.set_onclose(Some(handlers[2].as_ref().unchecked_ref()));
        Some(Self { socket, _handlers: handlers })
    }

    /// Returns whether it left.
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

fn send(socket: &WebSocket, message: &ToHost) -> bool {
    socket.ready_state() == WebSocket::OPEN
        && serde_json::to_string(message).is_ok_and(|text| socket.send_with_str(&text).is_ok())
}

/// Whether anything answers at the host's address. Browsers slow down a socket that keeps failing, but not this.
pub async fn host_answers() -> bool {
    wasm_bindgen_futures::JsFuture::from(window().fetch_with_str("/icon.svg")).await.is_ok()
}
