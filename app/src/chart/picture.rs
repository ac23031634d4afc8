//! A chart as a PNG, with the background, the legend and the caption that its canvas lacks.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlCanvasElement};

use super::draw::Surface;
use super::geometry::{Ink, Point, Size};
use super::legend::{self, LegendEntry};
use super::palette::css;
use super::state::ChartState;
use crate::dom;

const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 20.0;
const SWATCH_SIZE: f64 = 10.0;
/// From a swatch's left edge to its name, and from that name to the next swatch.
const SPACING: f64 = 16.0;

struct PlacedEntry {
    entry: LegendEntry,
    at: Point,
}

pub fn save(state: ChartState, chart: &HtmlCanvasElement) -> Result<(), JsValue> {
    let Some(mut surface) = Surface::new(document().create_element("canvas")?.unchecked_into()) else { return Ok(()) };
    surface.font_family = dom::style(chart, "font-family");
    paint(state, chart, &surface)?;
    let save_file = Closure::once_into_js(move |file: Blob| spawn_local(state.slot.save(file, "png")));
    surface.canvas.to_blob(save_file.unchecked_ref())
}

fn paint(state: ChartState, chart: &HtmlCanvasElement, surface: &Surface) -> Result<(), JsValue> {
    let Surface { canvas, context, .. } = surface;
    let Size { width, height } = state.size.get_untracked();
    let legend = place_legend(state, surface, width);
    let chart_top = legend.last().map_or(0.0, |last| last.at.y) + LINE_HEIGHT;
    let caption =
        state.chart.read_untracked().plotted.as_ref().map(|plotted| plotted.caption.clone()).unwrap_or_default();
    let caption_room = if caption.is_empty() { 0.0 } else { LINE_HEIGHT };
    let whole = Size { width: width + 2.0 * MARGIN, height: chart_top + height + caption_room + 2.0 * MARGIN };

    let ratio = window().device_pixel_ratio();
    canvas.set_width((whole.width * ratio) as u32);
    canvas.set_height((whole.height * ratio) as u32);
    context.set_transform(ratio, 0.0, 0.0, ratio, MARGIN * ratio, MARGIN * ratio)?;
    surface.use_label_font();

    let palette = state.palette.read_untracked();
    let use_ink = |ink: Ink| context.set_fill_style_str(&css(palette.colour(ink)));
    use_ink(Ink::Surface);
    context.fill_rect(-MARGIN, -MARGIN, whole.width, whole.height);
    for PlacedEntry { entry, at } in legend {
        use_ink(entry.ink);
        context.fill_rect(at.x, at.y, SWATCH_SIZE, SWATCH_SIZE);
        use_ink(Ink::Text);
        context.fill_text_with_max_width(&entry.name, at.x + SPACING, at.y + SWATCH_SIZE, width - SPACING)?;
    }
    use_ink(Ink::Label);
    context.fill_text_with_max_width(&caption, 0.0, chart_top + height + LINE_HEIGHT, width)?;
    context.draw_image_with_html_canvas_element_and_dw_and_dh(chart, 0.0, chart_top, width, height)
}

/// The entries that are switched on, in lines of at most `width`.
fn place_legend(state: ChartState, surface: &Surface, width: f64) -> Vec<PlacedEntry> {
    surface.use_label_font();
    let mut placed = Vec::new();
    let mut at = Point::new(0.0, 0.0);
    for (index, entry) in legend::entries(&state.chart.read_untracked(), state.words).into_iter().enumerate() {
        if state.hidden.read_untracked().contains(&index) {
            continue;
        }
        let room = surface.text_width(&entry.name) + 2.0 * SPACING;
        if at.x > 0.0 && at.x + room > width {
            at = Point::new(0.0, at.y + LINE_HEIGHT);
        }
        placed.push(PlacedEntry { entry, at });
        at.x += room;
    }
    placed
}
