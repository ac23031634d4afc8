//! The browser's own notifications, for a tab that is not being looked at.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::reveal::one_line;
use shared::words::Words;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationOptions, NotificationPermission};

use crate::dom::icon::{self, icon};
use crate::dom::{self, native_window};

const TITLE_CHARACTERS: usize = 120;
const BODY_CHARACTERS: usize = 200;

/// None where the browser has no notifications, as on some phones, and in a window, which is its own alert.
fn permission() -> Option<NotificationPermission> {
    dom::property(&window(), "Notification")
        .filter(|_| !native_window::is_present())
        .map(|_| Notification::permission())
}

fn is_undecided() -> bool {
    permission() == Some(NotificationPermission::Default)
}

pub fn raise(tag: &str, title: &str, body: &str, on_click: impl FnOnce() + 'static) {
    if permission() != Some(NotificationPermission::Granted) || document().has_focus().unwrap_or(false) {
        return;
    }
    let options = NotificationOptions::new();
    options.set_body(&one_line(body, BODY_CHARACTERS));
    // With several tabs open, the tag makes them one notification.
    options.set_tag(tag);
    if let Ok(notification) = Notification::new_with_options(&one_line(title, TITLE_CHARACTERS), &options) {
        let clicked = Closure::once_into_js(move || {
            let _ = window().focus();
            on_click();
        });
        notification.set_onclick(Some(clicked.unchecked_ref()));
    }
}

/// Browsers let a page ask for the permission only on a click.
pub fn permission_button(words: &'static Words) -> AnyView {
    let shows = RwSignal::new(is_undecided());
    let ask = move |_| {
        let Ok(decision) = Notification::request_permission() else { return };
        spawn_local(async move {
            let _ = JsFuture::from(decision).await;
            shows.try_set(is_undecided());
        });
    };
    dom::live(move || {
        shows.get().then(|| view! { <button class="quiet" on:click=ask>{icon(icon::BELL)}{words.notify_me}</button> })
    })
}
