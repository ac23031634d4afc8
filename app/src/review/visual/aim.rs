//! Pointing, by mouse, touch or keys. A layer of ours takes the pointer, so nothing on a page under it can pose as that.

use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use shared::answering::Event;
use shared::mark::Region;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::marks;
use crate::dom;
use crate::state::Controls;

/// In the screen's pixels. A hand moves this much in a click.
const SLOP: f64 = 6.0;
const KEY_STEP: f64 = 12.0;
const MIDDLE_BUTTON: i16 = 1;

/// What becomes of a gesture.
#[derive(Clone, Copy)]
pub enum Gesture {
    /// In the sheet's own pixels. None: the pointer has left.
    Hover(Option<[f64; 2]>),
    Mark(Region),
    /// In the screen's pixels: how far, and where.
    Pan([f64; 2], [f64; 2]),
    Pinch(f64, [f64; 2]),
}

#[derive(Clone, Copy)]
pub struct Aim {
    layer: NodeRef<Div>,
    size: Signal<[f64; 2]>,
    listener: StoredValue<Option<Callback<Gesture>>>,
    controls: Controls,
    /// Where the pointer or the keys are, and where their box began, in the sheet's pixels.
    at: RwSignal<Option<[f64; 2]>>,
    from: RwSignal<Option<[f64; 2]>>,
    is_by_keys: RwSignal<bool>,
    /// Each pointer that is down, by its id, with its place on the screen.
    down: StoredValue<Vec<(i32, [f64; 2])>>,
}

impl Aim {
    pub fn new(size: Signal<[f64; 2]>) -> Self {
        let aim = Self {
            layer: NodeRef::new(),
            size,
            listener: StoredValue::default(),
            controls: Controls::current(),
            at: RwSignal::default(),
            from: RwSignal::default(),
            is_by_keys: RwSignal::default(),
            down: StoredValue::default(),
        };
        dom::on_window(ev::keydown, move |key| aim.on_key(&key));
        aim
    }

    pub fn listen(self, listener: Callback<Gesture>) {
        self.listener.set_value(Some(listener));
    }

    fn tell(self, gesture: Gesture) {
        self.listener.get_value().inspect(|listener| listener.run(gesture));
    }

    /// Whether it is over the sheet, and draws no box.
    pub fn is_over(self) -> bool {
        self.at.read_untracked().is_some() && self.from.read_untracked().is_none() && self.geometry().is_some()
    }

    /// Where the sheet is on the screen, and the screen's pixels for each of its own. None while it takes no pointing.
    fn geometry(self) -> Option<([f64; 4], f64)> {
        let sheet = dom::rectangle(&*self.layer.get_untracked()?);
        (sheet[2] > 0.0 && !self.controls.dialog.is_past()).then(|| (sheet, sheet[2] / self.size.get_untracked()[0]))
    }

    pub fn on_sheet(self, point: [f64; 2]) -> [f64; 2] {
        let Some((sheet, scale)) = self.geometry() else { return [0.0; 2] };
        [0, 1].map(|axis| ((point[axis] - sheet[axis]) / scale).clamp(0.0, self.size.get_untracked()[axis] - 0.01))
    }

    pub fn on_screen(self, [x, y, width, height]: [f64; 4]) -> Option<[f64; 4]> {
        let ([left, top, ..], scale) = self.geometry()?;
        Some([left + x * scale, top + y * scale, width * scale, height * scale])
    }

    fn region(self) -> Option<Region> {
        let (at, (_, scale)) = (self.at.get()?, self.geometry()?);
        Some(match self.from.get().filter(|from| distance(*from, at) * scale > SLOP) {
            Some(from) => Region::between(from, at, self.size.get()),
            None => Region::pin(self.from.get().unwrap_or(at)),
        })
    }

    /// Where the pointer or the keys are. If they are nowhere yet, in the middle of what is in view.
    pub fn mark(self) {
        if self.at.read_untracked().is_none() {
            self.at.set(self.middle());
        }
        if let Some(region) = untrack(|| self.region()) {
            self.from.set(None);
            self.tell(Gesture::Mark(region));
        }
    }

    fn view_box(self) -> Option<[f64; 4]> {
        Some(dom::rectangle(&dom::closest(&*self.layer.get_untracked()?, ".viewport")?))
    }

    fn middle(self) -> Option<[f64; 2]> {
        self.view_box().map(|[left, top, width, height]| self.on_sheet([left + width / 2.0, top + height / 2.0]))
    }

    fn move_to(self, at: Option<[f64; 2]>) {
        self.at.set(at);
        self.tell(Gesture::Hover(at.filter(|_| self.from.read_untracked().is_none())));
    }

    fn on_down(self, pointer: &PointerEvent) {
        if pointer.button() > MIDDLE_BUTTON {
            return;
        }
        let _ = event_target::<Element>(pointer).set_pointer_capture(pointer.pointer_id());
        // The mouse events that follow a tap would take the focus from the new comment.
        if pointer.pointer_type() != "mouse" {
            pointer.prevent_default();
            self.controls.send(Event::PointerDown);
        }
        let mut down = self.down.write_value();
        down.retain(|_| !pointer.is_primary());
        down.push((pointer.pointer_id(), dom::point_of(pointer)));
        let at = Some(self.on_sheet(dom::point_of(pointer)));
        self.from.set(at.filter(|_| down.len() == 1 && pointer.button() != MIDDLE_BUTTON));
        self.at.set(at);
        self.is_by_keys.set(false);
    }

