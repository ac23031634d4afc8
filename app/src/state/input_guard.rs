//! A dialog's `Guard`, tied to the browser's clock, focus and pointer.

use leptos::ev;
use leptos::prelude::*;
use shared::protocol::window::UNCOVERED_EVENT;
use web_sys::{Event, MouseEvent};

use super::dialog::DialogState;
use super::guard::Guard;
use crate::dom;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct GuardStatus {
    pub takes_keys: bool,
    pub takes_clicks: bool,
}

#[derive(Clone, Copy)]
pub struct InputGuard {
    /// For the eye and for tests. Each action asks the guard itself, which no late timer can mislead.
    pub status: RwSignal<GuardStatus>,
    guard: StoredValue<Guard>,
    /// Fires when `status` may be out of date.
    changed: Trigger,
    pointer_down_at: StoredValue<f64>,
}

impl InputGuard {
    /// The guard counts from when `on_screen` is true.
    pub fn new(dialog: DialogState, on_screen: Signal<bool>) -> Self {
        let guard = Self {
            status: RwSignal::default(),
            guard: StoredValue::default(),
            changed: Trigger::new(),
            pointer_down_at: StoredValue::new(0.0),
        };
        dom::on_window(ev::focus, move |_| guard.update(Guard::focus));
        dom::on_window(ev::blur, move |_| guard.update(|guard, _| guard.blur()));
        dom::on_window(ev::mousedown, move |_| guard.pointer_down_at.set_value(dom::now()));
        // A window that closes uncovers this one, and the second half of a double click would land here.
        dom::on_window(ev::Custom::<Event>::new(UNCOVERED_EVENT), move |_| guard.update(Guard::uncover));
        // At once, so that no key gets in between a change of the buttons and the guard's restart.
        StoredValue::new(ImmediateEffect::new(move || {
            dialog.revision.track();
            if on_screen.get() {
                guard.update(Guard::restart);
                if document().has_focus().unwrap_or(false) {
                    guard.update(Guard::focus);
                }
            }
        }));
        dom::effect(move || guard.refresh_status());
        guard
    }

    /// Gives `change` the guard and the time.
    pub fn update<T>(self, change: impl FnOnce(&mut Guard, f64) -> T) -> T {
        let result = change(&mut self.guard.write_value(), dom::now());
        self.changed.notify();
        result
    }

    /// A click counts from when the button went down. One from a screen reader has no such moment.
    pub fn takes_click(self, click: &MouseEvent) -> bool {
        let began = if click.detail() > 0 { self.pointer_down_at.get_value() } else { dom::now() };
        self.guard.read_value().takes_click(began)
    }

    /// Makes keys wait again, and runs `action` after `delay` unless the person has done anything since: pressed
    /// a key or a mouse button, or left the window.
    pub fn after_quiet(self, delay: std::time::Duration, action: impl FnOnce() + 'static) {
        self.update(Guard::disarm);
        let arms_at = self.guard.read_value().arms_at();
        let pointer_down_at = self.pointer_down_at.get_value();
        let run_if_quiet = move || {
            if self.guard.try_with_value(Guard::arms_at) == Some(arms_at)
                && self.pointer_down_at.try_get_value() == Some(pointer_down_at)
            {
                action();
            }
        };
        set_timeout(run_if_quiet, delay);
    }

    fn refresh_status(self) {
        self.changed.track();
        let now = dom::now();
        let guard = self.guard.get_value();
        let status = GuardStatus { takes_keys: guard.is_armed(now), takes_clicks: guard.takes_click(now) };
        dom::set_if_changed(self.status, status);
        for from in [guard.arms_at(), guard.clicks_from()].into_iter().flatten() {
            if now < from {
                dom::after(from - now + 1.0, move || self.changed.notify());
            }
        }
    }
}
