//! A picture in a box that scrolls, at any size.

use leptos::html::Div;
use leptos::prelude::*;
use shared::words::Words;
use web_sys::{Element, HtmlImageElement, WheelEvent};

use super::tools::tool;
use crate::dom;
use crate::dom::icon;

const STEPS: [f64; 12] = [0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0];
/// The room that a scroll bar may take.
const BAR: f64 = 12.0;
/// A picture that would be so many times narrower for showing whole fits its width, and scrolls.
const TALL: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Zoom {
    /// It scrolls, and its child `.sheet` is given the picture's size.
    pub viewport: NodeRef<Div>,
    /// In the picture's own pixels.
    pub size: RwSignal<[f64; 2]>,
    pub factor: Memo<f64>,
    /// None: it fits.
    chosen: RwSignal<Option<f64>>,
}

impl Zoom {
    pub fn new() -> Self {
        let (size, room, chosen) = (RwSignal::new([0.0; 2]), RwSignal::new([0.0; 2]), RwSignal::new(None));
        let factor =
            Memo::new(move |_| chosen.get().unwrap_or_else(|| fitting(size.get(), room.get().map(|side| side - BAR))));
        let zoom = Self { viewport: NodeRef::new(), size, factor, chosen };
        dom::follow_size(zoom.viewport, room);
        dom::effect(move || zoom.size_sheet());
        zoom
    }

    fn sheet(self) -> Option<Element> {
        dom::find(&*self.viewport.get()?, ".sheet").map(Into::into)
    }

    fn size_sheet(self) {
        let ([width, height], factor) = (self.size.get(), self.factor.get());
        let rendering = if factor >= 2.0 { "pixelated" } else { "auto" };
        let style = format!("width: {}px; height: {}px; image-rendering: {rendering}", width * factor, height * factor);
        let _ = self.sheet().map(|sheet| sheet.set_attribute("style", &style));
    }

    pub fn on_load(self, picture: &HtmlImageElement) {
        dom::set_if_changed(self.size, [picture.natural_width(), picture.natural_height()].map(f64::from));
    }

    /// What is at `around`, or else in the middle, stays where it is on the screen.
    pub fn set(self, factor: f64, around: Option<[f64; 2]>) {
        let Some((viewport, sheet)) = untrack(|| self.viewport.get().zip(self.sheet())) else { return };
        let ([left, top, width, height], before) = (dom::rectangle(&viewport), dom::rectangle(&sheet));
        let around = around.unwrap_or([left + width / 2.0, top + height / 2.0]);
        self.chosen.set(Some(factor.clamp(STEPS[0] / 5.0, STEPS[STEPS.len() - 1])));
        untrack(|| self.size_sheet());
        let after = dom::rectangle(&sheet);
        let moved = |axis: usize| {
            after[axis] + (around[axis] - before[axis]) / before[axis + 2] * after[axis + 2] - around[axis]
        };
        self.pan([moved(0), moved(1)]);
    }

    pub fn pan(self, [right, down]: [f64; 2]) {
        if let Some(viewport) = self.viewport.get_untracked() {
            viewport.scroll_by_with_x_and_y(right, down);
        }
    }

    /// With 0, it fits.
    pub fn step(self, steps: i8) {
        let now = self.factor.get_untracked();
        let next = match steps {
            0 => return self.chosen.set(None),
            1.. => STEPS.into_iter().find(|step| *step > now + 0.001),
            _ => STEPS.into_iter().rfind(|step| *step < now - 0.001),
        };
        self.set(next.unwrap_or(now), None);
    }

    /// With Ctrl, which is also how a touchpad's pinch arrives.
    pub fn on_wheel(self, wheel: &WheelEvent) {
        if wheel.ctrl_key() || wheel.meta_key() {
            wheel.prevent_default();
            let by = (-dom::wheel_pixels(wheel)[1].clamp(-30.0, 30.0) / 120.0).exp();
            self.set(self.factor.get_untracked() * by, Some(dom::point_of(wheel)));
        }
    }

    pub fn buttons(self, words: &'static Words) -> AnyView {
        let step =
            |path, title: &str, steps| tool(Some(path), "", Some(title.to_owned()), Box::new(move || self.step(steps)));
        view! {
            <div class="zoom">
                {step(icon::MINUS, words.zoom_out, -1)}
                <button class="quiet" title=words.actual_size on:click=move |_| self.set(1.0, None)>
                    {dom::live(move || format!("{}%", (self.factor.get() * 100.0).round() as u32))}
                </button>
                {step(icon::PLUS, words.zoom_in, 1)}
                {tool(None, words.zoom_to_fit, None, Box::new(move || self.step(0)))}
            </div>
        }
        .into_any()
    }
}

fn fitting([width, height]: [f64; 2], [room_across, room_down]: [f64; 2]) -> f64 {
    let (across, down) = ((room_across / width).min(1.0), room_down / height);
    if down * TALL < across && height > TALL * width { across } else { across.min(down) }.max(STEPS[0] / 5.0)
}
