//! A chart: its canvas, a legend that toggles series, a tooltip, and the same data as a table.

mod brush;
mod draw;
mod palette;
mod picture;

use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use shared::limits;
use shared::node::{Axis, Chart, ChartType, Table};
use shared::words::{Words, fill};
use wasm_bindgen::JsCast;

use self::brush::Brush;
use self::draw::Surface;
use self::palette::Palette;
use super::icon::{self, icon};
use super::look::Look;
use super::{dom, node};
use crate::logic::plot::scale::figure;
use crate::logic::plot::{self, FONT, Hover, Ink, Point, Scene, Targets, round};

const TOOLTIP_ROWS: usize = 12;

#[derive(Clone, Copy)]
struct State {
    chart: Memo<Chart>,
    words: &'static Words,
    hidden: RwSignal<Vec<usize>>,
    palette: RwSignal<Palette>,
    size: RwSignal<(f64, f64)>,
    pointer: RwSignal<Option<(Hover, Point)>>,
    targets: RwSignal<Targets>,
}

pub fn chart(given: Memo<Box<Chart>>) -> AnyView {
    let (words, detail) = (node::words(), RwSignal::new(None::<Box<Chart>>));
    let chart = Memo::new(move |_| *detail.get().unwrap_or_else(|| given.get()));
    let state = State {
        chart,
        words,
        hidden: RwSignal::default(),
        palette: RwSignal::default(),
        size: RwSignal::default(),
        pointer: RwSignal::default(),
        targets: RwSignal::default(),
    };
    let (holder, canvas) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new());
    keep_drawn(state, holder, canvas);
    let brush = Brush::new(state, given, detail);
    let point = move |event: web_sys::PointerEvent| {
        let at = (f64::from(event.offset_x()), f64::from(event.offset_y()));
        let brushing = brush.follow(&event, at);
        state.pointer.set(state.targets.read_untracked().at(at).filter(|_| !brushing).map(|hover| (hover, at)));
    };
    let as_table = RwSignal::new(false);
    let has_data = Memo::new(move |_| plot::has_data(&chart.read()));
    let overlay = move || match (as_table.get(), has_data.get()) {
        (true, _) => Some(node::table(Memo::new(move |_| tabulate(&chart.read(), words)))),
        (false, false) => Some(view! { <p class="placeholder">{words.no_data}</p> }.into_any()),
        (false, true) => brush.outline(),
    };
    let switch = move || {
        if as_table.get() { (icon(icon::BARS), words.show_chart) } else { (icon(icon::TABLE), words.show_table) }
    };
    let height = move || match &*chart.read() {
        chart if chart.horizontal => (chart.data.labels.len() * 20 + 60).clamp(200, 1_300),
        chart if chart.chart_type == ChartType::Radar || chart.x_axis.title.is_some() => 300,
        _ => 260,
    };
    view! {
        <figure class="chart">
            <div class="chart-bar">
                <div class="legend">{dom::live(move || legend(state))}</div>
                <button class="quiet switch" on:click=move |_| as_table.update(|shown| *shown = !*shown)>{switch}</button>
                {brush.slot.save_button("PNG", move || _ = canvas.get_untracked().and_then(|canvas| picture::save(state, brush.slot, &canvas)))}
                {brush.slot.save_button("CSV", move || brush.save_csv())}
            </div>
            <div class="plot" node_ref=holder style=move || format!("height: {}px", height())>
                <canvas
                    node_ref=canvas
                    role="img"
                    aria-label=words.title_chart
                    hidden=as_table
                    on:pointermove=point
                    on:pointerdown=point
                    on:pointerup=point
                    on:pointercancel=point
                    on:pointerleave=move |event| state.pointer.update(|pointer| *pointer = pointer.filter(|_| event.pointer_type() == "touch"))
                />
                {overlay}
                {dom::live(move || state.pointer.get().filter(|_| !as_table.get()).map(|(hover, at)| tooltip(state, hover, at)))}
            </div>
            {brush.tools()}
        </figure>
    }
    .into_any()
}

/// Draws the chart now, and again whenever anything that it shows has changed.
fn keep_drawn(state: State, holder: NodeRef<Div>, canvas: NodeRef<Canvas>) {
    let look = expect_context::<Look>();
    let surface = move || {
        let canvas = canvas.get()?;
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        Some(Surface { font_family: dom::style(&canvas, "font-family"), canvas, context })
    };
    dom::effect(move || {
        let holder = holder.get()?;
        let measured = holder.clone();
        let measure = move || {
            let size = (f64::from(measured.client_width()), f64::from(measured.client_height()));
            state.size.try_maybe_update(|before| (std::mem::replace(before, size) != size, ()));
        };
        measure();
        dom::on_resize(&[&holder], measure);
        Some(())
    });
    dom::effect(move || {
        look.changed.track();
        surface().map(|surface| state.palette.set(Palette::new(&state.chart.read(), &surface.canvas, &surface.context)))
    });
    // Only the tooltip follows the pointer over many points, since drawing them all again would lag behind it.
    let is_light =
        move || state.chart.read().data.datasets.iter().map(|dataset| dataset.data.len()).sum::<usize>() < 3_000;
    let hover = Memo::new(move |_| state.pointer.get().map(|(hover, _)| hover).filter(|_| is_light()));
    dom::effect(move || {
        let (surface, size) = (surface()?, state.size.get());
        surface.context.set_font(&format!("{FONT}px {}", surface.font_family));
        let measure = |text: &str| surface.context.measure_text(text).map_or(0.0, |metrics| metrics.width());
        let plot = Scene {
            chart: &state.chart.read(),
            hidden: &state.hidden.read(),
            hover: hover.get(),
            size,
            measure: &measure,
        }
        .plot();
        surface.draw(&plot.shapes, size, &state.palette.read());
        state.targets.set(plot.targets);
        Some(())
    });
}

