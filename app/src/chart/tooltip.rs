//! The values under the pointer.

use leptos::prelude::*;
use shared::node::{Axis, Chart};

use super::geometry::{self, Hover, Ink, Point, Size};
use super::legend::swatch;
use super::state::{ChartState, Pointer, series_name};

const MOST_ROWS: usize = 12;
/// From the pointer, in pixels.
const OFFSET: f64 = 12.0;

pub fn tooltip(state: ChartState, Pointer { hover, at }: Pointer) -> impl IntoView {
    let chart = state.chart.read();
    let hidden = state.hidden.read();
    let listed = (0..chart.data.datasets.len()).filter(|dataset| is_listed(&chart, &hidden, hover, *dataset));
    let rows = listed.take(MOST_ROWS).map(|dataset| {
        view! {
            <li>
                {swatch(state, Ink::Fill { dataset, point: hover.point })}
                <span class="name">{series_name(&chart, dataset, state.words)}</span>
                <b>{value_text(&chart, &hidden, dataset, hover.point)}</b>
            </li>
        }
    });
    view! {
        <div class="tooltip" role="tooltip" style=position(at, state.size.get())>
            <p>{chart.data.labels.get(hover.point).cloned()}</p>
            <ul>{rows.collect_view()}</ul>
        </div>
    }
}

fn is_listed(chart: &Chart, hidden: &[usize], hover: Hover, dataset: usize) -> bool {
    let is_meant = match hover.dataset {
        Some(hovered) => hovered == dataset,
        None => !hidden.contains(&dataset),
    };
    let has_gaps = !chart.plotted.as_ref().is_some_and(|plotted| plotted.joined);
    is_meant && (has_gaps || geometry::value(chart, dataset, hover.point).is_some())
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
    let side =
        if x > width / 2.0 { format!("right: {}px", width - x + OFFSET) } else { format!("left: {}px", x + OFFSET) };
    format!("{side}; top: {y}px; transform: translateY(-{}%)", y / height.max(1.0) * 100.0)
}
