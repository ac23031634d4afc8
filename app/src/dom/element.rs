//! Finds, reads and changes elements.

use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::global::property;

pub fn find(within: &Element, selector: &str) -> Option<HtmlElement> {
    within.query_selector(selector).ok()??.dyn_into().ok()
}

pub fn all(within: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = within.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect()
}

pub fn closest(from: &Element, selector: &str) -> Option<Element> {
    from.closest(selector).ok()?
}

pub fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

/// Returns whether there was an element to focus.
pub fn focus(within: &Element, selector: &str) -> bool {
    find(within, selector).is_some_and(|element| element.focus().is_ok())
}

pub fn number_attribute(element: &Element, name: &str) -> Option<usize> {
    element.get_attribute(name)?.parse().ok()
}

/// Sets a text control's value. It writes only what differs, which spares the caret and a composition.
pub fn set_value(control: &HtmlElement, text: &str) {
    let current = property(control, "value").and_then(|value| value.as_string());
    if current.as_deref() != Some(text) {
        let _ = js_sys::Reflect::set(control, &"value".into(), &text.into());
    }
}

pub fn set_on_root(attribute: &str, value: &str) {
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute(attribute, value);
    }
}

/// An id that no other element has, for linking a label or a message to its control.
pub fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("e{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// The value of a CSS property or variable, as it applies to `element`.
pub fn style(element: &Element, property: &str) -> String {
    let Ok(Some(computed)) = window().get_computed_style(element) else { return String::new() };
    computed.get_property_value(property).unwrap_or_default().trim().to_owned()
}

/// Reads `#rrggbb` or `rgb(…)`, which is how a browser writes any plain colour back.
pub fn rgb(colour: &str) -> Option<[u8; 3]> {
    if let Some(hex) = colour.strip_prefix('#').filter(|hex| hex.len() == 6) {
        let [_, red, green, blue] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
        return Some([red, green, blue]);
    }
    let mut channels = colour.strip_prefix("rgb")?.split(['(', ',', ')']).skip(1);
    let mut next = || channels.next()?.trim().parse::<u8>().ok();
    Some([next()?, next()?, next()?])
}

pub fn has_focus(element: &Element) -> bool {
    document().active_element().as_ref() == Some(element)
}

/// Its left, top, width and height on the screen.
pub fn rectangle(element: &Element) -> [f64; 4] {
    let its = element.get_bounding_client_rect();
    [its.left(), its.top(), its.width(), its.height()]
}

/// No further than it takes.
pub fn scroll_into_view(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
