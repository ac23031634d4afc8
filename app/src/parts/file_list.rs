//! The files of a `file` field or of the answer's attachments, and a button that chooses more.

use leptos::prelude::*;
use shared::draft::UploadedFile;
use shared::protocol::page::BLOBS_PATH;
use web_sys::HtmlInputElement;

use crate::dom;
use crate::dom::icon::{self, icon};
use crate::state::DialogState;
use crate::state::files::{self, Destination};

/// The button that opens the system's file chooser.
pub struct Chooser {
    pub element_id: String,
    pub label: &'static str,
    pub accept: Option<String>,
    pub multiple: bool,
}

pub fn file_list(dialog: DialogState, destination: Destination, chooser: Chooser) -> AnyView {
    let name = destination.name().to_owned();
    let destination = StoredValue::new(destination);
    let files = Memo::new(move |_| destination.read_value().files(dialog));
    let chips = move || files.get().into_iter().map(|file| chip(dialog, destination, file)).collect_view();
    view! {
        <ul class="files" data-files=name.clone()>
            {dom::live(chips)}
            {choose_button(dialog, name.clone(), chooser)}
        </ul>
    }
    .into_any()
}

fn chip(dialog: DialogState, destination: StoredValue<Destination>, uploaded: UploadedFile) -> impl IntoView {
    let name = uploaded.file.name.clone();
    let remove_label = format!("{} {name}", dialog.words().remove);
    let address = format!("{BLOBS_PATH}/{}", uploaded.blob);
    let picture = uploaded.file.media_type.starts_with("image/").then(|| view! { <img src=address alt="" /> });
    let remove = move |click| {
        if !dom::is_repeat(&click) {
            destination.read_value().remove(dialog, &uploaded);
        }
    };
    view! {
        <li>
            {picture}
            <span>{name}</span>
            <button class="quiet" aria-label=remove_label hidden=dialog.is_past() on:click=remove>
                {icon(icon::CROSS)}
            </button>
        </li>
    }
}

fn choose_button(dialog: DialogState, name: String, chooser: Chooser) -> impl IntoView {
    let on_change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        files::receive(dialog, &input, files::listed(input.files()));
        input.set_value("");
    };
    view! {
        <li class="chooser" hidden=dialog.is_past()>
            <label>
                {icon(icon::CLIP)}
                {chooser.label}
                <input
                    class="for-readers"
                    type="file"
                    id=chooser.element_id
                    name=name
                    accept=chooser.accept
                    multiple=chooser.multiple
                    on:change=on_change
                />
            </label>
        </li>
    }
}
