//! Pairing this browser. Its secret is in local storage, which unlike a cookie no other local port is sent.

use leptos::prelude::*;
use shared::protocol::page::ToHost;
use shared::words::Words;

use crate::ui::dom;
use crate::ui::store::{Connection, Store};

const SECRET: &str = "agent-interact.secret";

pub fn keep(secret: &str) {
    dom::store(SECRET, secret);
}

/// Connects with the code in the address, or else the stored secret. Returns whether a code has been tried.
pub fn connect(store: Store) -> RwSignal<bool> {
    let tried = RwSignal::new(false);
    let with_secret = move || match dom::stored(SECRET) {
        Some(secret) => store.connect(ToHost::Hello { secret }),
        None => store.connection.set(Connection::Unpaired),
    };
    let with_address = move || {
        let code = location().hash().ok()?.strip_prefix("#pair=")?.to_owned();
        let path = location().pathname().ok()?;
        let _ = window().history().ok()?.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&path));
        tried.set(true);
        store.connect(ToHost::Pair { code });
        Some(())
    };
    match with_address() {
        // A link that was used before still leads a paired browser to its inbox.
        Some(()) => drop(Effect::new(move |fell_back: Option<bool>| {
            let falls_back = store.connection.get() == Connection::Unpaired
                && fell_back != Some(true)
                && dom::stored(SECRET).is_some();
            falls_back.then(with_secret).is_some() || fell_back == Some(true)
        })),
        None => with_secret(),
    }
    dom::on_window(leptos::ev::hashchange, move |_| with_address().unwrap_or_default());
    // `open` pairs in a tab of its own, and this one follows.
    dom::on_window(leptos::ev::storage, move |event| {
        if event.key().as_deref() == Some(SECRET) && store.connection.get_untracked() == Connection::Unpaired {
            with_secret();
        }
    });
    tried
}

pub fn form(store: Store, tried: RwSignal<bool>, words: &'static Words) -> AnyView {
    let code = RwSignal::new(String::new());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        tried.set(true);
        store.connection.set(Connection::Connecting);
        store.connect(ToHost::Pair { code: code.get_untracked() });
    };
    view! {
        <main class="pairing">
            <form on:submit=submit>
                <h1>{words.pair_title}</h1>
                <p class="muted">{words.pair_how}</p>
                <pre>"agent-interact open"</pre>
                <div class="field">
                    <label for="code">{words.pair_code}</label>
                    <input class="control" id="code" autocomplete="off" spellcheck="false" placeholder="XXXX-XXXX-XXXX" aria-describedby="code-fault" bind:value=code />
                    <p class="fault" id="code-fault" role="alert">{dom::live(move || tried.get().then_some(words.pair_failed))}</p>
                </div>
                <button class="button" data-variant="default">{words.pair}</button>
            </form>
        </main>
    }
    .into_any()
}
