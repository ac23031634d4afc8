//! A table whose rows stay in the host. Only those in view are here, and the host sorts and filters.

mod opened;
mod state;
mod toolbar;

use leptos::html::Div;
use leptos::prelude::*;
use shared::draft::Sort;
use shared::widget::{ColumnHead, Rows};
use shared::words::fill;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, MouseEvent};

use self::state::{MOST_ROWS_IN_VIEW, RowsState};
use crate::dom::{self, icon};
use crate::parts::{cell_content, sortable_heading, tool};

/// In pixels, as in the stylesheet.
const ROW_HEIGHT: usize = 30;
/// The heading, the borders and a scroll bar.
const FRAME_HEIGHT: f64 = 44.0;
/// A table that is too long to show whole shows so many rows, unless it fills its window.
const USUAL_ROWS: usize = 13;
/// Browsers cap an element's height, so beyond this a pixel of scrolling stands for more than a pixel of rows.
const GREATEST_HEIGHT: usize = 8_000_000;

pub fn rows(given: Memo<Rows>) -> AnyView {
    let state = RowsState::new(given);
    let scroller = NodeRef::<Div>::new();
    view! {
        <div class="rows" aria-busy=move || state.fetching.get().to_string()>
            {toolbar::toolbar(state)}
            {scrolling_table(state, given, scroller)}
            {dom::live(move || state.opened.get().map(|number| opened::opened_row(state, number, scroller)))}
        </div>
    }
    .into_any()
}

fn scrolling_table(state: RowsState, given: Memo<Rows>, scroller: NodeRef<Div>) -> AnyView {
    let words = state.slot.dialog.words();
    let size = RwSignal::new([0.0; 2]);
    dom::follow_size(scroller, size);
    dom::effect(move || {
        let rows = ((size.get()[1] - FRAME_HEIGHT) as usize / ROW_HEIGHT).min(MOST_ROWS_IN_VIEW);
        dom::set_if_changed(state.in_view, if rows == 0 { USUAL_ROWS } else { rows });
    });
    dom::effect(move || {
        state.ordering.with(|_| ());
        state.first_in_view.set(0);
        if let Some(scroller) = scroller.get_untracked() {
            scroller.set_scroll_top(0);
        }
    });
    let why_empty = move || {
        state
            .rows
            .read()
            .unfit_word
            .as_ref()
            .map_or(words.nothing_found.to_owned(), |word| fill(words.unfit_filter, word))
    };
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
                <tbody data-empty=why_empty>{dom::live(move || rows_in_view(state))}</tbody>
            </table>
            <div style=spacer_style></div>
        </div>
    }
    .into_any()
}

fn grid_style(rows: &Rows) -> String {
    let digits = rows.total.to_string().len();
    let mut columns = format!("calc({digits}ch + {}px)", Rows::HEAD_PADDING);
    for column in &rows.columns {
        columns += &format!(" minmax(calc({}ch + {}px), {}fr)", least_width(column), Rows::CELL_PADDING, column.width);
    }
    let (characters, padding) = rows.width(least_width);
    let shown = if rows.is_long() { USUAL_ROWS } else { rows.total.max(1) };
    format!("--columns: {columns}; --rows: {shown}; --least-width: calc({characters}ch + {padding}px)")
}

/// A column that is wider than any timestamp gives way before the table scrolls sideways.
fn least_width(column: &ColumnHead) -> usize {
    if column.width > 36 { 24 } else { column.width }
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
    (first..first + state.in_view.get()).filter_map(|place| row(state, place)).collect()
}

/// None for a row that has not been fetched.
fn row(state: RowsState, place: usize) -> Option<AnyView> {
    let rows = state.rows.read();
    let row = rows.rows.get(place.checked_sub(rows.from)?)?;
    let number = row.number;
    let cells = row.cells.iter().zip(&rows.columns).map(|(text, column)| cell(text, column));
    let on_click = move |click: MouseEvent| {
        let target: Element = event_target(&click);
        if dom::closest(&target, "a, button").is_some() {
            return;
        }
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
    let words = state.slot.dialog.words();
    let name = fill(words.row, number);
    view! {
        <th scope="row">
            <label on:click=on_click>
                <input class="accept" type="checkbox" prop:checked=move || state.is_picked(number) aria-label=name />
                {number}
            </label>
            {tool(Some(icon::EXPAND), "", Some(fill(words.open_row, number)), Box::new(move || state.opened.set(Some(number))))}
        </th>
    }
}

fn cell(text: &str, column: &ColumnHead) -> AnyView {
    let tooltip = (text.len() > column.width).then(|| text.to_owned());
    let content = cell_content(text, text.to_owned().into_any(), column.is_status);
    view! { <td data-numeric=column.numeric title=tooltip>{content}</td> }.into_any()
}
