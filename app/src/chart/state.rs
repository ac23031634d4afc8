//! What the parts of a chart's view share.

use leptos::prelude::*;
use shared::node::Chart;
use shared::words::{Words, fill};

use super::geometry::{Hover, Point, Size, Targets};
use super::palette::Palette;
use crate::parts::Wording;
use crate::state::Slot;

/// Where the pointer is, and what it is on.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub hover: Hover,
    pub at: Point,
}

#[derive(Clone, Copy)]
pub struct ChartState {
    pub slot: Slot,
    pub words: &'static Words,
    /// What is drawn: `detail`, or else the chart as it was given.
    pub chart: Memo<Chart>,
    /// The host's chart for the range that is zoomed in on, at the width that it is drawn.
    pub detail: RwSignal<Option<Chart>>,
    /// What the legend has switched off.
    pub hidden: RwSignal<Vec<usize>>,
    pub as_table: RwSignal<bool>,
    pub palette: RwSignal<Palette>,
    pub size: RwSignal<Size>,
    pub pointer: RwSignal<Option<Pointer>>,
    pub targets: RwSignal<Targets>,
}

impl ChartState {
    pub fn new(given: Memo<Box<Chart>>) -> Self {
        let slot = Slot::new(Signal::derive(move || given.read().plotted.as_ref().map_or(0, |plotted| plotted.slot)));
        let detail = RwSignal::new(None::<Chart>);
        let wording = Wording::current();
        let chart = Memo::new(move |_| {
            let mut chart = detail.get().unwrap_or_else(|| *given.get());
            for text in chart.texts_mut() {
                *text = wording.plain(text);
            }
            chart
        });
        Self {
            slot,
            words: slot.dialog.words(),
            chart,
            detail,
            hidden: RwSignal::new(slot.pointing_now().hidden),
            as_table: RwSignal::new(false),
            palette: RwSignal::default(),
            size: RwSignal::default(),
            pointer: RwSignal::default(),
            targets: RwSignal::default(),
        }
    }
}

pub fn series_name(chart: &Chart, dataset: usize, words: &Words) -> String {
    chart.data.datasets[dataset].label.clone().unwrap_or_else(|| fill(words.series, dataset + 1))
}
