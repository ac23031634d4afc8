//! One row, whole, over its table.

use leptos::html::Div;
use leptos::prelude::*;
use shared::draft::Pointing;
use shared::protocol::data::Want;
use shared::words::fill;
use web_sys::KeyboardEvent;

use super::state::RowsState;
use crate::dom::{self, icon};
use crate::parts::{Wording, cell_content, tool};

pub fn opened_row(state: RowsState, number: usize, scroller: NodeRef<Div>) -> AnyView {
    let (words, wording) = (state.slot.dialog.words(), Wording::current());
    let (cells, element) = (RwSignal::new(Vec::<String>::new()), NodeRef::<Div>::new());
    let show = move |whole: Option<Option<Vec<String>>>| _ = cells.try_set(whole.flatten().unwrap_or_default());
    state.slot.fetch(Want::Row { number }, Pointing::default(), show);
    dom::effect(move || _ = element.get().map(|element| element.focus()));
    let close = move || {
        let _ = scroller.get_untracked().map(|scroller| scroller.focus());
        state.opened.set(None);
    };
    let on_key = move |key: KeyboardEvent| {
        if key.key() == "Escape" || (key.key() == "Enter" && !key.repeat() && dom::is(&event_target(&key), ".opened")) {
            key.stop_propagation();
            close();
        }
    };
    let fields = move || {
        let (columns, cells) = (state.rows.read_untracked().columns.clone(), cells.get());
        let fields = columns.into_iter().zip(cells).map(|(column, cell)| {
            view! { <dt>{column.name}</dt><dd>{cell_content(&cell, wording.view(&cell), column.is_status)}</dd> }
                .into_any()
        });
        fields.collect::<Vec<_>>()
    };
    let name = fill(words.row, number);
    view! {
        <div class="opened" role="group" aria-label=name.clone() tabindex="0" node_ref=element on:keydown=on_key>
            <div class="tools"><b class="count">{name.clone()}</b>{tool(Some(icon::CROSS), words.close, None, Box::new(close))}</div>
            <dl>{dom::live(fields)}</dl>
        </div>
    }
    .into_any()
}
