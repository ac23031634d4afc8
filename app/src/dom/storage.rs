//! The browser's local storage. A window's would go with it, and takes long to open, so a window has none.

use leptos::prelude::*;
use web_sys::Storage;

use super::native_window;

fn storage() -> Option<Storage> {
    if native_window::is_present() { None } else { window().local_storage().ok()? }
}

pub fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

pub fn keys() -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
}

pub fn remove(key: &str) {
    if let Some(storage) = storage() {
        let _ = storage.remove_item(key);
    }
}

/// With storage off this does nothing, and a pairing lasts only as long as the tab.
pub fn set(key: &str, value: &str) {
    if let Some(storage) = storage() {
        let _ = storage.set_item(key, value);
    }
}
