//! Keeps a chart's canvas up to date with its data, its size and the theme.

use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use shared::node::Chart;
use web_sys::Element;

use super::draw::Surface;
use super::geometry::{self, Hover, Scene, Size};
use super::palette::Palette;
use super::state::ChartState;
use crate::dom;
use crate::dom::look::Look;

/// With this many points only the tooltip follows the pointer, since drawing them all again would lag behind it.
const MANY_POINTS: usize = 3_000;

pub fn keep_drawn(state: ChartState, holder: NodeRef<Div>, canvas: NodeRef<Canvas>) {
    let look = Look::current();
    dom::effect(move || {
        if let Some(holder) = holder.get() {
            follow_size(state, holder.into());
        }
    });
    dom::effect(move || {
        look.changed.track();
        if let Some(surface) = canvas.get().and_then(Surface::new) {
            state.palette.set(Palette::new(&state.chart.read(), &surface.canvas, &surface.context));
        }
    });
    let hover = Memo::new(move |_| {
        let pointer = state.pointer.get()?;
        (point_count(&state.chart.read()) < MANY_POINTS).then_some(pointer.hover)
    });
    dom::effect(move || {
        if let Some(surface) = canvas.get().and_then(Surface::new) {
            draw(state, &surface, hover.get());
        }
    });
}

fn follow_size(state: ChartState, holder: Element) {
    let observed = [holder.clone()];
    let measure = move || {
        let size = Size { width: f64::from(holder.client_width()), height: f64::from(holder.client_height()) };
        dom::set_if_changed(state.size, size);
    };
    measure();
    dom::on_resize(&observed, measure);
}

fn point_count(chart: &Chart) -> usize {
    chart.data.datasets.iter().map(|dataset| dataset.data.len()).sum()
}

fn draw(state: ChartState, surface: &Surface, hover: Option<Hover>) {
    let size = state.size.get();
    surface.use_label_font();
    let plot = geometry::plot(&Scene {
        chart: &state.chart.read(),
        hidden: &state.hidden.read(),
        hover,
        size,
        total_word: state.words.total,
        measure: &|text| surface.text_width(text),
    });
    surface.draw(&plot.shapes, size, &state.palette.read());
    state.targets.set(plot.targets);
}
