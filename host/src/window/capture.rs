//! Gives a page a picture of a part of itself, which no script can take of a frame from another origin.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use shared::protocol::window::{CAPTURED_EVENT, WindowId};

use crate::message::{Message, Sender};
use crate::native_window::NativeWindow;
use crate::platform;

/// `area` is in the page's CSS pixels.
pub fn take(window: &NativeWindow, id: WindowId, name: String, area: [i32; 4], sender: Sender) {
    platform::capture(&window.webview, window.zoomed(area), move |png| {
        let (name, bytes) = (json!(name), json!(png.map(|png| BASE64_STANDARD.encode(png))));
        let script = format!(
            "((bytes) => dispatchEvent(Object.assign(new Event('{CAPTURED_EVENT}'), {{name: {name},
                file: bytes && new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))])}})))({bytes})"
        );
        sender.send(Message::RunScript(id, script));
    });
}
