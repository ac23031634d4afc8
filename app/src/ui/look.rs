//! The theme, and the pixel ratio: what a drawing depends on besides its data.

use leptos::prelude::*;
use shared::protocol::Theme;
use shared::words::Language;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;

use super::dom;

#[derive(Clone, Copy)]
pub struct Look {
    pub theme: RwSignal<Theme>,
    /// Fires once a change is in the document, so that computed styles are new.
    pub changed: Trigger,
}

pub fn provide() {
    let look = Look { theme: RwSignal::new(Theme::Auto), changed: Trigger::new() };
    let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let system_is_dark = RwSignal::new(system.as_ref().is_some_and(web_sys::MediaQueryList::matches));
    if let Some(query) = system {
        let asked = query.clone();
        let listener = Closure::<dyn Fn()>::new(move || system_is_dark.set(asked.matches())).into_js_value();
        query.set_onchange(Some(listener.unchecked_ref()));
    }
    // At once, so that whatever is drawn next already finds the right colours.
    let effect = ImmediateEffect::new(move || {
        let dark = match look.theme.get() {
            Theme::Auto => system_is_dark.get(),
            chosen => chosen == Theme::Dark,
        };
        set_on_root("data-theme", if dark { "dark" } else { "light" });
        look.changed.notify();
    });
    StoredValue::new(effect);
    // Zooming, or moving to another screen, changes the pixel ratio.
    dom::on_window(leptos::ev::resize, move |_| look.changed.notify());
    provide_context(look);
}

pub fn set_on_root(attribute: &str, value: &str) {
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute(attribute, value);
    }
}

pub fn browser_language() -> Language {
    Language::of_locale(&window().navigator().language().unwrap_or_default())
}
