//! A chart as a PNG, with the background and the legend that its canvas lacks.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::{State, entries};
use crate::logic::plot::{FONT, Ink};
use crate::ui::data::Slot;
use crate::ui::dom;

const MARGIN: f64 = 16.0;
const LINE: f64 = 20.0;

pub(super) fn save(state: State, slot: Slot, chart: &HtmlCanvasElement) -> Option<()> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let (font, (width, height), ratio) = (
        format!("{FONT}px {}", dom::style(chart, "font-family")),
        state.size.get_untracked(),
        window().device_pixel_ratio(),
    );
    context.set_font(&font);
    let (mut x, mut y, mut legend) = (0.0, 0.0, Vec::new());
    for (index, (name, dataset, point)) in untrack(|| entries(state)).into_iter().enumerate() {
        let room = context.measure_text(&name).ok()?.width() + 32.0;
        if !state.hidden.read_untracked().contains(&index) {
            (x, y) = if x > 0.0 && x + room > width { (0.0, y + LINE) } else { (x, y) };
            legend.push((x, y, name, Ink::Fill { dataset, point }));
            x += room;
        }
    }
    let whole = (width + 2.0 * MARGIN, y + LINE + height + 2.0 * MARGIN);
    canvas.set_width((whole.0 * ratio) as u32);
    canvas.set_height((whole.1 * ratio) as u32);
    context.set_transform(ratio, 0.0, 0.0, ratio, MARGIN * ratio, MARGIN * ratio).ok()?;
    context.set_font(&font);
    let paint = |ink: Ink| {
        let [red, green, blue] = state.palette.read_untracked().colour(ink);
        context.set_fill_style_str(&format!("rgb({red} {green} {blue})"));
    };
    paint(Ink::Surface);
    context.fill_rect(-MARGIN, -MARGIN, whole.0, whole.1);
    for (x, y, name, ink) in legend {
        paint(ink);
        context.fill_rect(x, y, 10.0, 10.0);
        paint(Ink::Text);
        context.fill_text(&name, x + 16.0, y + 10.0).ok()?;
    }
    context.draw_image_with_html_canvas_element_and_dw_and_dh(chart, 0.0, y + LINE, width, height).ok()?;
    let save = Closure::once_into_js(move |file: JsValue| spawn_local(async move { _ = slot.save(file, "png").await }));
    canvas.to_blob(save.unchecked_ref()).ok()
}
