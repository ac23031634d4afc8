//! A table whose rows stay in the host. Only those in view are here, and the host sorts and filters.

mod state;
mod toolbar;

use leptos::html::Div;
use leptos::prelude::*;
use shared::draft::Sort;
use shared::widget::{ColumnHead, Rows};
use shared::words::fill;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, MouseEvent};

use self::state::{ROWS_IN_VIEW, RowsState};
use crate::dom;
use crate::parts::sortable_heading;

/// In pixels, as in the stylesheet.
const ROW_HEIGHT: usize = 30;
/// Browsers cap an element's height, so beyond this a pixel of scrolling stands for more than a pixel of rows.
const GREATEST_HEIGHT: usize = 8_000_000;
/// A cell with more bytes than this may be cut off, so it has its text as a tooltip too.
const LONG_CELL: usize = 30;

pub fn rows(given: Memo<Rows>) -> AnyView {
    let state = RowsState::new(given);
    view! {
        <div class="rows" aria-busy=move || state.fetching.get().to_string()>
            {toolbar::toolbar(state)}
            {scrolling_table(state, given)}
        </div>
    }
    .into_any()
}

fn scrolling_table(state: RowsState, given: Memo<Rows>) -> AnyView {
    let words = state.slot.dialog.words();
    let scroller = NodeRef::<Div>::new();
    dom::effect(move || {
        state.ordering.with(|_| ());
        state.first_in_view.set(0);
        if let Some(scroller) = scroller.get_untracked() {
            scroller.set_scroll_top(0);
        }
    });
    let spacer_style = move || format!("height: {}px", (state.rows_out_of_view() * ROW_HEIGHT).min(GREATEST_HEIGHT));
    view! {
        <div
            class="table"
            node_ref=scroller
            role="group"
            aria-label=words.show_table
            tabindex="0"
            style=move || grid_style(&given.read())
            on:scroll=move |event| on_scroll(state, &event)
        >
            <table>
                <thead><tr><td></td>{dom::live(move || headings(state, given.get().columns))}</tr></thead>
                <tbody data-empty=words.nothing_found>{dom::live(move || rows_in_view(state))}</tbody>
            </table>
            <div style=spacer_style></div>
        </div>
    }
    .into_any()
}

fn grid_style(rows: &Rows) -> String {
    let mut columns = format!("calc({}ch + 50px)", rows.total.to_string().len());
    for ColumnHead { width, .. } in &rows.columns {
        columns += &format!(" minmax(calc({width}ch + 26px), {width}fr)");
    }
    format!("--columns: {columns}; --rows: {}", rows.total.clamp(1, ROWS_IN_VIEW))
}

fn on_scroll(state: RowsState, event: &Event) {
    let scroller: Element = event_target(event);
    let range = (scroller.scroll_height() - scroller.client_height()).max(1);
    let fraction = (f64::from(scroller.scroll_top()) / f64::from(range)).clamp(0.0, 1.0);
    state.first_in_view.set((fraction * untrack(|| state.rows_out_of_view()) as f64).round() as usize);
}

fn headings(state: RowsState, columns: Vec<ColumnHead>) -> Vec<AnyView> {
    let sort = Signal::derive(move || state.ordering.read().sort);
    let set_sort = move |sort: Option<Sort>| state.slot.point(|pointing| pointing.sort = sort);
    let mut headings = Vec::new();
    for (index, column) in columns.into_iter().enumerate() {
        headings.push(sortable_heading(index, column.name.into_any(), column.numeric, sort, Box::new(set_sort)));
    }
    headings
}

fn rows_in_view(state: RowsState) -> Vec<AnyView> {
    let first = state.first_in_view.get();
    (first..first + ROWS_IN_VIEW).filter_map(|place| row(state, place)).collect()
}

/// None for a row that has not been fetched.
fn row(state: RowsState, place: usize) -> Option<AnyView> {
    let rows = state.rows.read();
    let row = rows.rows.get(place.checked_sub(rows.from)?)?;
    let number = row.number;
    let cells = row.cells.iter().zip(&rows.columns).map(|(text, column)| cell(text.clone(), column.numeric));
    let on_click = move |click: MouseEvent| {
        let target: Element = event_target(&click);
        if click.shift_key() {
            state.pick_up_to(number);
        } else if dom::closest(&target, "th").is_some() || dom::text_selection().is_none() {
            // A drag that selects a cell's text is for copying it, and picks nothing.
            state.toggle_row(number);
        }
        // The box has ticked itself, whatever became of its row.
        if let Some(tick) = target.dyn_ref::<HtmlInputElement>() {
            tick.set_checked(untrack(|| state.is_picked(number)));
        }
    };
    let view = view! {
        <tr data-row=number data-picked=move || state.is_picked(number) on:click=on_click on:mousedown=on_mouse_down>
            {row_heading(state, number)}
            {cells.collect_view()}
        </tr>
    };
    Some(view.into_any())
}

/// A Shift-click picks rows, and must not select their text.
fn on_mouse_down(event: MouseEvent) {
    if event.shift_key() {
        event.prevent_default();
    }
}

fn row_heading(state: RowsState, number: usize) -> impl IntoView {
    // A label passes its click on to its box, and the row would then be toggled twice.
    let on_click = |click: MouseEvent| {
        if !dom::is(&event_target(&click), "input") {
            click.prevent_default();
        }
    };
    let name = fill(state.slot.dialog.words().row, number);
    view! {
        <th scope="row">
            <label on:click=on_click>
                <input class="accept" type="checkbox" prop:checked=move || state.is_picked(number) aria-label=name />
                {number}
            </label>
        </th>
    }
}

fn cell(text: String, is_numeric: bool) -> impl IntoView {
    let tooltip = (text.len() > LONG_CELL).then(|| text.clone());
    view! { <td data-numeric=is_numeric title=tooltip>{text}</td> }
}
