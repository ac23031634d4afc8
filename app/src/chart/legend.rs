//! A chart's legend, whose buttons switch series or slices on and off.

use leptos::prelude::*;
use shared::node::Chart;
use shared::words::Words;

use super::geometry::{self, Ink};
use super::palette::css;
use super::state::{ChartState, series_name};
use crate::state::toggle;

/// In characters.
const NAME_WIDTH: usize = 80;

pub struct LegendEntry {
    pub name: String,
    pub ink: Ink,
}

/// One for each dataset, or in a pie, for each label.
pub fn entries(chart: &Chart, words: &Words) -> Vec<LegendEntry> {
    let datasets = 0..chart.data.datasets.len();
    let mut entries = Vec::new();
    if chart.chart_type.is_round() {
        for (point, label) in chart.data.labels.iter().enumerate() {
            let ring = datasets.clone().find(|dataset| geometry::value(chart, *dataset, point).is_some());
            entries.push(LegendEntry { name: label.clone(), ink: Ink::Fill { dataset: ring.unwrap_or(0), point } });
        }
    } else {
        for dataset in datasets {
            entries
                .push(LegendEntry { name: series_name(chart, dataset, words), ink: Ink::Fill { dataset, point: 0 } });
        }
    }
    let names = geometry::short_names(&entries.iter().map(|entry| entry.name.clone()).collect::<Vec<_>>(), NAME_WIDTH);
    entries.into_iter().zip(names).map(|(entry, name)| LegendEntry { name, ..entry }).collect()
}

pub fn legend(state: ChartState) -> impl IntoView {
    let entries = entries(&state.chart.read(), state.words);
    entries.into_iter().enumerate().map(|(index, entry)| button(state, index, entry)).collect_view()
}

fn button(state: ChartState, index: usize, LegendEntry { name, ink }: LegendEntry) -> impl IntoView {
    let is_on = move || (!state.hidden.read().contains(&index)).to_string();
    let switch = move |_| {
        toggle(&mut state.hidden.write(), index);
        // What does not show is not selected.
        if state.slot.pointing.read_untracked().is_some() && !state.slot.dialog.is_past() {
            state.slot.point(|pointing| pointing.hidden = state.hidden.get_untracked());
        }
    };
    view! {
        <button class="quiet" aria-pressed=is_on on:click=switch>
            {swatch(state, ink)}
            <span class="name">{name}</span>
        </button>
    }
}

pub fn swatch(state: ChartState, ink: Ink) -> impl IntoView {
    let style = move || format!("--colour: {}", css(state.palette.read().colour(ink)));
    view! { <span class="swatch" style=style></span> }
}
