//! Files from the person: chosen, pasted or dropped, into a `file` field or the answer's attachments.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;
use shared::field::Field;
use shared::limits;
use shared::node::Node;
use shared::protocol::page::{BLOBS_PATH, FILES_PATH};
use shared::reply::{self, ATTACHMENTS};
use shared::words::fill;
use web_sys::{Element, File, FileList, HtmlInputElement};

use super::input::Binding;
use crate::ui::dom;
use crate::ui::icon::{self, icon};
use crate::ui::link;
use crate::ui::sheet::{Remark, Sheet};

pub fn listed(list: Option<FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}

/// Uploads files into the field that `target` is in, or else into the attachments.
pub fn receive(sheet: Sheet, target: &Element, files: Vec<File>) {
    let own = target.closest("[data-files]").ok().flatten().and_then(|field| field.get_attribute("data-files"));
    let Some(key) = own.or_else(|| sheet.screen.read_untracked().takes_note.then(|| ATTACHMENTS.to_owned())) else {
        return;
    };
    let takes_one = sheet
        .screen
        .read_untracked()
        .fields()
        .iter()
        .any(|field| matches!(field, Field::File(input) if input.id == key && !input.multiple));
    let (words, held) = (sheet.words(), move |key: &str| reply::items(&sheet.entries.read_untracked(), key).to_vec());
    sheet.uploads.update(|count| *count += 1);
    spawn_local(async move {
        for file in files {
            let stored = if file.size() < 0.0 {
                Err(words.unreadable.to_owned())
            } else if file.size() > limits::ATTACHMENT_BYTES as f64 {
                Err(fill(words.too_large, limits::ATTACHMENT_BYTES >> 20))
            } else if held(&key).len() >= limits::ATTACHMENTS {
                Err(fill(words.too_many_files, limits::ATTACHMENTS))
            } else {
                let path = format!("{FILES_PATH}?name={}", String::from(js_sys::encode_uri_component(&file.name())));
                link::ask(&path, &file).await.map_err(|cause| cause.unwrap_or_else(|| words.unreadable.to_owned()))
            };
            // The dialog may have closed meanwhile.
            if sheet.entries.is_disposed() {
                return;
            }
            match stored {
                Ok(stored) => sheet.enter(
                    &key,
                    held(&key).into_iter().filter(|own| !takes_one && *own != stored).chain([stored.clone()]).collect(),
                ),
                Err(cause) => {
                    sheet.remark.set(Some(Remark::Failed(format!("{} {cause}", fill(words.not_attached, file.name())))))
                }
            }
        }
        sheet.uploads.update(|count| *count -= 1);
    });
}

/// The files under one key of the entries, and a button that chooses more.
pub fn tray(
    sheet: Sheet,
    key: String,
    id: String,
    label: &'static str,
    accept: Option<String>,
    multiple: bool,
) -> AnyView {
    let (words, key) = (sheet.words(), StoredValue::new(key));
    let files = Memo::new(move |_| Value::from(reply::items(&sheet.entries.read(), &key.read_value())));
    let chip = move |file: Value| {
        let text = |key: &str| file[key].as_str().unwrap_or_default().to_owned();
        let (name, source) = (text("name"), format!("{BLOBS_PATH}/{}", text("blob")));
        let picture = text("mediaType").starts_with("image/").then(|| view! { <img src=source alt="" /> });
        let remove = move |_| {
            let others =
                files.get_untracked().as_array().into_iter().flatten().filter(|own| **own != file).cloned().collect();
            sheet.enter(&key.read_value(), others);
        };
        view! {
            <li>{picture}<span>{name.clone()}</span>
                <button class="quiet" aria-label=format!("{} {name}", words.remove) hidden=sheet.is_past() on:click=remove>{icon(icon::CROSS)}</button>
            </li>
        }
    };
    let choose = move |event| {
        let input: HtmlInputElement = event_target(&event);
        receive(sheet, &input, listed(input.files()));
        input.set_value("");
    };
    view! {
        <ul class="files" data-files=key.get_value()>
            {dom::live(move || files.get().as_array().cloned().unwrap_or_default().into_iter().map(chip).collect_view())}
            <li class="chooser" hidden=sheet.is_past()>
                <label>{icon(icon::CLIP)}{label}<input class="for-readers" type="file" id=id name=key.get_value() accept=accept multiple=multiple on:change=choose /></label>
            </li>
        </ul>
    }
    .into_any()
}

pub fn field(node: Memo<Node>) -> AnyView {
    let Node::File(input) = node.get_untracked() else { return ().into_any() };
    let binding = Binding::new(node);
    binding.labelled(tray(
        binding.sheet,
        input.id,
        binding.element_id.get_value(),
        binding.sheet.words().choose_file,
        input.accept,
        input.multiple,
    ))
}
