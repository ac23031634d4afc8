//! The values under the pointer.

use leptos::prelude::*;
use shared::node::{Axis, Chart};

use super::geometry::{self, Ink, Point, Reading, Size};
use super::legend::swatch;
use super::state::{ChartState, Pointer, series_name};

const MOST_ROWS: usize = 12;
/// From the pointer, in pixels.
const OFFSET: f64 = 12.0;
/// In a narrow chart it rather covers the pointer than has less room than this.
const LEAST_ROOM: f64 = 260.0;
/// In characters.
const NAME_WIDTH: usize = 28;

pub fn tooltip(state: ChartState, Pointer { hover, at }: Pointer) -> impl IntoView {
    let chart = state.chart.read();
    let hidden = state.hidden.read();
    let names: Vec<String> =
        (0..chart.data.datasets.len()).map(|dataset| series_name(&chart, dataset, state.words)).collect();
    let names = geometry::short_names(&names, NAME_WIDTH);
    let mut readings = geometry::readings(&chart, &hidden, hover);
    let left_out = readings.split_off(readings.len().min(MOST_ROWS)).len();
    let rows = readings.into_iter().map(|Reading { dataset, point }| {
        let its_label = chart.data.labels.get(point).filter(|label| Some(*label) != chart.data.labels.get(hover.point));
        view! {
            <li>
                {swatch(state, Ink::Fill { dataset, point })}
                <span class="name">{names[dataset].clone()}</span>
                {its_label.map(|label| view! { <small>{label.clone()}</small> })}
                <b>{value_text(&chart, &hidden, dataset, point)}</b>
            </li>
        }
    });
    view! {
        <div class="tooltip" role="tooltip" style=position(at, state.size.get())>
            <p>{chart.data.labels.get(hover.point).cloned()}</p>
            <ul>{rows.collect_view()}</ul>
            {(left_out > 0).then(|| format!("+{left_out}"))}
        </div>
    }
}

fn value_text(chart: &Chart, hidden: &[usize], dataset: usize, point: usize) -> String {
    let Some(value) = geometry::value(chart, dataset, point) else { return "–".to_owned() };
    let text = with_unit(geometry::figure(value), &chart.y_axis);
    if chart.chart_type.is_round()
        && let Some(share) = geometry::shares(chart, dataset, hidden).iter().find(|share| share.point == point)
    {
        return format!("{text} ({:.1}%)", share.fraction * 100.0);
    }
    text
}

fn with_unit(figure: String, axis: &Axis) -> String {
    match axis.unit.as_deref() {
        None => figure,
        Some("%") => figure + "%",
        Some(unit) => format!("{figure} {unit}"),
    }
}

/// A style that puts the tooltip on the side of the pointer that has the room, and slides it so as to stay inside.
fn position(Point { x, y }: Point, Size { width, height }: Size) -> String {
    let side = if x > width / 2.0 { ("right", width - x) } else { ("left", x) };
    let from_side = (side.1 + OFFSET).min(width - LEAST_ROOM).max(0.0);
    format!(
        "{}: {from_side}px; max-width: {}px; top: {y}px; transform: translateY(-{}%)",
        side.0,
        width - from_side,
        y / height.max(1.0) * 100.0
    )
}
