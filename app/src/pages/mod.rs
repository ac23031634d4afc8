//! Starts the page that the address names.

#[cfg(feature = "gallery")]
mod gallery;

use leptos::prelude::*;

use crate::dom::crash;
use crate::dom::look::Look;
use crate::inbox;

pub fn start() {
    std::panic::set_hook(Box::new(|panic| crash::report(&panic.to_string())));
    let path = location().pathname().unwrap_or_default();
    mount_to_body(move || {
        Look::provide();
        match path.as_str() {
            "/window" => inbox::window::page(),
            #[cfg(feature = "gallery")]
            "/" => gallery::page(),
            _ => inbox::page(),
        }
    });
}
