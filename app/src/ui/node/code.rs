//! Coloured code, with a button that copies it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::node::Code;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Clipboard, HtmlDocument, HtmlTextAreaElement};

use super::{colouring, words};
use crate::ui::dom;
use crate::ui::icon::{self, icon};

pub fn code(code: Memo<Code>) -> AnyView {
    let (words, copied) = (words(), RwSignal::new(None));
    dom::effect(move || copied.get().map(|_| dom::after(1500.0, move || copied.set(None))));
    let copy = move |_| {
        let text = code.get_untracked().value;
        spawn_local(async move {
            copied.try_set(Some(copy(&text).await));
        });
    };
    let label = move || match copied.get() {
        None => (icon(icon::COPY), words.copy),
        Some(true) => (icon(icon::CHECK), words.copied),
        Some(false) => (icon(icon::CROSS), words.copy_failed),
    };
    let coloured = colouring();
    let pieces = move || code.with(|code| coloured(&code.value, &code.spans));
    view! {
        <figure class="code">
            <figcaption>
                <span>{dom::live(move || code.read().language.clone())}</span>
                <button class="quiet" aria-live="polite" on:click=copy>{label}</button>
            </figcaption>
            <pre tabindex="0"><code>{pieces}</code></pre>
        </figure>
    }
    .into_any()
}

pub async fn copy(text: &str) -> bool {
    let clipboard = dom::property(&window().navigator(), "clipboard").map(JsCast::unchecked_into::<Clipboard>);
    match clipboard {
        Some(clipboard) if JsFuture::from(clipboard.write_text(text)).await.is_ok() => true,
        _ => copy_by_selection(text).unwrap_or(false),
    }
}

/// For an engine that has no asynchronous clipboard, or denies it.
fn copy_by_selection(text: &str) -> Option<bool> {
    let holder: HtmlTextAreaElement = document().create_element("textarea").ok()?.unchecked_into();
    holder.set_class_name("for-readers");
    holder.set_value(text);
    document().body()?.append_child(&holder).ok()?;
    holder.select();
    let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    holder.remove();
    copied.ok()
}
