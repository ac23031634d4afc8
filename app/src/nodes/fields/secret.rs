//! A field whose text is masked, and stays in the page until it is sent.

use leptos::html::Input;
use leptos::prelude::*;
use shared::draft::Entry;
use shared::words::fill;
use web_sys::ClipboardEvent;

use super::binding::Binding;
use crate::dom;

/// A password's control drops line ends, so behind its mask these stand for them.
const LINE_ENDS: [(char, char); 2] = [('\n', '\u{240a}'), ('\r', '\u{240d}')];

fn for_control(text: &str) -> String {
    LINE_ENDS.iter().fold(text.to_owned(), |text, (end, symbol)| text.replace(*end, &symbol.to_string()))
}

fn from_control(text: String) -> String {
    LINE_ENDS.iter().fold(text, |text, (end, symbol)| text.replace(*symbol, &end.to_string()))
}

pub fn secret(binding: Binding) -> AnyView {
    let element = NodeRef::<Input>::new();
    dom::keep_value(move || for_control(&binding.text()), move || element.get().map(Into::into));
    let on_paste = move |event: ClipboardEvent| {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        // The line end after a token of one line was only copied along with it.
        if let Some(input) = element.get_untracked().filter(|_| text.trim().contains(['\n', '\r'])) {
            event.prevent_default();
            let _ = input.set_range_text(&for_control(&text));
            binding.enter(Entry::Text(from_control(input.value())));
        }
    };
    let control = view! {
        <input
            class="control"
            type="password"
            node_ref=element
            autocomplete="off"
            placeholder=move || binding.placeholder()
            on:paste=on_paste
            on:input=move |event| binding.enter(Entry::Text(from_control(event_target_value(&event))))
            {..binding.attributes()}
        />
    };
    let lines = move || {
        let count = binding.text().lines().count();
        (count > 1).then(|| view! { <p class="hint">{fill(binding.dialog.words().secret_lines, count)}</p> })
    };
    binding.labelled((control, dom::live(lines)).into_any())
}
