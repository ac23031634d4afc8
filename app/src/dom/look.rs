//! The theme, and the pixel ratio: what a drawing depends on besides its data.

use leptos::prelude::*;
use shared::protocol::Theme;
use shared::words::Language;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;

use super::element::set_on_root;
use super::reactive::on_window;

#[derive(Clone, Copy)]
pub struct Look {
    pub theme: RwSignal<Theme>,
    /// Fires once a change is in the document, so that computed styles are new.
    pub changed: Trigger,
}

impl Look {
    pub fn provide() {
        let look = Self { theme: RwSignal::new(Theme::Auto), changed: Trigger::new() };
        let system_is_dark = follow_system_theme();
        // At once, so that whatever is drawn next already finds the right colours.
        StoredValue::new(ImmediateEffect::new(move || {
            let is_dark = match look.theme.get() {
                Theme::Auto => system_is_dark.get(),
                Theme::Light => false,
                Theme::Dark => true,
            };
            set_on_root("data-theme", if is_dark { "dark" } else { "light" });
            look.changed.notify();
        }));
        // Zooming, or moving to another screen, changes the pixel ratio.
        on_window(leptos::ev::resize, move |_| look.changed.notify());
        provide_context(look);
    }

    pub fn current() -> Self {
        expect_context()
    }
}

/// Whether the system's theme is dark, as it changes.
fn follow_system_theme() -> RwSignal<bool> {
    let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") else { return RwSignal::new(false) };
    let is_dark = RwSignal::new(query.matches());
    let changed_query = query.clone();
    let listener = Closure::<dyn Fn()>::new(move || is_dark.set(changed_query.matches())).into_js_value();
    query.set_onchange(Some(listener.unchecked_ref()));
    is_dark
}

pub fn browser_language() -> Language {
    Language::of_locale(&window().navigator().language().unwrap_or_default())
}
