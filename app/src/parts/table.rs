//! A table whose rows are all in the page, and which the person may sort.

use leptos::prelude::*;
use shared::draft::Sort;
use shared::node::Table;
use shared::order;
use shared::words::Words;

use shared::status::Status;

use super::cell::cell_content;
use super::wording::Wording;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::state::DialogState;

/// A cell with more characters than this may break anywhere, and is given room to.
const LONG_CELL: usize = 32;
/// With more bytes than this, it scrolls by itself.
const SCROLLING_CELL: usize = 400;

#[derive(Clone, Copy)]
struct TableView {
    table: Memo<Table>,
    /// For each column, whether it holds numbers.
    numeric: Memo<Vec<bool>>,
    statuses: Memo<Vec<bool>>,
    sort: RwSignal<Option<Sort>>,
    wording: Wording,
    words: &'static Words,
}

pub fn table(table: Memo<Table>) -> AnyView {
    let words = DialogState::current().words();
    let numeric = Memo::new(move |_| numeric_columns(&table.read()));
    let statuses = Memo::new(move |_| status_columns(&table.read()));
    let shown = TableView { table, numeric, statuses, sort: RwSignal::new(None), wording: Wording::current(), words };
    view! {
        <div class="table" role="group" aria-label=words.show_table tabindex="0">
            <table>
                <thead><tr>{dom::live(move || shown.headings())}</tr></thead>
                <tbody>{dom::live(move || shown.rows())}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn cells_of(table: &Table, column: usize) -> Vec<&str> {
    table.rows.iter().map(|row| row.get(column).map_or("", String::as_str)).collect()
}

fn numeric_columns(table: &Table) -> Vec<bool> {
    (0..table.columns.len()).map(|column| order::is_numeric(cells_of(table, column).into_iter())).collect()
}

fn status_columns(table: &Table) -> Vec<bool> {
    table
        .columns
        .iter()
        .enumerate()
        .map(|(column, name)| Status::is_in_column(name, cells_of(table, column).into_iter()))
        .collect()
}

impl TableView {
    fn is_numeric(self, column: usize) -> bool {
        self.numeric.read().get(column).copied().unwrap_or(false)
    }

    fn headings(self) -> Vec<AnyView> {
        let table = self.table.read();
        table.columns.iter().enumerate().map(|(column, name)| self.heading(column, name, table.sortable)).collect()
    }

    fn heading(self, column: usize, name: &str, sortable: bool) -> AnyView {
        let name = self.wording.view(name);
        let is_numeric = self.is_numeric(column);
        if sortable {
            sortable_heading(column, name, is_numeric, self.sort.into(), Box::new(move |sort| self.sort.set(sort)))
        } else {
            view! { <th scope="col" data-numeric=is_numeric>{name}</th> }.into_any()
        }
    }

    fn rows(self) -> AnyView {
        let table = self.table.read();
        let columns = table.columns.len();
        if table.rows.is_empty() {
            return view! { <tr><td class="empty" colspan=columns>{self.words.no_data}</td></tr> }.into_any();
        }
        let order = match self.sort.get() {
            Some(sort) if table.sortable => order::sorted(&cells_of(&table, sort.column), sort.descending),
            _ => (0..table.rows.len()).collect(),
        };
        order.into_iter().map(|index| self.row(&table.rows[index], columns)).collect_view().into_any()
    }

    fn row(self, cells: &[String], columns: usize) -> impl IntoView + use<> {
        let cell = |column: usize| {
            let text = cells.get(column).map_or("", String::as_str);
            let is_long = text.chars().nth(LONG_CELL).is_some();
            let mut content =
                cell_content(text, self.wording.view(text), self.statuses.read().get(column) == Some(&true));
            if text.len() > SCROLLING_CELL {
                content = view! { <div tabindex="0">{content}</div> }.into_any();
            }
            view! { <td data-numeric=self.is_numeric(column) data-long=is_long>{content}</td> }
        };
        view! { <tr>{(0..columns).map(cell).collect_view()}</tr> }
    }
}

/// A column's heading. Clicks on it sort up, then down, then not at all.
pub fn sortable_heading(
    column: usize,
    name: AnyView,
    is_numeric: bool,
    sort: Signal<Option<Sort>>,
    set_sort: Box<dyn Fn(Option<Sort>)>,
) -> AnyView {
    let descending = move || sort.get().filter(|sort| sort.column == column).map(|sort| sort.descending);
    let aria_sort = move || match descending() {
        None => "none",
        Some(false) => "ascending",
        Some(true) => "descending",
    };
    let arrow = move || match descending() {
        None => icon(icon::SORT),
        Some(false) => icon(icon::UP),
        Some(true) => icon(icon::DOWN),
    };
    let on_click = move |_| match untrack(descending) {
        None => set_sort(Some(Sort { column, descending: false })),
        Some(false) => set_sort(Some(Sort { column, descending: true })),
        Some(true) => set_sort(None),
    };
    view! {
        <th scope="col" data-numeric=is_numeric aria-sort=aria_sort>
            <button on:click=on_click><span>{name}</span>{dom::live(arrow)}</button>
        </th>
    }
    .into_any()
}
