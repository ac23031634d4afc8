//! A chart's data as a table, for a screen reader or for exact values. If only some points are drawn, it has them all.

use leptos::prelude::*;
use shared::draft::Pointing;
use shared::node::{Chart, ChartData, Table};
use shared::protocol::data::Want;
use shared::words::{Words, fill, grouped};

use super::geometry;
use super::state::{ChartState, series_name};
use crate::dom;
use crate::parts::{self, text_tool};

const PAGE_POINTS: usize = 200;

/// `zoom` is the range that is drawn.
pub fn table(state: ChartState, zoom: Option<[f64; 2]>) -> AnyView {
    let words = state.words;
    let Some(all) = state.chart.read().plotted.as_ref().and_then(|plotted| plotted.all_points) else {
        return parts::table(Memo::new(move |_| Table { sortable: true, ..table_of(&state.chart.read(), words) }));
    };
    let (from, page) = (RwSignal::new(0_usize), RwSignal::new(ChartData::default()));
    dom::effect(move || {
        let asked = from.get();
        let show = move |data: Option<ChartData>| {
            if let Some(data) = data.filter(|_| from.try_get_untracked() == Some(asked)) {
                page.set(data);
            }
        };
        state.slot.fetch(
            Want::Points { from: asked, count: PAGE_POINTS },
            Pointing { x: zoom, ..Pointing::default() },
            show,
        );
    });
    let table = Memo::new(move |_| table_of(&Chart { data: page.get(), ..state.chart.get_untracked() }, words));
    let place = move || {
        let stretch = format!("{}–{}", grouped(from.get() + 1), grouped((from.get() + PAGE_POINTS).min(all)));
        fill(&fill(words.points_shown, stretch), grouped(all))
    };
    let last = (all - 1) / PAGE_POINTS * PAGE_POINTS;
    view! {
        <div class="paged">
            {parts::table(table)}
            <div class="tools">
                <span class="count" role="status">{dom::live(place)}</span>
                {text_tool(words.earlier_points, move || from.set(from.get_untracked().saturating_sub(PAGE_POINTS)))}
                {text_tool(words.later_points, move || from.set((from.get_untracked() + PAGE_POINTS).min(last)))}
            </div>
        </div>
    }
    .into_any()
}

fn table_of(chart: &Chart, words: &Words) -> Table {
    let mut datasets: Vec<usize> = (0..chart.data.datasets.len()).collect();
    datasets.retain(|dataset| !chart.data.datasets[*dataset].data.is_empty());

    let mut columns = vec![chart.x_axis.title.as_deref().unwrap_or(words.label).to_owned()];
    columns.extend(datasets.iter().map(|dataset| series_name(chart, *dataset, words)));

    let mut rows = Vec::new();
    for (point, label) in chart.data.labels.iter().enumerate() {
        let mut cells = vec![label.clone()];
        for &dataset in &datasets {
            cells.push(geometry::value(chart, dataset, point).map(geometry::figure).unwrap_or_default());
        }
        rows.push(cells);
    }
    Table { columns, rows, ..Table::default() }
}
