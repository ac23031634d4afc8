//! The note and the attachments that may go with any answer, and the pasting and dropping of files.

use leptos::ev;
use leptos::prelude::*;
use shared::reply::{self, ATTACHMENTS, NOTE};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, File};

use super::controls::Controls;
use crate::ui::dom;
use crate::ui::icon::{self, icon};
use crate::ui::node::files;

impl Controls {
    pub fn has_note(self) -> bool {
        let entries = self.sheet.entries.read();
        entries.contains_key(NOTE) || !reply::items(&entries, ATTACHMENTS).is_empty()
    }
}

/// It stands among the buttons until the note is open.
pub fn opener(controls: Controls) -> AnyView {
    let (sheet, words) = (controls.sheet, controls.sheet.words());
    let open = move |_| {
        sheet.enter(NOTE, "".into());
        // After the effects, which draw it.
        set_timeout(move || controls.focus(".note textarea"), std::time::Duration::ZERO);
    };
    view! {
        <button class="quiet add-note" title=words.add_note hidden=move || controls.has_note() on:click=open>{icon(icon::SPEECH)}{words.note}</button>
    }
    .into_any()
}

pub fn note(controls: Controls) -> AnyView {
    let (sheet, words) = (controls.sheet, controls.sheet.words());
    let text = move || sheet.entries.read().get(NOTE).and_then(|note| note.as_str()).unwrap_or_default().to_owned();
    let is_open = Memo::new(move |_| controls.has_note());
    let open = move || {
        let element = NodeRef::<leptos::html::Textarea>::new();
        dom::keep_value(text, move || element.get().map(Into::into));
        view! {
            <div class="note">
                <textarea class="control" name=NOTE node_ref=element rows="2" aria-label=words.note placeholder=words.note_hint
                    disabled=sheet.is_past() on:input=move |event| sheet.enter(NOTE, event_target_value(&event).into()) />
                {files::tray(sheet, ATTACHMENTS.to_owned(), dom::unique_id(), words.attach, None, true)}
            </div>
        }
    };
    (move || is_open.get().then(|| untrack(open))).into_any()
}

pub fn take_files(controls: Controls, alone: bool) {
    let take = move |event: &Event, found: Vec<File>| {
        let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return };
        let inside = controls.root.get_untracked().is_some_and(|root| root.contains(Some(&target)));
        if !found.is_empty() && (inside || alone) {
            event.prevent_default();
            files::receive(controls.sheet, &target, found);
        }
    };
    dom::on_window(ev::paste, move |event| {
        // Office programs copy a picture of the text along with it, and there the text is what is meant.
        let data =
            event.clipboard_data().filter(|data| !data.get_data("text/html").is_ok_and(|html| html.contains("office")));
        take(&event, files::listed(data.and_then(|data| data.files())));
    });
    dom::on_window(ev::dragover, |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    dom::on_window(ev::drop, move |event| {
        take(&event, files::listed(event.data_transfer().and_then(|data| data.files())))
    });
}
