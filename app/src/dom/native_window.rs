//! The window program, for a page that is in one of our own windows.

use js_sys::Function;
use leptos::prelude::*;
use shared::protocol::window::PageToWindow;
use wasm_bindgen::JsCast;

use super::global::property;

pub fn is_present() -> bool {
    property(&window(), "nativeWindow").is_some()
}

/// It is good for this window's dialogs, and signs what the page asks of the window.
pub fn secret() -> String {
    location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// In a browser this does nothing.
pub fn send(message: &PageToWindow) {
    if let Some(ipc) = property(&window(), "ipc")
        && let Some(post) = property(&ipc, "postMessage")
        && let Some(post) = post.dyn_ref::<Function>()
        && let Ok(text) = serde_json::to_string(message)
    {
        let _ = post.call1(&ipc, &(secret() + &text).into());
    }
}
