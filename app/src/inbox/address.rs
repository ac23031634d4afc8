//! The address bar, which names what the inbox shows.

use leptos::prelude::*;
use shared::id::DialogId;
use wasm_bindgen::JsValue;
use web_sys::History;

use crate::dom::native_window;

pub const LIST: &str = "/inbox";
const DIALOG_PREFIX: &str = "/d/";

/// What the stage can show besides a dialog.
#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Rules,
    Browsers,
}

impl Page {
    pub fn at(path: &str) -> Option<Self> {
        [Self::Rules, Self::Browsers].into_iter().find(|page| page.path() == path)
    }

    pub fn path(self) -> &'static str {
        match self {
            Self::Rules => "/rules",
            Self::Browsers => "/browsers",
        }
    }
}

pub fn of_dialog(id: &DialogId) -> String {
    format!("{DIALOG_PREFIX}{id}")
}

pub fn current() -> String {
    location().pathname().unwrap_or_default()
}

pub fn dialog_in(path: &str) -> Option<DialogId> {
    DialogId::parse(path.strip_prefix(DIALOG_PREFIX)?)
}

/// A window keeps its address, which holds its secret.
fn history() -> Option<History> {
    window().history().ok().filter(|_| !native_window::is_present())
}

pub fn push(path: &str) {
    if let Some(history) = history() {
        let _ = history.push_state_with_url(&JsValue::NULL, "", Some(path));
    }
}

/// Back does not return to the address that this replaces.
pub fn replace(path: &str) {
    if let Some(history) = history() {
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(path));
    }
}
