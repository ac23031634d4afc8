//! Dragging across a chart selects a range, which goes in the answer, and which the host can show in more detail.

use leptos::prelude::*;
use shared::draft::Pointing;
use shared::node::{Chart, ChartType};
use shared::protocol::data::Want;
use shared::words::{fill, grouped};
use web_sys::{Element, PointerEvent};

use super::geometry::{Point, Rect, Region};
use super::state::ChartState;
use crate::dom;
use crate::parts::text_tool;

/// A shorter drag, in pixels, is a click.
const SHORTEST_DRAG: f64 = 4.0;
/// Detail is asked for in steps of so many pixels, so that resizing the window does not ask at every pixel.
const WIDTH_STEP: usize = 350;
/// The width that the host has reduced the given chart to.
const GIVEN_WIDTH: usize = 2 * WIDTH_STEP;

#[derive(Clone, Copy)]
struct Drag {
    start: Point,
    /// None while the pointer is still near the start.
    region: Option<Region>,
}

/// Which of the chart's data is to be drawn, and how finely.
#[derive(Clone, Copy, PartialEq)]
struct Detail {
    zoom: Option<[f64; 2]>,
    pixels: usize,
}

#[derive(Clone, Copy)]
pub struct Brush {
    state: ChartState,
    drag: RwSignal<Option<Drag>>,
    /// The range of positions that is zoomed in on.
    pub zoom: RwSignal<Option<[f64; 2]>>,
    /// How many rows are selected, once the host has counted them.
    count: RwSignal<Option<String>>,
}

impl Brush {
    pub fn new(state: ChartState, given: Memo<Box<Chart>>) -> Self {
        let brush = Self { state, drag: RwSignal::new(None), zoom: RwSignal::new(None), count: RwSignal::new(None) };
        let wanted = Memo::new(move |_| {
            let steps = (state.size.get().width / WIDTH_STEP as f64).round() as usize;
            Detail { zoom: brush.zoom.get(), pixels: (steps * WIDTH_STEP).max(GIVEN_WIDTH) }
        });
        dom::effect(move || brush.fetch_detail(wanted, given));
        dom::effect(move || brush.fetch_count());
        brush
    }

    fn fetch_detail(self, wanted: Memo<Detail>, given: Memo<Box<Chart>>) {
        let detail = wanted.get();
        let has_more = given.read().plotted.as_ref().is_some_and(|plotted| plotted.zooms);
        if !has_more || detail == (Detail { zoom: None, pixels: GIVEN_WIDTH }) {
            dom::set_if_changed(self.state.detail, None);
            return;
        }
        let range = Pointing { x: detail.zoom, ..Pointing::default() };
        self.state.slot.fetch(Want::Plot { pixels: detail.pixels }, range, move |chart: Option<Chart>| {
            if chart.is_some() && wanted.get_untracked() == detail {
                self.state.detail.set(chart);
            }
        });
    }

    fn fetch_count(self) {
        let slot = self.state.slot;
        self.count.set(None);
        let Some(pointing) = slot.pointing.get() else { return };
        if pointing.x.is_none() || !slot.dialog.is_connected() {
            return;
        }
        let counted = pointing.clone();
        let show = move |count: Option<String>| {
            if count.is_some() && slot.pointing.get_untracked() == Some(counted) {
                self.count.set(count);
            }
        };
        slot.fetch_text(Want::Count, pointing, Box::new(show));
    }

    /// Returns whether a drag is going on.
    pub fn on_pointer(self, event: &PointerEvent, at: Point) -> bool {
        if self.state.targets.read_untracked().grid().is_none() {
            return false;
        }
        let kind = event.type_();
        let start = self.drag.get_untracked().map(|drag| drag.start);
        if kind == "pointerdown" && event.button() == 0 && !self.state.slot.dialog.is_past() {
            let _ = event_target::<Element>(event).set_pointer_capture(event.pointer_id());
            self.drag.set(Some(Drag { start: at, region: None }));
            return false;
        }
        let Some(start) = start else { return false };
        let has_moved = start.distance_to(at) >= SHORTEST_DRAG;
        let region = if has_moved { self.region_between(start, at) } else { None };
        if kind == "pointermove" {
            self.drag.set(Some(Drag { start, region }));
            return has_moved;
        }
        self.drag.set(None);
        // A click clears the selection, if there is one.
        if kind == "pointerup" && (has_moved || self.state.slot.pointing.read_untracked().is_some()) {
            self.select(region);
        }
        false
    }

    fn region_between(self, from: Point, to: Point) -> Option<Region> {
        let chart_type = self.state.chart.read_untracked().chart_type;
        let region = self.state.targets.read_untracked().grid()?.brush(from, to, chart_type == ChartType::Histogram)?;
        Some(if chart_type == ChartType::Scatter { region } else { Region { values: None, ..region } })
    }

    fn select(self, region: Option<Region>) {
        self.state.slot.point(|pointing| {
            pointing.x = region.map(|region| region.positions);
            pointing.y = region.and_then(|region| region.values);
            pointing.hidden = self.state.hidden.get_untracked();
        });
    }

    fn selected(self) -> Option<Region> {
        self.state.slot.with_pointing(|pointing| Some(Region { positions: pointing.x?, values: pointing.y }))
    }

    pub fn outline(self) -> Option<AnyView> {
        let region = self.drag.get().and_then(|drag| drag.region).or_else(|| self.selected())?;
        let fills_the_chart = Some(region.positions) == self.zoom.get() && region.values.is_none();
        if fills_the_chart {
            return None;
        }
        let Rect { left, top, right, bottom } = self.state.targets.read().grid()?.outline(region);
        let style = format!("left: {left}px; top: {top}px; width: {}px; height: {}px", right - left, bottom - top);
        Some(view! { <div class="brush" style=style></div> }.into_any())
    }

    /// Saves what is selected, or else all that is in view.
    pub fn save_csv(self) {
        let mut pointing = self.state.slot.pointing_now();
        if pointing.x.is_none() {
            pointing = Pointing {
                x: self.zoom.get_untracked(),
                hidden: self.state.hidden.get_untracked(),
                ..Pointing::default()
            };
        }
        self.state.slot.save_csv(pointing);
    }

    /// The line under the chart. None if it would be empty.
    pub fn toolbar(self) -> Option<AnyView> {
        let words = self.state.words;
        let plotted = self.state.chart.read().plotted.clone()?;
        let selected = self.selected().map(|region| region.positions);
        let zoom = self.zoom.get();

        let mut texts = Vec::new();
        if let Some(count) = self.count.get() {
            texts.push(fill(words.rows_selected, grouped(count)));
        }
        if !plotted.caption.is_empty() {
            texts.push(plotted.caption);
            if selected.is_none() && plotted.zooms {
                texts.push(words.brush_hint.to_owned());
            }
        }
        if texts.is_empty() && selected.is_none() && zoom.is_none() {
            return None;
        }

        let can_zoom_in = plotted.zooms && selected.is_some() && selected != zoom;
        let zoom_in = move || self.zoom.set(self.state.slot.pointing_now().x);
        let toolbar = view! {
            <div class="tools">
                <span class="count" role="status">{texts.join(" · ")}</span>
                {can_zoom_in.then(|| text_tool(words.zoom_in, zoom_in))}
                {zoom.is_some().then(|| text_tool(words.show_whole_chart, move || self.zoom.set(None)))}
                {selected.is_some().then(|| text_tool(words.clear, move || self.select(None)))}
            </div>
        };
        Some(toolbar.into_any())
    }
}
