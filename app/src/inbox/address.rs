//! The address bar, which names what the inbox shows.

use leptos::prelude::*;
use shared::id::DialogId;
use wasm_bindgen::JsValue;

pub const LIST: &str = "/inbox";
pub const RULES: &str = "/rules";
const DIALOG_PREFIX: &str = "/d/";

pub fn of_dialog(id: &DialogId) -> String {
    format!("{DIALOG_PREFIX}{id}")
}

pub fn current() -> String {
    location().pathname().unwrap_or_default()
}

pub fn current_dialog() -> Option<DialogId> {
    DialogId::parse(current().strip_prefix(DIALOG_PREFIX)?)
}

pub fn push(path: &str) {
    if let Ok(history) = window().history() {
        let _ = history.push_state_with_url(&JsValue::NULL, "", Some(path));
    }
}

/// Back does not return to the address that this replaces.
pub fn replace(path: &str) {
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(path));
    }
}
