//! A table whose rows stay in the host. Only those in view are here, and the host sorts and filters.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};
use shared::limits;
use shared::node::{Node, Rows};
use shared::words::{fill, grouped};

use super::code::copy;
use crate::ui::data::{Slot, tool};
use crate::ui::dom;
use crate::ui::icon::{self, icon};
use crate::ui::sheet::Remark;

/// In pixels, as in the stylesheet.
const ROW: usize = 30;
const IN_VIEW: usize = 13;
/// Browsers cap an element's height, so beyond this a pixel of scrolling stands for more than a pixel of rows.
const TALLEST: usize = 8_000_000;

#[derive(Clone, Copy)]
struct Grid {
    slot: Slot,
    rows: RwSignal<Rows>,
    /// The place of the first row in view.
    first: RwSignal<usize>,
    /// The filter and the order that `rows` are for.
    shown: StoredValue<Value>,
    fetching: RwSignal<bool>,
    /// The place of the row that was last picked, where a range starts.
    anchor: StoredValue<usize>,
}

impl Grid {
    fn view(self) -> Value {
        let pointing = self.slot.pointing.read();
        json!({"filter": pointing["filter"].as_str().unwrap_or_default(), "sort": pointing["sort"]})
    }

    fn picked(self) -> Vec<Value> {
        self.slot.pointing.read()["rows"].as_array().cloned().unwrap_or_default()
    }

    /// One request at a time, and after each it looks again, so fast typing or scrolling queues nothing up.
    fn keep_fetched(self) {
        let (view, first, rows) = (self.view(), self.first.get(), self.rows.read());
        let is_here = rows.from <= first && (first + IN_VIEW).min(rows.matching) <= rows.from + rows.rows.len();
        if !self.slot.sheet.outlet.connected.get() || self.fetching.get() || is_here && *self.shown.read_value() == view
        {
            return;
        }
        self.fetching.set(true);
        self.slot.ask_node(
            json!({"want": "rows", "from": first.saturating_sub(40), "count": 100}),
            view.clone(),
            move |reply| {
                let Some(Node::Rows(rows)) = reply else {
                    return set_timeout(move || _ = self.fetching.try_set(false), std::time::Duration::from_secs(3));
                };
                self.shown.set_value(view);
                self.rows.set(rows);
                self.fetching.set(false);
            },
        );
    }

    fn pick(self, place: usize, number: usize, extends: bool) {
        let (mut picked, anchor) = (untrack(|| self.picked()), self.anchor.get_value());
        self.anchor.set_value(place);
        if !extends {
            crate::logic::toggle(&mut picked, number.into());
            return self.slot.point("rows", picked.into());
        }
        let want = json!({"want": "numbers", "from": anchor.min(place), "count": anchor.abs_diff(place) + 1});
        self.slot.ask_node(want, untrack(|| self.view()), move |reply| {
            let Some(Node::Rows(Rows { rows, .. })) = reply else { return };
            let added: Vec<Value> =
                rows.into_iter().map(|(number, _)| number.into()).filter(|number| !picked.contains(number)).collect();
            self.slot.point("rows", picked.into_iter().chain(added).take(limits::PICKED_ROWS).collect());
        });
    }

    fn heading(self, index: usize, (name, _, numeric): (String, usize, bool)) -> impl IntoView {
        let state = move || match &self.slot.pointing.read()["sort"] {
            sort if sort[0] != index => ("none", icon::SORT, json!([index, false])),
            sort if sort[1] == false => ("ascending", icon::UP, json!([index, true])),
            _ => ("descending", icon::DOWN, Value::Null),
        };
        view! {
            <th scope="col" data-numeric=numeric aria-sort=move || state().0>
                <button on:click=move |_| self.slot.point("sort", untrack(state).2)><span>{name}</span>{dom::live(move || icon(state().1))}</button>
            </th>
        }
    }

    fn row(self, place: usize) -> Option<AnyView> {
        let rows = self.rows.read();
        let (number, cells) = rows.rows.get(place.checked_sub(rows.from)?)?.clone();
        let is_picked = move || {
            self.slot.pointing.read()["rows"].as_array().is_some_and(|picked| picked.iter().any(|own| *own == number))
        };
        let cell = |(text, (_, _, numeric)): (String, &(String, usize, bool))| view! { <td data-numeric=*numeric title=(text.len() > 30).then(|| text.clone())>{text.clone()}</td> };
        // A drag that selects text is for copying it.
        let pick = move |click: web_sys::MouseEvent| {
            if click.shift_key()
                || window().get_selection().ok().flatten().is_none_or(|selection| selection.is_collapsed())
            {
                self.pick(place, number, click.shift_key());
            }
        };
        let row = view! {
            <tr data-row=number data-picked=is_picked on:click=pick on:mousedown=|press| if press.shift_key() { press.prevent_default() }>
                <th scope="row"><label on:click=|click| if !dom::is(&event_target(&click), "input") { click.prevent_default() }>
                    <input class="accept" type="checkbox" prop:checked=is_picked aria-label=fill(self.slot.sheet.words().row, number) />{number}
                </label></th>
                {cells.into_iter().zip(&rows.columns).map(cell).collect_view()}
            </tr>
        };
        Some(row.into_any())
    }

