//! The views, and all that touches the browser.

mod chart;
mod data;
mod document;
mod dom;
mod frame;
#[cfg(feature = "gallery")]
mod gallery;
mod icon;
mod inbox;
mod link;
mod look;
mod node;
mod sheet;
mod store;
mod window;

use leptos::prelude::*;
use shared::protocol::window::Wish;

pub fn start() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
    let path = location().pathname().unwrap_or_default();
    mount_to_body(move || {
        look::provide();
        match path.as_str() {
            "/window" => window::page(),
            #[cfg(feature = "gallery")]
            "/" => gallery::page(),
            _ => inbox::page(),
        }
    });
}

/// A page that has panicked can do nothing more. Its window is opened again; a browser is told to reload.
fn fail(cause: &str) {
    web_sys::console::error_1(&cause.into());
    window::wish(&Wish::Crashed(format!("its page failed: {cause}")));
    if let Some(body) = document().body() {
        body.set_class_name("fatal");
        body.set_text_content(Some(look::browser_language().words().crashed));
    }
}
