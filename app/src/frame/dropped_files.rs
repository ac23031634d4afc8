//! Files that are pasted or dropped into a dialog.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::protocol::window::DROPPED_EVENT;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, File};

use crate::dom::{self, clipboard};
use crate::state::{Controls, files};

#[derive(Clone, Copy)]
struct DropZone {
    controls: Controls,
    /// The dialog is the page's only one, so it also takes what lands beside it.
    alone: Signal<bool>,
}

pub fn listen(controls: Controls, alone: Signal<bool>) {
    let zone = DropZone { controls, alone };
    dom::on_window(ev::paste, move |event| zone.on_paste(&event));
    dom::on_window(ev::dragover, |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    dom::on_window(ev::drop, move |event| {
        zone.take(&event, files::listed(event.data_transfer().and_then(|data| data.files())));
    });
    dom::on_window(ev::Custom::<Event>::new(DROPPED_EVENT), move |event| {
        if let Some(dropped) = dom::property(&event, "files") {
            zone.take(&event, Array::from(&dropped).iter().map(JsCast::unchecked_into).collect());
        }
    });
}

impl DropZone {
    /// None if the event is for another dialog.
    fn target_of(self, event: &Event) -> Option<Element> {
        let target = event.target()?.dyn_into::<Element>().ok()?;
        (self.alone.get_untracked() || self.controls.root.get_untracked()?.contains(Some(&target))).then_some(target)
    }

    fn take(self, event: &Event, found: Vec<File>) {
        if let Some(target) = self.target_of(event)
            && !found.is_empty()
        {
            event.prevent_default();
            files::receive(self.controls.dialog, &target, found);
        }
    }

    fn on_paste(self, event: &ClipboardEvent) {
        let Some(data) = event.clipboard_data() else { return };
        let has = |format: &str| data.get_data(format).is_ok_and(|text| !text.is_empty());
        // A spreadsheet copies a picture of its cells along with them, and there the text is what is meant.
        if !(has("text/plain") && has("text/html")) {
            self.take(event, files::listed(data.files()));
        }
        // WebKitGTK's paste event has no picture, but it lets the clipboard be read.
        if !event.default_prevented()
            && !has("text/plain")
            && let Some(target) = self.target_of(event)
        {
            spawn_local(async move {
                if let Some(picture) = clipboard::picture().await {
                    files::receive(self.controls.dialog, &target, vec![picture]);
                }
            });
        }
    }
}
