//! Effects, timers and listeners. What is started here stops when its view goes.

use std::time::Duration;

use leptos::ev::EventDescriptor;
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlElement, ResizeObserver};

use super::element::set_value;

/// A part of a view that is made again whenever what it reads has changed. All such parts share one type, and so one
/// copy of the code that keeps them up, which is over 2 kB.
pub fn live<V: IntoView + 'static>(part: impl Fn() -> V + Send + 'static) -> AnyView {
    let part: Box<dyn Fn() -> AnyView + Send> = Box::new(move || part().into_any());
    part.into_any()
}

/// An `Effect`, boxed for the same reason as `live`.
pub fn effect(run: impl Fn() + 'static) {
    let run: Box<dyn Fn()> = Box::new(run);
    Effect::new(run);
}

/// Sets a signal without waking its readers for the value that it already has.
pub fn set_if_changed<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.try_with_untracked(|current| *current != value) == Some(true) {
        signal.set(value);
    }
}

/// Keeps a text control's value in step with `text`.
pub fn keep_value(text: impl Fn() -> String + 'static, control: impl Fn() -> Option<HtmlElement> + 'static) {
    let run: Box<dyn Fn(Option<()>)> = Box::new(move |_| {
        if let Some(control) = control() {
            set_value(&control, &text());
        }
    });
    StoredValue::new_local(RenderEffect::new(run));
}

pub fn on_window<E: EventDescriptor + 'static>(event: E, handler: impl Fn(E::EventType) + 'static)
where
    E::EventType: JsCast,
{
    let listener = window_event_listener(event, handler);
    on_cleanup(move || listener.remove());
}

pub fn every(period: Duration, action: impl Fn() + 'static) {
    if let Ok(interval) = set_interval_with_handle(action, period) {
        on_cleanup(move || interval.clear());
    }
}

pub fn after(milliseconds: f64, action: impl FnOnce() + 'static) {
    let delay = Duration::from_millis(milliseconds.max(0.0).ceil() as u64);
    if let Ok(timeout) = set_timeout_with_handle(action, delay) {
        on_cleanup(move || timeout.clear());
    }
}

/// Runs `action` whenever one of `elements` changes size. A hidden page is told of nothing.
pub fn on_resize(elements: &[Element], action: impl Fn() + 'static) {
    let callback = Closure::<dyn Fn()>::new(action).into_js_value();
    let Ok(observer) = ResizeObserver::new(callback.unchecked_ref()) else { return };
    for element in elements {
        observer.observe(element);
    }
    let observer = SendWrapper::new(observer);
    on_cleanup(move || observer.disconnect());
}

/// Keeps `size` the width and the height of an element, with its scroll bars.
pub fn follow_size(element: NodeRef<leptos::html::Div>, size: RwSignal<[f64; 2]>) {
    effect(move || {
        let Some(element) = element.get() else { return };
        let observed = [Element::from(element.clone())];
        let measure = move || set_if_changed(size, [element.offset_width(), element.offset_height()].map(f64::from));
        measure();
        on_resize(&observed, measure);
    });
}
