//! Coloured code, with a button that copies it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::widget::ColouredCode;

use crate::dom::icon::{self, icon};
use crate::dom::{self, clipboard};
use crate::parts::LazyHtml;
use crate::state::DialogState;

/// How long the button says whether it has copied.
const RESULT_MILLISECONDS: f64 = 1500.0;

pub fn code(code: Memo<ColouredCode>) -> AnyView {
    let html = LazyHtml::new(Memo::new(move |_| code.read().rendered.clone()));
    view! {
        <figure class="code">
            <figcaption>
                <span>{dom::live(move || code.read().language.clone())}</span>
                {copy_button(code)}
            </figcaption>
            <div node_ref=html.root></div>
        </figure>
    }
    .into_any()
}

fn copy_button(code: Memo<ColouredCode>) -> impl IntoView {
    let words = DialogState::current().words();
    let copied = RwSignal::new(None);
    dom::effect(move || {
        if copied.get().is_some() {
            dom::after(RESULT_MILLISECONDS, move || copied.set(None));
        }
    });
    let copy = move |_| {
        let text = code.get_untracked().value;
        spawn_local(async move {
            copied.try_set(Some(clipboard::copy(&text).await));
        });
    };
    let label = move || match copied.get() {
        None => (icon(icon::COPY), words.copy),
        Some(true) => (icon(icon::CHECK), words.copied),
        Some(false) => (icon(icon::CROSS), words.copy_failed),
    };
    view! { <button class="quiet" aria-live="polite" on:click=copy>{dom::live(label)}</button> }
}
