//! HTML that the host has rendered. A long text is fetched part by part, as it comes near the screen.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use shared::protocol::page::PARTS_PATH;
use shared::widget::Rendered;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

use crate::dom::{self, http};
use crate::state::{DialogState, Notice};

/// What keeps the room of a part until it is drawn.
pub const UNDRAWN: &str = "[data-part]";
/// A part that is this near to the screen is fetched.
const DRAW_MARGIN: &str = "2000px 0px";

#[derive(Clone, Copy)]
pub struct LazyHtml {
    /// The element that is filled with the HTML.
    pub root: NodeRef<Div>,
    /// Whether a diff is side by side.
    pub split: RwSignal<bool>,
    /// Fires when more has been drawn.
    pub drawn: Trigger,
    pub dialog: DialogState,
    observer: StoredValue<Option<IntersectionObserver>, LocalStorage>,
    /// Parts are fetched one at a time, so that none is asked for that the person has scrolled past.
    is_fetching: StoredValue<bool>,
}

impl LazyHtml {
    pub fn new(rendered: Memo<Arc<Rendered>>) -> Self {
        let html = Self {
            root: NodeRef::new(),
            split: RwSignal::new(rendered.read_untracked().split == Some(true)),
            drawn: Trigger::new(),
            dialog: DialogState::current(),
            observer: StoredValue::new_local(None),
            is_fetching: StoredValue::new(false),
        };
        // Before the frame's own effects, which measure it.
        StoredValue::new_local(RenderEffect::new(move |_| {
            let rendered = rendered.get();
            if let Some(root) = html.root.get() {
                root.set_inner_html(&rendered.html);
                let _ = root.toggle_attribute_with_force("data-tall", rendered.is_tall);
                html.start_observer(&root);
                html.on_drawn(&root);
            }
        }));
        dom::effect(move || {
            if html.dialog.is_connected() {
                html.draw_nearest();
            }
        });
        html
    }

    pub fn element(self) -> Option<Element> {
        self.root.try_get_untracked().flatten().map(Into::into)
    }

    pub fn toggle_split(self) {
        let Some(root) = self.element() else { return };
        self.split.set(!self.split.get_untracked());
        for duplicate in dom::all(&root, ".duplicate") {
            duplicate.remove();
        }
        self.on_drawn(&root);
    }

    /// Fetches a placeholder's part. Returns whether that went well.
    pub async fn draw(self, placeholder: &Element) -> bool {
        let name = placeholder.get_attribute("data-part").unwrap_or_default();
        let Some(id) = self.dialog.id.try_get_value() else { return false };
        let html = match http::post(&format!("{PARTS_PATH}/{id}/{name}"), &JsValue::NULL).await {
            Ok(response) => http::text(&response).await,
            Err(_) => None,
        };
        if self.element().is_none() {
            return false;
        }
        // A patch may have put another text in its place meanwhile.
        let has_failed = html.is_none() && placeholder.is_connected();
        if has_failed && untrack(|| self.dialog.is_connected()) {
            self.dialog.notify(Notice::Failed(self.dialog.words().data_failed.to_owned()));
        }
        html.and_then(|html| self.replace(placeholder, &html));
        !has_failed
    }

    /// What is on screen stays where it is, a review's cursor above all, and so does a body that is scrolled to its end.
    pub fn replace(self, placeholder: &Element, html: &str) -> Option<()> {
        let (parent, body) = (placeholder.parent_element()?, dom::closest(placeholder, ".body")?);
        let (view, pixels_below) = (body.get_bounding_client_rect(), body.scroll_height() - body.scroll_top());
        let top_of = |element: &Element| element.get_bounding_client_rect().top();
        let cursor = dom::find(&body, "[data-cursor]").map(|cursor| (top_of(&cursor), cursor));
        let is_above = placeholder.get_bounding_client_rect().bottom() < view.top();
        let is_at_end = body.scroll_top() > 0 && pixels_below <= body.client_height() + 1;
        placeholder.set_outer_html(html);
        self.on_drawn(&parent);
        match cursor {
            Some((top, cursor)) if (view.top()..view.bottom()).contains(&top) => {
                body.set_scroll_top(body.scroll_top() + (top_of(&cursor) - top).round() as i32)
            }
            _ if is_above || is_at_end => body.set_scroll_top(body.scroll_height() - pixels_below),
            _ => {}
        }
        Some(())
    }

    fn draw_nearest(self) {
        let Some(root) = self.element().filter(|_| !self.is_fetching.get_value()) else { return };
        let near = dom::all(&root, "[data-near]");
        let in_view = near.iter().find(|part| part.get_bounding_client_rect().bottom() > 0.0);
        let Some(nearest) = in_view.or(near.last()).cloned() else { return };
        self.is_fetching.set_value(true);
        spawn_local(async move {
            let is_drawn = self.draw(&nearest).await;
            self.is_fetching.try_set_value(false);
            if is_drawn {
                self.draw_nearest();
            }
        });
    }

    fn on_drawn(self, within: &Element) {
        if self.split.get_untracked() {
            for line in dom::all(within, "[data-kind=same]:not(.duplicate, .duplicate + *)") {
                let _ = repeat_in_old_column(&line);
            }
        }
        if let Some(observer) = self.observer.get_value() {
            for placeholder in dom::all(within, UNDRAWN) {
                observer.observe(&placeholder);
            }
        }
        self.drawn.notify();
    }

    fn start_observer(self, root: &Element) {
        if dom::find(root, UNDRAWN).is_none() {
            return;
        }
        let mark_near = Closure::<dyn Fn(_)>::new(move |entries: Vec<IntersectionObserverEntry>| {
            for entry in entries {
                let _ = entry.target().toggle_attribute_with_force("data-near", entry.is_intersecting());
            }
            self.draw_nearest();
        });
        let options = IntersectionObserverInit::new();
        options.set_root(dom::closest(root, ".body").as_ref());
        options.set_root_margin(DRAW_MARGIN);
        let callback = mark_near.into_js_value();
        if let Ok(observer) = IntersectionObserver::new_with_options(callback.unchecked_ref(), &options) {
            self.observer.set_value(Some(observer.clone()));
            let observer = SendWrapper::new(observer);
            on_cleanup(move || observer.disconnect());
        }
    }
}

/// Side by side, an unchanged line stands in both columns.
fn repeat_in_old_column(line: &Element) -> Result<(), JsValue> {
    let duplicate: Element = line.clone_node_with_deep(true)?.unchecked_into();
    duplicate.set_class_name("line duplicate");
    line.before_with_node_1(&duplicate)
}
