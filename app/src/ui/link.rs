//! The socket to the host, and requests beside it.

use std::cell::RefCell;

use leptos::prelude::*;
use serde_json::Value;
use shared::protocol::page::{SECRET_HEADER, SOCKET_PATH, ToHost, ToPage};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageEvent, RequestInit, Response, WebSocket};

use crate::logic::decode::decode;

thread_local! {
    static SECRET: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps the page's secret, for its requests.
pub fn remember(secret: &str) {
    SECRET.set(secret.to_owned());
}

/// Posts a text or a file. The error is the host's advice, if it gave any.
pub async fn post(path: &str, body: &JsValue) -> Result<Response, Option<String>> {
    let (request, headers) = (RequestInit::new(), js_sys::Object::new());
    let _ = js_sys::Reflect::set(&headers, &SECRET_HEADER.into(), &SECRET.with_borrow(|secret| secret.into()));
    request.set_method("POST");
    request.set_headers(&headers);
    request.set_body(body);
    let response: Response =
        JsFuture::from(window().fetch_with_str_and_init(path, &request)).await.map_err(|_| None)?.unchecked_into();
    if response.ok() {
        Ok(response)
    } else {
        Err(text(&response).await.and_then(|text| {
            Some(serde_json::from_str::<Value>(&text).ok()?["details"][0]["message"].as_str()?.to_owned())
        }))
    }
}

pub async fn text(response: &Response) -> Option<String> {
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

/// As `post`, for a reply in JSON.
pub async fn ask(path: &str, body: &JsValue) -> Result<Value, Option<String>> {
    text(&post(path, body).await?).await.and_then(|text| serde_json::from_str(&text).ok()).ok_or(None)
}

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
        if let ToHost::Hello { secret } = &greeting {
            remember(secret);
        }
        let handlers: [Closure<dyn Fn(MessageEvent)>; 3] = [
            Closure::new(move |_| {
                send(&opened, &greeting);
            }),
            Closure::new(move |event: MessageEvent| {
                on_message(event.data().as_string().and_then(|text| decode(&text)))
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
    JsFuture::from(window().fetch_with_str("/icon.svg")).await.is_ok()
}