    fn copy(self) {
        self.slot.ask_text(
            json!({"want": "copy"}),
            self.slot.pointing.get_untracked(),
            Box::new(move |text| {
                let words = self.slot.sheet.words();
                let count = Some(untrack(|| self.picked().len()))
                    .filter(|count| *count > 0)
                    .unwrap_or(self.rows.read_untracked().matching);
                spawn_local(async move {
                    let done = Remark::Done(format!(
                        "{}: {}",
                        words.copied,
                        words.count_of_rows(count.min(limits::PICKED_ROWS))
                    ));
                    let copied = if let Some(text) = text { copy(&text).await } else { false };
                    self.slot.sheet.remark.try_set(Some(if copied {
                        done
                    } else {
                        Remark::Failed(words.copy_failed.to_owned())
                    }));
                });
            }),
        );
    }
}

pub fn rows(given: Memo<Rows>) -> AnyView {
    let slot = Slot::new(Signal::derive(move || given.read().slot));
    let (words, holder, filter) = (slot.sheet.words(), NodeRef::<Div>::new(), NodeRef::<leptos::html::Input>::new());
    let plain = || json!({"filter": "", "sort": null});
    let grid = Grid {
        slot,
        rows: RwSignal::new(given.get_untracked()),
        first: RwSignal::new(0),
        shown: StoredValue::new(plain()),
        fetching: RwSignal::new(false),
        anchor: StoredValue::new(0),
    };
    Effect::new(move |patched: Option<()>| {
        given.track();
        patched.inspect(|()| {
            grid.shown.set_value(plain());
            grid.rows.set(given.get_untracked());
        });
    });
    Effect::new(move || grid.keep_fetched());
    let view = Memo::new(move |_| grid.view());
    dom::effect(move || {
        view.with(|_| ());
        grid.first.set(0);
        holder.get_untracked().map(|holder| holder.set_scroll_top(0))
    });
    dom::keep_value(
        move || view.read()["filter"].as_str().unwrap_or_default().to_owned(),
        move || filter.get().map(Into::into),
    );

    let beyond = move || grid.rows.read().matching.saturating_sub(IN_VIEW);
    let scrolled = move |event: web_sys::Event| {
        let holder: web_sys::Element = event_target(&event);
        let share =
            f64::from(holder.scroll_top()) / f64::from((holder.scroll_height() - holder.client_height()).max(1));
        grid.first.set((share.clamp(0.0, 1.0) * untrack(beyond) as f64).round() as usize);
    };
    let count = move || {
        let (rows, picked) = (grid.rows.read(), grid.picked().len());
        let all = words.count_of_rows(rows.matching);
        let all = if rows.matching < rows.total {
            format!("{all} {}", fill(words.of_rows, grouped(rows.total)))
        } else {
            all
        };
        if picked > 0 { format!("{} · {all}", fill(words.rows_selected, grouped(picked))) } else { all }
    };
    let widths = move || {
        let columns = given
            .read()
            .columns
            .iter()
            .map(|(_, width, _)| format!(" minmax(calc({width}ch + 26px), {width}fr)"))
            .collect::<String>();
        format!(
            "--columns: calc({}ch + 50px){columns}; --rows: {}",
            given.read().total.to_string().len(),
            given.read().total.clamp(1, IN_VIEW)
        )
    };
    view! {
        <div class="rows" aria-busy=move || grid.fetching.get().to_string()>
            <div class="tools">
                <input class="control filter" type="text" node_ref=filter autocomplete="off" aria-label=words.filter placeholder=words.filter
                    on:input=move |event| slot.point("filter", event_target_value(&event).into()) />
                <span class="count" role="status">{count}</span>
                {dom::live(move || (!grid.picked().is_empty()).then(|| tool(None, words.clear, None, Box::new(move || slot.point("rows", json!([]))))))}
                {tool(Some(icon::COPY), words.copy, None, Box::new(move || grid.copy()))}
                {slot.save_button("CSV", move || slot.save_csv(slot.pointing.get_untracked()))}
            </div>
            <div class="table" node_ref=holder role="group" aria-label=words.show_table tabindex="0" style=widths on:scroll=scrolled>
                <table>
                    <thead><tr><td></td>{dom::live(move || given.get().columns.into_iter().enumerate().map(|(index, column)| grid.heading(index, column)).collect_view())}</tr></thead>
                    <tbody data-empty=words.nothing_found>{dom::live(move || (0..IN_VIEW).filter_map(|below| grid.row(grid.first.get() + below)).collect_view())}</tbody>
                </table>
                <div style=move || format!("height: {}px", (beyond() * ROW).min(TALLEST))></div>
            </div>
        </div>
    }
    .into_any()
}
