//! What belongs to no one element: the clock, the selection, the input method.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Event, KeyboardEvent, MouseEvent, Selection, WheelEvent};

/// The key code of a key that an input method has taken.
const COMPOSITION_KEY: u32 = 229;

/// Milliseconds on a steady clock.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

/// A property that not every browser has, such as the window's `ipc`.
pub fn property(of: &JsValue, name: &str) -> Option<JsValue> {
    js_sys::Reflect::get(of, &name.into()).ok().filter(|value| !value.is_undefined() && !value.is_null())
}

/// None if no text is selected.
pub fn text_selection() -> Option<Selection> {
    window().get_selection().ok()?.filter(|selection| !selection.is_collapsed())
}

/// Whether it is the second half of a double click, which was aimed at whatever the first one hit.
pub fn is_repeat(click: &MouseEvent) -> bool {
    click.detail() > 1
}

/// With the fractions of a pixel that a pointer event has on a sharp screen.
pub fn point_of(event: &MouseEvent) -> [f64; 2] {
    ["clientX", "clientY"].map(|name| property(event, name).and_then(|value| value.as_f64()).unwrap_or_default())
}

/// Some engines count in lines.
pub fn wheel_pixels(wheel: &WheelEvent) -> [f64; 2] {
    let unit = if wheel.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 32.0 };
    [wheel.delta_x() * unit, wheel.delta_y() * unit]
}

/// Sends the page an event of our own.
pub fn dispatch(name: &str) {
    let _ = Event::new(name).and_then(|event| window().dispatch_event(&event));
}

/// WebKit ends a composition before its Enter arrives, and marks that key only by its code.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == COMPOSITION_KEY
}