    /// Two fingers, or the middle button, move the sheet.
    fn on_move(self, pointer: &PointerEvent) {
        let (now, before) = (dom::point_of(pointer), self.down.get_value());
        let own = before.iter().position(|(id, _)| *id == pointer.pointer_id());
        let Some(own) = own.filter(|_| self.from.read_untracked().is_none()) else {
            // An engine also tells of a pointer at rest that the sheet has scrolled under.
            if !self.is_by_keys.get_untracked() || pointer.movement_x() != 0 || pointer.movement_y() != 0 {
                dom::set_if_changed(self.is_by_keys, false);
                self.from.update(|from| *from = from.filter(|_| own.is_some()));
                self.move_to(Some(self.on_sheet(now)));
            }
            return;
        };
        self.down.write_value()[own].1 = now;
        let was = before[own].1;
        self.tell(Gesture::Pan([0, 1].map(|axis| (was[axis] - now[axis]) / before.len() as f64), now));
        if let Some((_, other)) = before.iter().find(|(id, _)| *id != pointer.pointer_id()) {
            let middle = [0, 1].map(|axis| now[axis].midpoint(other[axis]));
            self.tell(Gesture::Pinch(distance(now, *other).max(1.0) / distance(was, *other).max(1.0), middle));
        }
    }

    fn on_up(self, pointer: &PointerEvent) {
        let was_down = self.down.write_value().extract_if(.., |(id, _)| *id == pointer.pointer_id()).count() > 0;
        if was_down && self.from.read_untracked().is_some() && pointer.type_() == "pointerup" {
            self.at.set(Some(self.on_sheet(dom::point_of(pointer))));
            self.mark();
        }
        self.from.set(None);
    }

    /// Arrows move by a step, or with Alt by a pixel. With Shift they draw a box.
    fn on_key(self, key: &KeyboardEvent) {
        let is_free =
            dom::is(&event_target(key), "body, .frame, .body, .visual .viewport, .visual .stage-tools button");
        let (Some((_, scale)), Some(view)) = (self.geometry().filter(|_| is_free), self.view_box()) else { return };
        let direction = match key.key().as_str() {
            _ if key.ctrl_key() || key.meta_key() => return,
            "ArrowLeft" => [-1.0, 0.0],
            "ArrowRight" => [1.0, 0.0],
            "ArrowUp" => [0.0, -1.0],
            "ArrowDown" => [0.0, 1.0],
            name @ ("PageUp" | "PageDown") => {
                let down = view[3] * if name == "PageUp" { -0.8 } else { 0.8 };
                key.prevent_default();
                return self.tell(Gesture::Pan([0.0, down], [view[0] + view[2] / 2.0, view[1] + view[3] / 2.0]));
            }
            _ => return,
        };
        key.prevent_default();
        let Some(at) = self.at.get_untracked().or_else(|| self.middle()) else { return };
        self.from.update(|from| *from = key.shift_key().then(|| from.unwrap_or(at)));
        let step = if key.alt_key() { scale } else { KEY_STEP };
        let Some([x, y, ..]) = self.on_screen([at[0], at[1], 0.0, 0.0]) else { return };
        let wanted = [x + direction[0] * step, y + direction[1] * step];
        self.is_by_keys.set(true);
        self.move_to(Some(self.on_sheet(wanted)));
        let beyond = [0, 1].map(|axis| {
            let start = view[axis] + 2.0 * KEY_STEP;
            wanted[axis] - wanted[axis].min(start + view[axis + 2] - 4.0 * KEY_STEP).max(start)
        });
        self.tell(Gesture::Pan(beyond, wanted));
    }

    pub fn view(self) -> AnyView {
        let drawn = move || {
            let region = self.region().filter(|region| self.is_by_keys.get() || region.size().is_some())?;
            let style = marks::style(marks::rectangle_of(region), self.size.get());
            Some(view! { <div class="pointed drawn" data-pin=region.size().is_none() style=style></div> })
        };
        let on_leave = move |_| {
            if !self.is_by_keys.get_untracked() && self.down.read_value().is_empty() {
                self.move_to(None);
            }
        };
        view! {
            <div
                class="aim"
                node_ref=self.layer
                hidden=self.controls.dialog.is_past()
                on:pointerdown=move |pointer| self.on_down(&pointer)
                on:pointermove=move |pointer| self.on_move(&pointer)
                on:pointerup=move |pointer| self.on_up(&pointer)
                on:pointercancel=move |pointer| self.on_up(&pointer)
                on:pointerleave=on_leave
            >
                {dom::live(drawn)}
            </div>
        }
        .into_any()
    }
}

fn distance(one: [f64; 2], other: [f64; 2]) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}
