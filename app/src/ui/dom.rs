//! Small, typed steps into the DOM. What is started here stops when its view goes.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, ResizeObserver};

/// Milliseconds on a steady clock.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub fn find(within: &Element, selector: &str) -> Option<HtmlElement> {
    within.query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(within: &Element, selector: &str) -> bool {
    find(within, selector).is_some_and(|element| element.focus().is_ok())
}

pub fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

/// WebKit ends a composition before its Enter arrives, and marks that key only by its code.
pub fn is_composing(event: &web_sys::KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

pub fn all(within: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(found) = within.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect()
}

pub fn closest(from: &Element, selector: &str) -> Option<Element> {
    from.closest(selector).ok()?
}

/// Keeps a text control's value in step. It writes only what differs, which spares the caret and a composition.
pub fn keep_value(text: impl Fn() -> String + 'static, control: impl Fn() -> Option<HtmlElement> + 'static) {
    StoredValue::new_local(RenderEffect::new(move |_| control().map(|control| set_value(&control, &text()))));
}

pub fn set_value(control: &HtmlElement, text: &str) {
    if property(control, "value").and_then(|value| value.as_string()).as_deref() != Some(text) {
        let _ = js_sys::Reflect::set(control, &"value".into(), &text.into());
    }
}

/// An id that no other element has, for linking a label or a message to its control.
pub fn unique_id() -> String {
    use std::sync::atomic::{AtomicU32, Ordering};
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("e{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

pub fn on_window<E: leptos::ev::EventDescriptor + 'static>(event: E, handler: impl Fn(E::EventType) + 'static)
where
    E::EventType: JsCast,
{
    let listener = window_event_listener(event, handler);
    on_cleanup(move || listener.remove());
}

/// An effect that may give up early, with `?`.
pub fn effect<T>(run: impl Fn() -> Option<T> + 'static) {
    let run: Box<dyn Fn()> = Box::new(move || drop(run()));
    Effect::new(run);
}

/// A part of a view that is made again whenever what it reads has changed. All such parts share one type, and so one
/// copy of the code that keeps them up, which is over 2 kB.
pub fn live<V: IntoView + 'static>(part: impl Fn() -> V + Send + 'static) -> AnyView {
    let part: Box<dyn Fn() -> AnyView + Send> = Box::new(move || part().into_any());
    part.into_any()
}

pub fn every(period: Duration, action: impl Fn() + 'static) {
    if let Ok(interval) = set_interval_with_handle(action, period) {
        on_cleanup(move || interval.clear());
    }
}

pub fn after(milliseconds: f64, action: impl FnOnce() + 'static) {
    if let Ok(timeout) = set_timeout_with_handle(action, Duration::from_millis(milliseconds.max(0.0).ceil() as u64)) {
        on_cleanup(move || timeout.clear());
    }
}

/// Runs `action` whenever one of `elements` changes size. A hidden page is told of nothing.
pub fn on_resize(elements: &[&Element], action: impl Fn() + 'static) {
    let callback = Closure::<dyn Fn()>::new(action).into_js_value();
    let Ok(observer) = ResizeObserver::new(callback.unchecked_ref()) else { return };
    elements.iter().for_each(|element| observer.observe(element));
    let observer = send_wrapper::SendWrapper::new(observer);
    on_cleanup(move || observer.disconnect());
}

/// The value of a CSS property or variable, as it applies to `element`.
pub fn style(element: &Element, property: &str) -> String {
    let computed = window().get_computed_style(element).ok().flatten();
    computed.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default().trim().to_owned()
}

/// Reads `#rrggbb` or `rgb(…)`, which is how a browser writes any plain colour back.
pub fn rgb(colour: &str) -> Option<[u8; 3]> {
    if let Some(hex) = colour.strip_prefix('#').filter(|hex| hex.len() == 6) {
        let [_, red, green, blue] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
        return Some([red, green, blue]);
    }
    let mut parts =
        colour.strip_prefix("rgb")?.split(['(', ',', ')']).skip(1).map(|part| part.trim().parse::<u8>().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

/// A global that not every page has, such as the window's `ipc`.
pub fn property(of: &JsValue, name: &str) -> Option<JsValue> {
    js_sys::Reflect::get(of, &name.into()).ok().filter(|value| !value.is_undefined() && !value.is_null())
}

pub fn stored(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

pub fn store(key: &str, value: &str) {
    // With storage off, a pairing lasts only as long as the tab.
    let _ = window().local_storage().map(|storage| storage.map(|storage| storage.set_item(key, value)));
}
