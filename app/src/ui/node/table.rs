//! A table, which the person may sort.

use leptos::prelude::*;
use shared::node::Table;
use shared::order;

use super::{wording, words};
use crate::ui::dom;
use crate::ui::icon::{self, icon};

/// A cell with more characters than this may break anywhere, and is given room to.
const LONG_CELL: usize = 32;

#[derive(Clone, Copy, PartialEq)]
struct Sort {
    column: usize,
    descending: bool,
}

fn column(table: &Table, index: usize) -> Vec<&str> {
    table.rows.iter().map(|row| row.get(index).map_or("", String::as_str)).collect()
}

pub fn table(table: Memo<Table>) -> AnyView {
    let (words, worded, sort) = (words(), wording(), RwSignal::new(None::<Sort>));
    let numeric = Memo::new(move |_| {
        let table = table.read();
        (0..table.columns.len()).map(|index| order::is_numeric(column(&table, index).into_iter())).collect::<Vec<_>>()
    });
    let is_numeric = move |index: usize| numeric.read().get(index).copied().unwrap_or(false);

    let heading = move |(index, name): (usize, String)| {
        if !table.read().sortable {
            return view! { <th scope="col" data-numeric=is_numeric(index)>{worded(&name)}</th> }.into_any();
        }
        let state = move || match sort.get().filter(|sort| sort.column == index) {
            None => ("none", icon::SORT, Some(Sort { column: index, descending: false })),
            Some(Sort { descending: false, .. }) => {
                ("ascending", icon::UP, Some(Sort { column: index, descending: true }))
            }
            Some(Sort { descending: true, .. }) => ("descending", icon::DOWN, None),
        };
        view! {
            <th scope="col" data-numeric=is_numeric(index) aria-sort=move || state().0>
                <button on:click=move |_| sort.set(untrack(state).2)><span>{worded(&name)}</span>{dom::live(move || icon(state().1))}</button>
            </th>
        }
        .into_any()
    };
    let rows = move || {
        let table = table.read();
        if table.rows.is_empty() {
            return view! { <tr><td class="empty" colspan=table.columns.len()>{words.no_data}</td></tr> }.into_any();
        }
        let order = match sort.get().filter(|_| table.sortable) {
            Some(sort) => order::sorted(&column(&table, sort.column), sort.descending),
            None => (0..table.rows.len()).collect(),
        };
        let cell = |row: usize, index: usize| {
            let text = table.rows[row].get(index).cloned().unwrap_or_default();
            let long = text.chars().nth(LONG_CELL).is_some();
            view! { <td data-numeric=is_numeric(index) data-long=long>{worded(&text)}</td> }
        };
        let cells = |row: usize| (0..table.columns.len()).map(|index| cell(row, index)).collect_view();
        order.into_iter().map(|row| view! { <tr>{cells(row)}</tr> }).collect_view().into_any()
    };
    view! {
        <div class="table" role="group" aria-label=words.show_table tabindex="0">
            <table>
                <thead><tr>{dom::live(move || table.read().columns.clone().into_iter().enumerate().map(heading).collect_view())}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}
