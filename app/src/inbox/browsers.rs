//! The paired browsers, each with a button that unpairs it.

use leptos::prelude::*;
use shared::protocol::page::{PairedBrowser, ToHost};
use shared::words::{Words, fill};
use web_sys::MouseEvent;

use super::state::Inbox;
use crate::dom;

pub fn page(inbox: Inbox, words: &'static Words) -> AnyView {
    let rows = move || inbox.browsers.get().into_iter().map(|browser| row(inbox, browser, words)).collect_view();
    let placeholder =
        move || inbox.browsers.read().is_empty().then(|| view! { <p class="muted">{words.no_browsers}</p> });
    view! {
        <section class="rules browsers">
            <h2>{words.browsers}</h2>
            <ul>{dom::live(rows)}</ul>
            {dom::live(placeholder)}
        </section>
    }
    .into_any()
}

fn row(
    inbox: Inbox,
    PairedBrowser { id, name, paired_at, is_this }: PairedBrowser,
    words: &'static Words,
) -> impl IntoView {
    let is_asking = RwSignal::new(false);
    let unpair = move |click: MouseEvent| {
        // Pairing again takes a shell on the other machine.
        if is_this && !is_asking.get_untracked() {
            is_asking.set(true);
        } else if !dom::is_repeat(&click) {
            inbox.store.send(&ToHost::Unpair { browser: id.clone() });
        }
    };
    view! {
        <li data-this=is_this>
            <div>
                <b>{name.unwrap_or_else(|| words.unnamed_browser.to_owned())}</b>
                <p class="muted">{fill(words.paired, inbox.ago(paired_at))}</p>
            </div>
            {is_this.then(|| view! { <span class="badge" data-tone="info">{words.this_browser}</span> })}
            <button class="button" data-variant=move || if is_asking.get() { "destructive" } else { "outline" } on:click=unpair>
                {dom::live(move || if is_asking.get() { words.unpair_this } else { words.unpair })}
            </button>
        </li>
    }
}
