//! The note and the attachments that may go with any answer, and the pasting and dropping of files.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::protocol::window::DROPPED_EVENT;
use shared::reply::{self, ATTACHMENTS, NOTE};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Clipboard, ClipboardItem, Element, Event, File};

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

/// WebKitGTK tells a paste of no picture, but lets the clipboard be read.
async fn clipboard_picture() -> Option<File> {
    let clipboard: Clipboard = dom::property(&window().navigator(), "clipboard")?.unchecked_into();
    let item: ClipboardItem = Array::from(&JsFuture::from(clipboard.read()).await.ok()?).get(0).dyn_into().ok()?;
    let picture = JsFuture::from(item.get_type("image/png")).await.ok()?;
    File::new_with_blob_sequence(&Array::of1(&picture), "image.png").ok()
}

pub fn take_files(controls: Controls, alone: bool) {
    let ours = move |event: &Event| {
        let target = event.target()?.dyn_into::<Element>().ok()?;
        (alone || controls.root.get_untracked()?.contains(Some(&target))).then_some(target)
    };
    let take = move |event: &Event, found: Vec<File>| {
        if let Some(target) = ours(event).filter(|_| !found.is_empty()) {
            event.prevent_default();
            files::receive(controls.sheet, &target, found);
        }
    };
    dom::on_window(ev::paste, move |event| {
        let Some(data) = event.clipboard_data() else { return };
        let has = |format: &str| data.get_data(format).is_ok_and(|text| !text.is_empty());
        // A spreadsheet copies a picture of its cells along with them, and there the text is what is meant.
        if !(has("text/plain") && has("text/html")) {
            take(&event, files::listed(data.files()));
        }
        if let Some(target) = ours(&event).filter(|_| !event.default_prevented() && !has("text/plain")) {
            spawn_local(async move {
                clipboard_picture()
                    .await
                    .into_iter()
                    .for_each(|picture| files::receive(controls.sheet, &target, vec![picture]));
            });
        }
    });
    dom::on_window(ev::dragover, |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    dom::on_window(ev::drop, move |event| {
        take(&event, files::listed(event.data_transfer().and_then(|data| data.files())))
    });
    dom::on_window(ev::Custom::<Event>::new(DROPPED_EVENT), move |event| {
        take(&event, dom::property(&event, "files").iter().flat_map(Array::from).map(JsCast::unchecked_into).collect());
    });
}
