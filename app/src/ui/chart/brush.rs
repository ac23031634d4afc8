//! Dragging across a chart selects a range, which goes in the answer, and which the host can show in more detail.

use leptos::prelude::*;
use serde_json::{Value, json};
use shared::node::{Chart, ChartType, Node};
use shared::words::{fill, grouped};
use web_sys::{Element, PointerEvent};

use super::State;
use crate::logic::plot::{Point, Targets};
use crate::ui::data::{Slot, tool};

/// A shorter drag, in pixels, is a click.
const DRAG: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) slot: Slot,
    state: State,
    /// Where the button went down, and what is brushed so far.
    drag: RwSignal<Option<(Point, Value)>>,
    /// The range that is zoomed in on, or null.
    zoom: RwSignal<Value>,
    count: RwSignal<Option<String>>,
}

fn pair(value: &Value) -> Option<[f64; 2]> {
    Some([value[0].as_f64()?, value[1].as_f64()?])
}

impl Brush {
    /// `detail` gets the chart for the range that is zoomed in on, at the width that it is drawn.
    pub(super) fn new(state: State, given: Memo<Box<Chart>>, detail: RwSignal<Option<Box<Chart>>>) -> Self {
        let slot = Slot::new(Signal::derive(move || given.read().plotted.as_ref().map_or(0, |plotted| plotted.slot)));
        let brush =
            Self { slot, state, drag: RwSignal::new(None), zoom: RwSignal::default(), count: RwSignal::new(None) };
        // In steps, so that resizing the window does not ask at every pixel.
        let wanted = Memo::new(
            move |_| json!({"want": "plot", "pixels": (state.size.get().0 / 350.0).round().max(2.0) as u32 * 350, "x": brush.zoom.get()}),
        );
        Effect::new(move || {
            let (want, zooms) = (wanted.get(), given.read().plotted.as_ref().is_some_and(|plotted| plotted.zooms));
            if !zooms || want["x"].is_null() && want["pixels"] == 700 {
                return detail.maybe_update(|detail| detail.take().is_some());
            }
            slot.ask_node(want.clone(), json!({"x": want["x"]}), move |reply| {
                if let Some(Node::Chart(chart)) = reply.filter(|_| wanted.get_untracked() == want) {
                    detail.set(Some(chart));
                }
            });
        });
        Effect::new(move || {
            let pointing = slot.pointing.get();
            brush.count.set(None);
            if pointing["x"].is_array() && slot.sheet.outlet.connected.get() {
                let show = move |count: Option<String>| {
                    brush
                        .count
                        .update(|own| *own = count.filter(|_| slot.pointing.get_untracked() == pointing).or(own.take()))
                };
                slot.ask_text(json!({"want": "count"}), slot.pointing.get_untracked(), Box::new(show));
            }
        });
        brush
    }

    /// Takes a pointer's event. Returns whether a drag is going on.
    pub(super) fn follow(self, event: &PointerEvent, at: Point) -> bool {
        let start = self.drag.read_untracked().as_ref().map(|(start, _)| *start);
        let (targets, chart_type) = (self.state.targets.read_untracked(), self.state.chart.read_untracked().chart_type);
        let Targets::Grid(grid, _) = &*targets else { return false };
        let dragged = start.filter(|start| (start.0 - at.0).hypot(start.1 - at.1) >= DRAG);
        let brushed = dragged.and_then(|start| grid.brush(start, at, chart_type == ChartType::Histogram));
        let brushed =
            brushed.map_or(Value::Null, |[x, y]| json!({"x": x, "y": (chart_type == ChartType::Scatter).then_some(y)}));
        match (event.type_().as_str(), start) {
            ("pointerdown", _) if event.button() == 0 && !self.slot.sheet.is_past() => {
                let _ = event_target::<Element>(event).set_pointer_capture(event.pointer_id());
                self.drag.set(Some((at, Value::Null)));
            }
            ("pointermove", Some(start)) => self.drag.set(Some((start, brushed))),
            (ending, Some(_)) => {
                self.drag.set(None);
                if ending == "pointerup" && (dragged.is_some() || !self.slot.pointing.read_untracked().is_null()) {
                    self.select(&brushed);
                }
                return false;
            }
            _ => {}
        }
        dragged.is_some()
    }

    fn select(self, brushed: &Value) {
        ["x", "y"].into_iter().for_each(|key| self.slot.point(key, brushed[key].clone()));
    }

    pub(super) fn outline(self) -> Option<AnyView> {
        let dragging = self.drag.get().map(|(_, brushed)| brushed).filter(|brushed| !brushed.is_null());
        let brushed = dragging.unwrap_or_else(|| self.slot.pointing.get());
        let Targets::Grid(grid, _) = &*self.state.targets.read() else { return None };
        let [(left, top), (right, bottom)] = grid.frame(
            pair(&brushed["x"]).filter(|_| brushed["x"] != self.zoom.get() || brushed["y"].is_array())?,
            pair(&brushed["y"]),
        );
        let style = format!("left: {left}px; top: {top}px; width: {}px; height: {}px", right - left, bottom - top);
        Some(view! { <div class="brush" style=style></div> }.into_any())
    }

    /// What is selected, or else all that is in view.
    pub(super) fn save_csv(self) {
        let pointing = self.slot.pointing.get_untracked();
        self.slot.save_csv(if pointing["x"].is_array() { pointing } else { json!({"x": self.zoom.get_untracked()}) });
    }

    pub(super) fn tools(self) -> AnyView {
        let (words, slot) = (self.state.words, self.slot);
        let row = move || {
            let (plotted, range, zoom) =
                (self.state.chart.read().plotted.clone()?, slot.pointing.read()["x"].clone(), self.zoom.get());
            let hint = (range.is_null() && plotted.zooms && !plotted.caption.is_empty()).then_some(words.brush_hint);
            let selected = self.count.get().map(|count| fill(words.rows_selected, grouped(count)));
            let texts: Vec<String> = selected
                .into_iter()
                .chain([plotted.caption])
                .chain(hint.map(str::to_owned))
                .filter(|text| !text.is_empty())
                .collect();
            let button =
                |shows: bool, text: &'static str, action: Box<dyn Fn()>| shows.then(|| tool(None, text, None, action));
            (!texts.is_empty() || !range.is_null() || !zoom.is_null()).then(|| view! {
                <div class="tools">
                    <span class="count" role="status">{texts.join(" · ")}</span>
                    {button(plotted.zooms && !range.is_null() && range != zoom, words.zoom_in, Box::new(move || self.zoom.set(slot.pointing.get_untracked()["x"].clone())))}
                    {button(!zoom.is_null(), words.zoom_out, Box::new(move || self.zoom.set(Value::Null)))}
                    {button(!range.is_null(), words.clear, Box::new(move || self.select(&Value::Null)))}
                </div>
            })
        };
        row.into_any()
    }
}
