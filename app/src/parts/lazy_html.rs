//! HTML that the host has rendered. A long diff is drawn piece by piece, as it comes near the screen.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use shared::widget::Rendered;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

use crate::dom;

/// Lines that are drawn straight away, since a window that is still hidden observes nothing.
const FIRST_LINES: usize = 70;
/// Within so many pixels of the screen, things are drawn.
pub const DRAW_DISTANCE: u32 = 900;
/// What keeps the room of lines, files or hunks until they are drawn.
pub const UNDRAWN: &str = "[data-block]:empty, [data-part]";

#[derive(Clone, Copy)]
pub struct LazyHtml {
    /// The element that is filled with the HTML.
    pub root: NodeRef<Div>,
    /// Whether a diff is side by side.
    pub split: RwSignal<bool>,
    /// Fires when lines have been drawn.
    pub lines_drawn: Trigger,
    /// Fires when files or hunks have been drawn.
    pub parts_drawn: Trigger,
    rendered: Memo<Arc<Rendered>>,
    observer: StoredValue<Option<IntersectionObserver>, LocalStorage>,
}

impl LazyHtml {
    pub fn new(rendered: Memo<Arc<Rendered>>) -> Self {
        let html = Self {
            root: NodeRef::new(),
            split: RwSignal::new(rendered.read_untracked().split == Some(true)),
            lines_drawn: Trigger::new(),
            parts_drawn: Trigger::new(),
            rendered,
            observer: StoredValue::new_local(None),
        };
        let outline = Memo::new(move |_| rendered.read().html.clone());
        // Before the frame's own effects, which measure it.
        StoredValue::new_local(RenderEffect::new(move |_| {
            let outline = outline.get();
            if let Some(root) = html.root.get() {
                html.lay_out(&root, &outline);
            }
        }));
        // New colours change only the blocks. One where the person is writing or selecting is left alone.
        Effect::watch(move || rendered.track(), move |(), _, _| html.redraw(|block| !is_in_use(block)), false);
        html
    }

    pub fn element(self) -> Option<Element> {
        self.root.try_get_untracked().flatten().map(Into::into)
    }

    pub fn toggle_split(self) {
        self.split.set(!self.split.get_untracked());
        self.redraw(|_| true);
    }

    /// Draws a block or a part. Returns false for any other element, or if it has been drawn.
    pub fn draw(self, placeholder: &Element) -> bool {
        if dom::is(placeholder, "[data-block]:empty") {
            let is_drawn = self.fill_block(placeholder);
            if is_drawn {
                self.lines_drawn.notify();
            }
            return is_drawn;
        }
        let Some(html) = self.html_named_by(placeholder, "data-part") else { return false };
        let Some(parent) = placeholder.parent_element() else { return false };
        placeholder.set_outer_html(&html);
        self.observe_undrawn(&parent);
        true
    }

    fn html_named_by(self, element: &Element, attribute: &str) -> Option<String> {
        let index = dom::number_attribute(element, attribute)?;
        self.rendered.try_get_untracked()?.blocks.get(index).cloned()
    }

    fn fill_block(self, block: &Element) -> bool {
        let Some(html) = self.html_named_by(block, "data-block") else { return false };
        block.set_inner_html(&html);
        if self.split.get_untracked() {
            for line in dom::all(block, "[data-kind=same]") {
                let _ = repeat_in_old_column(&line);
            }
        }
        true
    }

    fn observe_undrawn(self, within: &Element) {
        if let Some(observer) = self.observer.get_value() {
            for placeholder in dom::all(within, UNDRAWN) {
                observer.observe(&placeholder);
            }
        }
        self.parts_drawn.notify();
        self.lines_drawn.notify();
    }

    fn lay_out(self, root: &Element, outline: &str) {
        root.set_inner_html(outline);
        self.start_observer(root);
        let mut lines = 0;
        for block in dom::all(root, "[data-block]:not(details *)") {
            if lines >= FIRST_LINES {
                break;
            }
            self.fill_block(&block);
            lines += dom::number_attribute(&block, "data-lines").unwrap_or(0);
        }
        self.observe_undrawn(root);
    }

    fn start_observer(self, root: &Element) {
        let draw_near = Closure::<dyn Fn(_)>::new(move |entries: Vec<IntersectionObserverEntry>| {
            for entry in entries.iter().filter(|entry| entry.is_intersecting()) {
                self.draw(&entry.target());
            }
        });
        let options = IntersectionObserverInit::new();
        options.set_root(dom::closest(root, ".body").as_ref());
        options.set_root_margin(&format!("{DRAW_DISTANCE}px 0px"));
        let callback = draw_near.into_js_value();
        if let Ok(observer) = IntersectionObserver::new_with_options(callback.unchecked_ref(), &options) {
            self.observer.set_value(Some(observer.clone()));
            let observer = SendWrapper::new(observer);
            on_cleanup(move || observer.disconnect());
        }
    }

    fn redraw(self, may_change: fn(&Element) -> bool) {
        let Some(root) = self.element() else { return };
        for block in dom::all(&root, "[data-block]:not(:empty)") {
            if may_change(&block) {
                self.fill_block(&block);
            }
        }
        self.lines_drawn.notify();
    }
}

/// Side by side, an unchanged line stands in both columns.
fn repeat_in_old_column(line: &Element) -> Result<(), JsValue> {
    let duplicate: Element = line.clone_node_with_deep(true)?.unchecked_into();
    duplicate.set_class_name("line duplicate");
    line.before_with_node_1(&duplicate)
}

fn is_in_use(block: &Element) -> bool {
    let is_selected = dom::text_selection()
        .is_some_and(|selection| selection.contains_node_with_allow_partial_containment(block, true) == Ok(true));
    is_selected || dom::is(block, ":focus-within")
}
