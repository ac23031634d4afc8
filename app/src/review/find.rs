//! Finding words anywhere in the document. A browser's own search sees only what is drawn.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::protocol::review::{MOST_FOUND, ReviewQuery, Spot};
use web_sys::{FocusEvent, HtmlInputElement, KeyboardEvent};

use super::cursor::Cursor;
use super::host;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::LazyHtml;

pub const FIELD: &str = ".find input";
const PAUSE_MILLISECONDS: f64 = 120.0;

pub fn view(html: LazyHtml, cursor: Cursor) -> AnyView {
    let words = html.dialog.words();
    let wanted = RwSignal::new(String::new());
    let found = RwSignal::new(None::<Vec<Spot>>);
    let current = RwSignal::new(0);
    let go_to = move |index: usize| {
        if let Some(spot) = found.get_untracked().and_then(|found| found.get(index).copied()) {
            current.set(index);
            cursor.jump(spot, Box::new(|_| {}));
        }
    };
    let search = move |text: String| async move {
        let spots = host::ask::<Vec<Spot>>(html, &ReviewQuery::Find(text.clone())).await;
        if wanted.try_get_untracked() == Some(text) {
            found.set(spots);
            go_to(0);
        }
    };
    dom::effect(move || match wanted.get() {
        text if text.trim().is_empty() => found.set(None),
        text => dom::after(PAUSE_MILLISECONDS, move || spawn_local(search(text))),
    });
    let step = move |is_down: bool| {
        let count = found.get_untracked().map_or(1, |found| found.len().max(1));
        go_to((current.get_untracked() + if is_down { 1 } else { count - 1 }) % count);
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !dom::is_composing(&event) {
            step(!event.shift_key());
        }
    };
    let select_all = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let count = move || {
        found.get().map(|found| match found.len() {
            0 => words.nothing_found.to_owned(),
            count => format!("{} / {count}{}", current.get() + 1, if count == MOST_FOUND { "+" } else { "" }),
        })
    };
    view! {
        <div class="find" role="search">
            {icon(icon::SEARCH)}
            <input
                class="control finder"
                placeholder=words.find
                aria-label=words.find
                on:input=move |event| wanted.set(event_target_value(&event))
                on:keydown=on_key
                on:focus=select_all
            />
            <button class="quiet" hidden=move || found.read().is_none() on:click=move |_| step(true)>{dom::live(count)}</button>
        </div>
    }
    .into_any()
}
