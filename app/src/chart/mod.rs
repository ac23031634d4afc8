//! A chart: its canvas, a legend that toggles series, a tooltip, and the same data as a table.

mod brush;
mod canvas;
mod draw;
mod geometry;
mod legend;
mod palette;
mod picture;
mod state;
mod table;
mod tooltip;

use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use shared::node::{Chart, ChartType};
use web_sys::PointerEvent;

use self::brush::Brush;
use self::geometry::Point;
use self::state::{ChartState, Pointer};
use crate::dom::icon::{self, icon};
use crate::{dom, parts};

pub fn chart(given: Memo<Box<Chart>>) -> AnyView {
    let state = ChartState::new(given);
    let holder = NodeRef::<Div>::new();
    let canvas = NodeRef::<Canvas>::new();
    canvas::keep_drawn(state, holder, canvas);
    let brush = Brush::new(state, given);
    let tooltip = move || {
        let pointer = state.pointer.get().filter(|_| !state.as_table.get());
        pointer.map(|pointer| tooltip::tooltip(state, pointer))
    };
    view! {
        <figure class="chart">
            {top_bar(state, brush, canvas)}
            <div class="plot" node_ref=holder style=move || format!("height: {}px", height(&state.chart.read()))>
                {canvas_view(state, brush, canvas)}
                {overlay(state, brush)}
                {dom::live(tooltip)}
            </div>
            {dom::live(move || brush.toolbar())}
        </figure>
    }
    .into_any()
}

/// In pixels.
fn height(chart: &Chart) -> usize {
    if chart.horizontal {
        (chart.data.labels.len() * 20 + 60).clamp(200, 1_300)
    } else if chart.chart_type == ChartType::Radar || chart.x_axis.title.is_some() {
        300
    } else {
        260
    }
}

fn top_bar(state: ChartState, brush: Brush, canvas: NodeRef<Canvas>) -> impl IntoView {
    let words = state.words;
    let switch = move |_| state.as_table.set(!state.as_table.get_untracked());
    let switch_label = move || {
        if state.as_table.get() { (icon(icon::BARS), words.show_chart) } else { (icon(icon::TABLE), words.show_table) }
    };
    let save_picture = move || {
        if let Some(canvas) = canvas.get_untracked() {
            let _ = picture::save(state, &canvas);
        }
    };
    view! {
        <div class="chart-bar">
            <div class="legend">{dom::live(move || legend::legend(state))}</div>
            <div class="chart-tools">
                <button class="quiet switch" on:click=switch>{dom::live(switch_label)}</button>
                {parts::save_button("PNG", words, save_picture)}
                {parts::save_button("CSV", words, move || brush.save_csv())}
            </div>
        </div>
    }
}

fn canvas_view(state: ChartState, brush: Brush, canvas: NodeRef<Canvas>) -> impl IntoView {
    let on_pointer = move |event: PointerEvent| {
        let at = Point::new(f64::from(event.offset_x()), f64::from(event.offset_y()));
        let is_brushing = brush.on_pointer(&event, at);
        let hover = if is_brushing { None } else { state.targets.read_untracked().at(at) };
        state.pointer.set(hover.map(|hover| Pointer { hover, at }));
    };
    // A finger leaves as it is lifted, and its tooltip is still to be read.
    let on_leave = move |event: PointerEvent| {
        if event.pointer_type() != "touch" {
            state.pointer.set(None);
        }
    };
    view! {
        <canvas
            node_ref=canvas
            role="img"
            aria-label=state.words.title_chart
            hidden=state.as_table
            on:pointermove=on_pointer
            on:pointerdown=on_pointer
            on:pointerup=on_pointer
            on:pointercancel=on_pointer
            on:pointerleave=on_leave
        />
    }
}

/// What lies over the canvas, or in its place.
fn overlay(state: ChartState, brush: Brush) -> AnyView {
    let has_data = Memo::new(move |_| geometry::has_data(&state.chart.read()));
    dom::live(move || {
        if state.as_table.get() {
            Some(table::table(state, brush.zoom.get()))
        } else if has_data.get() {
            brush.outline()
        } else {
            let has_zeros =
                state.chart.read().data.datasets.iter().any(|dataset| dataset.data.iter().any(Option::is_some));
            Some(view! { <p class="placeholder">{if has_zeros { state.words.all_zero } else { state.words.no_data }}</p> }.into_any())
        }
    })
}
