//! A click on any picture in a dialog opens it large. Meanwhile the dialog is out of view, and takes no answer.

use leptos::html::Dialog;
use leptos::prelude::*;
use shared::answering::Event;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlImageElement, KeyboardEvent, MouseEvent};

use crate::dom;
use crate::dom::icon;
use crate::parts::{Zoom, tool};
use crate::state::Controls;

/// A picture in a link, an option or a review's own viewer has another use for a click.
const PICTURES: &str = "img:not(:is(a, button, label, .choice, .sheet) *)";

#[derive(Clone, Copy)]
pub struct Enlarged {
    controls: Controls,
    element: NodeRef<Dialog>,
    /// The picture's address and its description.
    shown: RwSignal<Option<(String, String)>>,
    on_change: Option<Callback<Option<(u32, u32)>>>,
}

impl Enlarged {
    /// `on_change` gets the size of the picture that opens.
    pub fn new(controls: Controls, on_change: Option<Callback<Option<(u32, u32)>>>) -> Self {
        let enlarged = Self { controls, element: NodeRef::new(), shown: RwSignal::new(None), on_change };
        on_cleanup(move || _ = on_change.map(|on_change| on_change.try_run(None)));
        // Its notice must be seen.
        dom::effect(move || _ = controls.dialog.ending.get().map(|_| enlarged.close()));
        enlarged
    }

    pub fn on_click(self, click: MouseEvent) {
        let target: Element = event_target(&click);
        let Some(picture) = target.dyn_ref::<HtmlImageElement>().filter(|picture| dom::is(picture, PICTURES)) else {
            return;
        };
        if !dom::is_repeat(&click) && self.element.get_untracked().is_some_and(|element| element.show_modal().is_ok()) {
            self.shown.set(Some((picture.src(), picture.alt())));
            self.tell(Some((picture.natural_width(), picture.natural_height())));
        }
    }

    fn close(self) {
        if self.shown.read_untracked().is_some() {
            self.shown.set(None);
            self.element.get_untracked().inspect(|element| element.close());
            self.tell(None);
        }
    }

    fn tell(self, size: Option<(u32, u32)>) {
        self.controls.send(Event::Hidden(size.is_some()));
        self.on_change.inspect(|on_change| on_change.run(size));
    }

    /// Whoever starts to write is writing a note, so that key goes on to the dialog.
    fn on_key(self, key: &KeyboardEvent, zoom: Zoom) {
        match key.key().as_str() {
            "+" | "=" => zoom.step(1),
            "-" => zoom.step(-1),
            "0" => zoom.step(0),
            "Escape" => {
                key.prevent_default();
                self.close();
            }
            name if name.chars().count() == 1 && name != " " && !key.ctrl_key() && !key.meta_key() => {
                return self.close();
            }
            _ => {}
        }
        key.stop_propagation();
    }

    pub fn view(self) -> AnyView {
        let content = move || self.shown.get().map(|(address, description)| self.content(address, description));
        view! { <dialog class="enlarged" node_ref=self.element on:cancel=move |_: web_sys::Event| self.close()>{dom::live(content)}</dialog> }
            .into_any()
    }

    fn content(self, address: String, description: String) -> AnyView {
        let (zoom, words) = (Zoom::new(), self.controls.dialog.words());
        dom::effect(move || _ = zoom.viewport.get().map(|viewport| viewport.focus()));
        let on_click = move |click: MouseEvent| {
            if !dom::is_repeat(&click) {
                self.close();
            }
        };
        view! {
            <div on:keydown=move |key| self.on_key(&key, zoom)>
                <div class="stage-tools">{zoom.buttons(words)} {tool(Some(icon::CROSS), words.close, None, Box::new(move || self.close()))}</div>
                <div class="viewport" tabindex="0" node_ref=zoom.viewport on:wheel=move |wheel| zoom.on_wheel(&wheel) on:click=on_click>
                    <div class="sheet"><img src=address alt=description on:load=move |load| zoom.on_load(&event_target(&load)) /></div>
                </div>
            </div>
        }
        .into_any()
    }
}
