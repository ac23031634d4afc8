//! The system's clipboard.

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Clipboard, ClipboardItem, File, HtmlDocument, HtmlTextAreaElement};

use super::global::property;

fn clipboard() -> Option<Clipboard> {
    property(&window().navigator(), "clipboard").map(JsCast::unchecked_into)
}

/// Returns whether the text was copied.
pub async fn copy(text: &str) -> bool {
    if let Some(clipboard) = clipboard()
        && JsFuture::from(clipboard.write_text(text)).await.is_ok()
    {
        return true;
    }
    copy_by_selection(text).unwrap_or(false)
}

/// For an engine that has no asynchronous clipboard, or denies it.
fn copy_by_selection(text: &str) -> Result<bool, JsValue> {
    let Some(body) = document().body() else { return Ok(false) };
    let holder: HtmlTextAreaElement = document().create_element("textarea")?.unchecked_into();
    holder.set_class_name("for-readers");
    holder.set_value(text);
    body.append_child(&holder)?;
    holder.select();
    let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    holder.remove();
    copied
}

pub async fn picture() -> Option<File> {
    let items = JsFuture::from(clipboard()?.read()).await.ok()?;
    let item: ClipboardItem = Array::from(&items).get(0).dyn_into().ok()?;
    let picture = JsFuture::from(item.get_type("image/png")).await.ok()?;
    File::new_with_blob_sequence(&Array::of1(&picture), "image.png").ok()
}
