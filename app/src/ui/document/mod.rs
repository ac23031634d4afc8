//! HTML that the host has rendered: Markdown and diffs. A long diff is drawn as it comes near the screen.

mod review;

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use shared::node::Rendered;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

use super::{dom, node};

/// Lines that are drawn straight away, since a window that is still hidden observes nothing.
const FIRST_LINES: usize = 70;
/// Within so many pixels of the screen, things are drawn.
const NEAR: u32 = 900;
/// What keeps the room of lines, files or hunks until they are drawn.
const UNDRAWN: &str = "[data-block]:empty, [data-part]";

#[derive(Clone, Copy)]
struct Document {
    rendered: Memo<Arc<Rendered>>,
    root: NodeRef<Div>,
    split: RwSignal<bool>,
    /// Fires when lines have been drawn.
    drawn: Trigger,
    /// Fires when files or hunks have come.
    grown: Trigger,
    observer: StoredValue<Option<IntersectionObserver>, LocalStorage>,
}

fn number(element: &Element, attribute: &str) -> Option<usize> {
    element.get_attribute(attribute)?.parse().ok()
}

impl Document {
    fn draw(self, block: &Element) -> Option<()> {
        let rendered = self.rendered.try_get_untracked()?;
        block.set_inner_html(rendered.blocks.get(number(block, "data-block")?)?);
        // Side by side, an unchanged line stands in both columns.
        for line in dom::all(block, "[data-kind=same]").iter().filter(|_| self.split.get_untracked()) {
            let twin: Element = line.clone_node_with_deep(true).ok()?.unchecked_into();
            twin.set_class_name("line twin");
            line.before_with_node_1(&twin).ok()?;
        }
        Some(())
    }

    /// Draws a block or a part. Gives nothing for any other element, or if it has been drawn.
    fn reveal(self, room: &Element) -> Option<()> {
        if dom::is(room, "[data-block]:empty") {
            return self.draw(room).inspect(|()| self.drawn.notify());
        }
        let (part, parent) = (number(room, "data-part")?, room.parent_element()?);
        room.set_outer_html(self.rendered.try_get_untracked()?.blocks.get(part)?);
        self.watch(&parent);
        Some(())
    }

    fn watch(self, within: &Element) {
        let observer = self.observer.get_value();
        dom::all(within, UNDRAWN).iter().for_each(|room| observer.iter().for_each(|observer| observer.observe(room)));
        self.grown.notify();
        self.drawn.notify();
    }

    fn lay_out(self) -> Option<()> {
        let root = self.root.get_untracked()?;
        root.set_inner_html(&self.rendered.read_untracked().html);
        let near =
            Closure::<dyn Fn(Vec<IntersectionObserverEntry>)>::new(move |entries: Vec<IntersectionObserverEntry>| {
                for entry in entries.iter().filter(|entry| entry.is_intersecting()) {
                    self.reveal(&entry.target());
                }
            });
        let options = IntersectionObserverInit::new();
        options.set_root(dom::closest(&root, ".body").as_ref());
        options.set_root_margin(&format!("{NEAR}px 0px"));
        let observer = IntersectionObserver::new_with_options(near.into_js_value().unchecked_ref(), &options).ok()?;
        self.observer.set_value(Some(observer.clone()));
        let mut lines = 0;
        for block in dom::all(&root, "[data-block]:not(details *)") {
            if lines < FIRST_LINES {
                self.draw(&block);
                lines += number(&block, "data-lines")?;
            }
        }
        self.watch(&root);
        let observer = SendWrapper::new(observer);
        on_cleanup(move || observer.disconnect());
        Some(())
    }

    /// For new colours, or the other layout. A block where the person is writing or selecting is left alone.
    fn redraw(self, spare: bool) -> Option<()> {
        let selection = window().get_selection().ok()??;
        let is_in_use = |block: &Element| {
            dom::is(block, ":focus-within")
                || !selection.is_collapsed()
                    && selection.contains_node_with_allow_partial_containment(block, true) == Ok(true)
        };
        for block in dom::all(&*self.root.get_untracked()?, "[data-block]:not(:empty)") {
            if !(spare && is_in_use(&block)) {
                self.draw(&block);
            }
        }
        self.drawn.notify();
        Some(())
    }
}

/// A remote picture would tell its server that the text is being read, so it loads only on a click.
fn load_picture(event: web_sys::MouseEvent) -> Option<()> {
    let button = dom::closest(&event_target(&event), "button[data-src]")?;
    let picture = leptos::prelude::document().create_element("img").ok()?;
    picture.set_attribute("alt", &button.last_element_child()?.text_content()?).ok()?;
    picture.set_attribute("src", &button.get_attribute("data-src")?).ok()?;
    event.prevent_default();
    button.replace_with_with_node_1(&picture).ok()
}

pub fn document(rendered: Memo<Arc<Rendered>>) -> AnyView {
    let (words, first) = (node::words(), rendered.get_untracked());
    let own = Document {
        rendered,
        root: NodeRef::new(),
        split: RwSignal::new(first.split == Some(true)),
        drawn: Trigger::new(),
        grown: Trigger::new(),
        observer: StoredValue::new_local(None),
    };
    let outline = Memo::new(move |_| Some(rendered.read().html.clone()));
    // Before the frame's own effects, which measure it.
    StoredValue::new_local(RenderEffect::new(move |_| {
        own.root.track();
        outline.with(|_| ());
        own.lay_out()
    }));
    Effect::watch(move || rendered.track(), move |(), _, _| own.redraw(true), false);
    let toggle = move |_| {
        own.split.update(|split| *split = !*split);
        own.redraw(false);
    };
    let switch = move || {
        rendered.read().split.map(|_| view! {
            <button class="quiet layout" aria-pressed=move || own.split.get().to_string() on:click=toggle>{words.side_by_side}</button>
        })
    };
    view! {
        <div class="document" data-split=own.split data-reviewed=first.reviewed>
            {switch}
            <div class="sheets" node_ref=own.root on:click=|event| _ = load_picture(event)></div>
            {first.reviewed.then(|| review::review(own))}
        </div>
    }
    .into_any()
}