fn series_name(chart: &Chart, dataset: usize, words: &Words) -> String {
    chart.data.datasets[dataset].label.clone().unwrap_or_else(|| fill(words.series, dataset + 1))
}

fn swatch(state: State, dataset: usize, point: usize) -> impl IntoView {
    let style = move || {
        let [red, green, blue] = state.palette.read().colour(Ink::Fill { dataset, point });
        format!("--colour: rgb({red} {green} {blue})")
    };
    view! { <span class="swatch" style=style></span> }
}

/// Each name in the legend, with the dataset and the point that give its colour.
fn entries(state: State) -> Vec<(String, usize, usize)> {
    let chart = state.chart.read();
    let datasets = 0..chart.data.datasets.len();
    if chart.chart_type.is_round() {
        let ring_with =
            |point: usize| datasets.clone().find(|dataset| plot::value(&chart, *dataset, point).is_some()).unwrap_or(0);
        chart.data.labels.iter().enumerate().map(|(point, label)| (label.clone(), ring_with(point), point)).collect()
    } else {
        datasets.map(|dataset| (series_name(&chart, dataset, state.words), dataset, 0)).collect()
    }
}

fn legend(state: State) -> impl IntoView {
    let entry = |(index, (name, dataset, point)): (usize, (String, usize, usize))| {
        let toggle = move |hidden: &mut Vec<usize>| crate::logic::toggle(hidden, index);
        view! {
            <button class="quiet" title=name.clone() aria-pressed=move || (!state.hidden.read().contains(&index)).to_string() on:click=move |_| state.hidden.update(toggle)>
                {swatch(state, dataset, point)}
                <span class="name">{name.clone()}</span>
            </button>
        }
    };
    entries(state).into_iter().enumerate().map(entry).collect_view()
}

fn tooltip(state: State, Hover { point, dataset: ring }: Hover, (x, y): Point) -> impl IntoView {
    let (chart, hidden) = (state.chart.read(), state.hidden.read());
    let shown = (0..chart.data.datasets.len())
        .filter(|dataset| ring.map_or(!hidden.contains(dataset), |ring| ring == *dataset))
        .filter(|dataset| {
            plot::value(&chart, *dataset, point).is_some()
                || !chart.plotted.as_ref().is_some_and(|plotted| plotted.joined)
        });
    let row = |dataset: usize| {
        let mut value = plot::value(&chart, dataset, point)
            .map_or_else(|| "–".to_owned(), |value| with_unit(figure(value), &chart.y_axis));
        if let Some((_, share)) = ring
            .filter(|_| chart.chart_type.is_round())
            .and_then(|_| round::shares(&chart, dataset, &hidden).into_iter().find(|(own, _)| *own == point))
        {
            value = format!("{value} ({:.1}%)", share * 100.0);
        }
        view! { <li>{swatch(state, dataset, point)}<span class="name">{series_name(&chart, dataset, state.words)}</span><b>{value}</b></li> }
    };
    // It sits on the side of the pointer that has the room, and slides so as to stay inside.
    let (width, height) = state.size.get();
    let side = if x > width / 2.0 { format!("right: {}px", width - x + 12.0) } else { format!("left: {}px", x + 12.0) };
    let style = format!("{side}; top: {y}px; transform: translateY(-{}%)", y / height.max(1.0) * 100.0);
    view! {
        <div class="tooltip" role="tooltip" style=style>
            <p>{chart.data.labels.get(point).cloned()}</p>
            <ul>{shown.take(TOOLTIP_ROWS).map(row).collect_view()}</ul>
        </div>
    }
}

fn with_unit(figure: String, axis: &Axis) -> String {
    match axis.unit.as_deref() {
        None => figure,
        Some("%") => figure + "%",
        Some(unit) => format!("{figure} {unit}"),
    }
}

fn tabulate(chart: &Chart, words: &Words) -> Table {
    let datasets = || (0..chart.data.datasets.len()).filter(|dataset| !chart.data.datasets[*dataset].data.is_empty());
    let row = |(point, label): (usize, &String)| {
        let values = datasets().map(|dataset| plot::value(chart, dataset, point).map(figure).unwrap_or_default());
        [label.clone()].into_iter().chain(values).collect()
    };
    Table {
        columns: [words.label.to_owned()]
            .into_iter()
            .chain(datasets().map(|dataset| series_name(chart, dataset, words)))
            .collect(),
        rows: chart.data.labels.iter().enumerate().take(limits::CHART_POINTS * 2).map(row).collect(),
        sortable: true,
        ..Table::default()
    }
}
