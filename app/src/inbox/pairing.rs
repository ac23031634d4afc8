//! Pairing this browser. Its secret is in local storage, which unlike a cookie no other local port is sent.

use leptos::ev;
use leptos::prelude::*;
use shared::protocol::page::ToHost;
use shared::words::Words;
use web_sys::SubmitEvent;

use super::address;
use crate::dom::{self, storage};
use crate::state::{Connection, Store};

const SECRET_KEY: &str = "agent-interact.secret";

pub fn keep_secret(secret: &str) {
    storage::set(SECRET_KEY, secret);
}

/// Connects with the code in the address, or else the stored secret. The signal says whether a code has been tried.
pub fn connect(store: Store) -> RwSignal<bool> {
    let code_was_tried = RwSignal::new(false);
    if let Some(code) = take_code_from_address() {
        connect_with_code(store, code, code_was_tried);
        fall_back_to_secret_once(store);
    } else {
        connect_with_secret(store);
    }
    dom::on_window(ev::hashchange, move |_| {
        if let Some(code) = take_code_from_address() {
            connect_with_code(store, code, code_was_tried);
        }
    });
    // `open` pairs in a tab of its own, and this one follows.
    dom::on_window(ev::storage, move |event| {
        if event.key().as_deref() == Some(SECRET_KEY) && store.connection.get_untracked() == Connection::Unpaired {
            connect_with_secret(store);
        }
    });
    code_was_tried
}

fn take_code_from_address() -> Option<String> {
    let code = location().hash().unwrap_or_default().strip_prefix("#pair=").map(str::to_owned);
    if code.is_some() {
        address::replace(&address::current());
    }
    code
}

fn connect_with_code(store: Store, code: String, code_was_tried: RwSignal<bool>) {
    code_was_tried.set(true);
    store.connect(ToHost::Pair { code });
}

fn connect_with_secret(store: Store) {
    match storage::get(SECRET_KEY) {
        Some(secret) => store.connect(ToHost::Hello { secret }),
        None => store.connection.set(Connection::Unpaired),
    }
}

/// A link that was used before still leads a paired browser to its inbox.
fn fall_back_to_secret_once(store: Store) {
    let has_fallen_back = StoredValue::new(false);
    dom::effect(move || {
        let was_refused = store.connection.get() == Connection::Unpaired;
        if was_refused && !has_fallen_back.get_value() && storage::get(SECRET_KEY).is_some() {
            has_fallen_back.set_value(true);
            connect_with_secret(store);
        }
    });
}

pub fn form(store: Store, code_was_tried: RwSignal<bool>, words: &'static Words) -> AnyView {
    let code = RwSignal::new(String::new());
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        store.connection.set(Connection::Connecting);
        connect_with_code(store, code.get_untracked(), code_was_tried);
    };
    view! {
        <main class="pairing">
            <form on:submit=on_submit>
                <h1>{words.pair_title}</h1>
                <p class="muted">{words.pair_how}</p>
                <pre>"agent-interact open"</pre>
                {code_field(code, code_was_tried, words)}
                <button class="button" data-variant="default">{words.pair}</button>
            </form>
        </main>
    }
    .into_any()
}

fn code_field(code: RwSignal<String>, code_was_tried: RwSignal<bool>, words: &'static Words) -> impl IntoView {
    let error = move || code_was_tried.get().then_some(words.pair_failed);
    view! {
        <div class="field">
            <label for="code">{words.pair_code}</label>
            <input
                class="control"
                id="code"
                autocomplete="off"
                spellcheck="false"
                placeholder="XXXX-XXXX-XXXX"
                aria-describedby="code-error"
                bind:value=code
            />
            <p class="field-error" id="code-error" role="alert">{dom::live(error)}</p>
        </div>
    }
}
