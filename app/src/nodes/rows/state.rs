//! Which of a table's rows the page has, and which the person has picked.
//!
//! A row's place is its index among the filtered and sorted rows. Its number is where it stands in the file.

use std::collections::BTreeSet;
use std::time::Duration;

use leptos::prelude::*;
use shared::draft::{Pointing, Sort};
use shared::limits;
use shared::protocol::data::Want;
use shared::widget::Rows;
use shared::words::{fill, grouped};

use crate::dom;
use crate::state::{Notice, Slot, toggle};

const ROWS_PER_FETCH: usize = 200;
/// However tall its window, a table shows no more at once.
pub const MOST_ROWS_IN_VIEW: usize = 120;
/// So many of those lie above the view.
const ROWS_FETCHED_ABOVE: usize = 40;
const RETRY_DELAY: Duration = Duration::from_secs(3);

/// Which rows show, and in what order.
#[derive(Clone, Default, PartialEq)]
pub struct Ordering {
    pub filter: String,
    pub sort: Option<Sort>,
}

impl Ordering {
    fn of(pointing: &Pointing) -> Self {
        Self { filter: pointing.filter.clone(), sort: pointing.sort }
    }

    fn to_pointing(&self) -> Pointing {
        Pointing { filter: self.filter.clone(), sort: self.sort, ..Pointing::default() }
    }
}

#[derive(Clone, Copy)]
pub struct RowsState {
    pub slot: Slot,
    /// What the person has asked for.
    pub ordering: Memo<Ordering>,
    pub rows: RwSignal<Rows>,
    pub first_in_view: RwSignal<usize>,
    /// How many rows there is room for.
    pub in_view: RwSignal<usize>,
    /// The number of the row that is open.
    pub opened: RwSignal<Option<usize>>,
    pub fetching: RwSignal<bool>,
    /// What `rows` were fetched for.
    fetched_ordering: StoredValue<Ordering>,
    /// The number of the row that was last clicked, where a range starts.
    anchor: StoredValue<Option<usize>>,
}

impl RowsState {
    /// `given` has the first rows, in the file's own order.
    pub fn new(given: Memo<Rows>) -> Self {
        let slot = Slot::new(Signal::derive(move || given.read().slot));
        let state = Self {
            slot,
            ordering: Memo::new(move |_| slot.with_pointing(Ordering::of)),
            rows: RwSignal::new(given.get_untracked()),
            first_in_view: RwSignal::new(0),
            in_view: RwSignal::new(0),
            opened: RwSignal::new(None),
            fetching: RwSignal::new(false),
            fetched_ordering: StoredValue::default(),
            anchor: StoredValue::new(None),
        };
        let on_patch = move |rows: &Rows, _: Option<&Rows>, _| state.take_rows(rows.clone(), Ordering::default());
        Effect::watch(move || given.get(), on_patch, false);
        dom::effect(move || state.fetch_if_needed());
        state
    }

    pub fn rows_out_of_view(self) -> usize {
        self.rows.read().matching.saturating_sub(self.in_view.get())
    }

    pub fn picked_count(self) -> usize {
        self.slot.with_pointing(|pointing| pointing.rows.len())
    }

    pub fn is_picked(self, number: usize) -> bool {
        self.slot.with_pointing(|pointing| pointing.rows.contains(&number))
    }

    pub fn toggle_row(self, number: usize) {
        self.anchor.set_value(Some(number));
        self.slot.point(|pointing| toggle(&mut pointing.rows, number));
    }

    /// Picks every row that shows from the one that was last clicked to this one. Only the host knows their numbers.
    pub fn pick_up_to(self, number: usize) {
        let want = Want::Between { first: self.anchor.get_value().unwrap_or(number), second: number };
        self.slot.fetch(want, self.fetched_ordering.read_value().to_pointing(), move |range| {
            if let Some(range) = range {
                self.add_range(range, number);
            }
        });
    }

    /// `range` is None if it is too long by itself.
    fn add_range(self, range: Option<Vec<usize>>, last_clicked: usize) {
        let picked = self.slot.pointing_now().rows;
        let all = range.map(|range| picked.into_iter().chain(range).collect::<BTreeSet<usize>>());
        if let Some(all) = all.filter(|all| all.len() <= limits::PICKED_ROWS) {
            self.anchor.set_value(Some(last_clicked));
            self.slot.point(|pointing| pointing.rows = all.into_iter().collect());
        } else {
            let dialog = self.slot.dialog;
            dialog.notify(Notice::Failed(fill(dialog.words().too_many_rows, grouped(limits::PICKED_ROWS))));
        }
    }

    fn take_rows(self, rows: Rows, ordering: Ordering) {
        self.fetched_ordering.set_value(ordering);
        self.rows.set(rows);
    }

    /// One request at a time, and after each it looks again, so fast typing or scrolling queues nothing up.
    fn fetch_if_needed(self) {
        let ordering = self.ordering.get();
        let first = self.first_in_view.get();
        let is_current = covers_view(&self.rows.read(), first, self.in_view.get())
            && *self.fetched_ordering.read_value() == ordering;
        if !self.slot.dialog.is_connected() || self.fetching.get() || is_current {
            return;
        }
        self.fetching.set(true);
        let want = Want::Rows { from: first.saturating_sub(ROWS_FETCHED_ABOVE), count: ROWS_PER_FETCH };
        self.slot.fetch(want, ordering.to_pointing(), move |rows| match rows {
            Some(rows) => {
                self.take_rows(rows, ordering);
                self.fetching.set(false);
            }
            None => set_timeout(move || dom::set_if_changed(self.fetching, false), RETRY_DELAY),
        });
    }
}

fn covers_view(rows: &Rows, first: usize, in_view: usize) -> bool {
    let end_of_view = (first + in_view).min(rows.matching);
    rows.from <= first && end_of_view <= rows.from + rows.rows.len()
}
