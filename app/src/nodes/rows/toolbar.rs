//! What stands above a table from the host: its filter, its count, and the buttons that copy and save it.

use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::limits;
use shared::protocol::data::Want;
use shared::words::{Words, fill, grouped};
use web_sys::KeyboardEvent;

use super::state::RowsState;
use crate::dom::{self, clipboard, icon};
use crate::parts::{save_button, text_tool, tool};
use crate::state::{DialogState, Notice};

pub fn toolbar(state: RowsState) -> AnyView {
    let slot = state.slot;
    let words = slot.dialog.words();
    let clear_picks = move || slot.point(|pointing| pointing.rows.clear());
    view! {
        <div class="tools">
            {filter_box(state)}
            <span class="count" role="status">{dom::live(move || count(state, words))}</span>
            {dom::live(move || (state.picked_count() > 0).then(|| text_tool(words.clear, clear_picks)))}
            {tool(Some(icon::COPY), words.copy, None, Box::new(move || copy_rows(state)))}
            {save_button("CSV", words, move || slot.save_csv(slot.pointing_now()))}
        </div>
    }
    .into_any()
}

fn filter_box(state: RowsState) -> impl IntoView {
    let words = state.slot.dialog.words();
    let element = NodeRef::<Input>::new();
    dom::keep_value(move || state.ordering.get().filter, move || element.get().map(Into::into));
    let on_key = move |key: KeyboardEvent| {
        if key.key() == "Escape" && !state.ordering.read_untracked().filter.is_empty() {
            key.stop_propagation();
            state.slot.point(|pointing| pointing.filter.clear());
        }
    };
    view! {
        <input
            on:keydown=on_key
            class="control filter"
            type="text"
            node_ref=element
            autocomplete="off"
            aria-label=words.filter
            placeholder=words.filter
            on:input=move |event| state.slot.point(|pointing| pointing.filter = event_target_value(&event))
        />
    }
}

fn count(state: RowsState, words: &Words) -> String {
    let rows = state.rows.read();
    let mut text = words.count_of_rows(rows.matching);
    if rows.matching < rows.total {
        text = format!("{text} {}", fill(words.of_rows, grouped(rows.total)));
    }
    match state.picked_count() {
        0 => text,
        picked if rows.matching < rows.total => {
            format!("{} · {text}", fill(words.rows_selected_anywhere, grouped(picked)))
        }
        picked => format!("{} · {text}", fill(words.rows_selected, grouped(picked))),
    }
}

/// The picked rows, or else all that pass the filter.
fn copy_rows(state: RowsState) {
    let copy = move |text: Option<String>| {
        let count = match untrack(|| state.picked_count()) {
            0 => state.rows.read_untracked().matching,
            picked => picked,
        };
        spawn_local(copy_and_notify(state.slot.dialog, text, count));
    };
    state.slot.fetch_text(Want::Copy, state.slot.pointing_now(), Box::new(copy));
}

async fn copy_and_notify(dialog: DialogState, text: Option<String>, count: usize) {
    let words = dialog.words();
    if let Some(text) = text
        && clipboard::copy(&text).await
    {
        let mut text = format!("{}: {}", words.copied, words.count_of_rows(count.min(limits::PICKED_ROWS)));
        if count > limits::PICKED_ROWS {
            text = format!("{text} {}", fill(words.of_rows, grouped(count)));
        }
        dialog.notify(Notice::Done(text));
    } else {
        dialog.notify(Notice::Failed(words.copy_failed.to_owned()));
    }
}
