//! What the person can do to a frame, by key or by click, and the guards that each act must pass.

use std::time::Duration;

use leptos::html::Section;
use leptos::prelude::*;
use serde_json::Value;
use shared::dialog::permission::{DENY, EDITED, FEEDBACK};
use shared::field::Field;
use shared::node::{Choices, Node};
use shared::protocol::window::UNCOVERED_EVENT;
use shared::screen::Button;

use crate::logic::guard::Guard;
use crate::logic::toggle;
use crate::ui::dom;
use crate::ui::sheet::Sheet;

/// The buttons of a check. No caller's id starts with `__`.
pub const BACK: &str = "__back";
pub const DISCARD: &str = "__discard";

/// A question that stands in place of the buttons.
#[derive(Clone, PartialEq)]
pub enum Check {
    Discard,
    /// The second step of this button.
    Deliberate(Button),
}

#[derive(Clone, Copy)]
pub struct Controls {
    pub sheet: Sheet,
    pub root: NodeRef<Section>,
    pub check: RwSignal<Option<Check>>,
    /// For the eye and for tests. Each act asks the guard itself, which no late timer can mislead.
    pub armed: RwSignal<bool>,
    pub clickable: RwSignal<bool>,
    /// The button that the arrows are on, where they choose among buttons.
    pub chosen: RwSignal<usize>,
    guard: StoredValue<Guard>,
    /// The guard has changed, so the two signals above may have.
    guarded: Trigger,
    pointer_down_at: StoredValue<f64>,
}

impl Controls {
    pub fn new(sheet: Sheet, root: NodeRef<Section>, shown: Signal<bool>) -> Self {
        let controls = Self {
            sheet,
            root,
            check: RwSignal::new(None),
            armed: RwSignal::new(false),
            clickable: RwSignal::new(false),
            chosen: RwSignal::new(0),
            guard: StoredValue::new(Guard::default()),
            guarded: Trigger::new(),
            pointer_down_at: StoredValue::new(0.0),
        };
        dom::on_window(leptos::ev::focus, move |_| controls.with_guard(Guard::focus));
        dom::on_window(leptos::ev::blur, move |_| controls.with_guard(|guard, _| guard.blur()));
        dom::on_window(leptos::ev::mousedown, move |_| controls.pointer_down_at.set_value(dom::now()));
        // At once, so that no key gets in between a change of the buttons and the guard's restart.
        StoredValue::new(ImmediateEffect::new(move || {
            sheet.revision.track();
            if shown.get() {
                controls.check.set(None);
                controls.with_guard(Guard::restart);
                if document().has_focus().unwrap_or(false) {
                    controls.with_guard(Guard::focus);
                }
            }
        }));
        // A window that closes uncovers this one, and the second half of a double click would land here.
        dom::on_window(leptos::ev::Custom::<web_sys::Event>::new(UNCOVERED_EVENT), move |_| {
            controls.with_guard(Guard::uncover)
        });
        // Someone who is writing a reason to deny does not mean to allow.
        let objects = Memo::new(move |_| sheet.entries.read().get(FEEDBACK).is_some_and(|text| text != ""));
        Effect::new(move || {
            controls.chosen.set(
                sheet
                    .screen
                    .read_untracked()
                    .buttons
                    .iter()
                    .position(|button| objects.get() && button.id == DENY)
                    .unwrap_or(0),
            )
        });
        Effect::new(move || {
            controls.guarded.track();
            let (now, guard) = (dom::now(), controls.guard.get_value());
            for (signal, from) in [(controls.armed, guard.arms_at()), (controls.clickable, guard.clicks_from())] {
                let on = from.is_some_and(|from| now >= from);
                signal.maybe_update(|before| std::mem::replace(before, on) != on);
                from.filter(|_| !on)
                    .into_iter()
                    .for_each(|from| dom::after(from - now + 1.0, move || controls.guarded.notify()));
            }
        });
        controls
    }

    pub fn with_guard<T>(self, action: impl FnOnce(&mut Guard, f64) -> T) -> T {
        let result = action(&mut self.guard.write_value(), dom::now());
        self.guarded.notify();
        result
    }

    /// A click counts from when the button went down. One from a screen reader has no such moment.
    pub fn takes(self, click: &web_sys::MouseEvent) -> bool {
        let began = if click.detail() > 0 { self.pointer_down_at.get_value() } else { dom::now() };
        self.guard.with_value(|guard| guard.takes_click(began))
    }

    /// Does what the button with this `data-answers` does.
    pub fn activate(self, name: &str) {
        match name {
            BACK => self.ask(None),
            DISCARD => self.sheet.cancel(),
            id => self
                .sheet
                .screen
                .get_untracked()
                .buttons
                .iter()
                .filter(|button| button.id == id)
                .for_each(|button| self.press(button)),
        }
    }

    pub fn press(self, button: &Button) {
        let offered = || self.sheet.screen.read().label_of(button, &self.sheet.entries.read()).is_some();
        // Whoever answers "Discard?" with a Y does not approve.
        if !untrack(|| self.sheet.is_ready() && offered() && self.check.get() != Some(Check::Discard)) {
            return;
        }
        if button.cancels() {
            return self.escape();
        }
        if !self.sheet.admits(button) {
            return;
        }
        if button.deliberate && self.check.with_untracked(Option::is_none) {
            // Neither a double click nor a doubled key gets through both steps.
            self.with_guard(Guard::restart);
            return self.ask(Some(Check::Deliberate(button.clone())));
        }
        self.sheet.press(button);
    }

    /// Presses a button unless another key follows at once: then its letter only began a word.
    pub fn press_if_alone(self, button: Button) {
        let arms_at = self.with_guard(|guard, now| {
            guard.disarm(now);
            guard.arms_at()
        });
        let press = move || {
            if self.guard.try_with_value(Guard::arms_at) == Some(arms_at) {
                self.press(&button);
            }
        };
        set_timeout(press, Duration::from_millis(450));
    }

    /// Backs out of a check; else cancels, after asking if that would lose something typed.
    pub fn escape(self) {
        match self.check.get_untracked() {
            Some(_) => self.ask(None),
            None if self.sheet.was_typed_in() => self.ask(Some(Check::Discard)),
            None => self.sheet.cancel(),
        }
    }

    pub fn ask(self, check: Option<Check>) {
        let back_to_field = check.is_none() && self.check.get_untracked() == Some(Check::Discard);
        self.check.set(check);
        if let Some(root) = self.root.get_untracked() {
            let _ = (back_to_field && dom::focus(&root, ".control")) || dom::focus(&root, ".body");
        }
    }

    pub fn can_edit(self) -> bool {
        self.sheet.screen.read_untracked().nodes.iter().any(|node| matches!(node, Node::Editor(_)))
    }

    pub fn is_editing(self) -> bool {
        self.sheet.entries.read().get(EDITED).is_some_and(Value::is_string)
    }

    /// Opens the editor with the text as it came, or if it is open, goes to it.
    pub fn edit(self) {
        let screen = self.sheet.screen.get_untracked();
        let Some(field) = screen.fields().into_iter().find(|field| field.id() == EDITED) else { return };
        self.sheet.enter(EDITED, field.shown(&self.sheet.entries.get_untracked()));
        // After the effects, which make it visible.
        set_timeout(move || self.focus(".editor textarea"), Duration::ZERO);
    }

    pub fn focus(self, selector: &str) {
        self.root.try_get_untracked().flatten().map(|root| dom::focus(&root, selector));
    }

    /// Picks an option, or where several are allowed, turns it on or off.
    pub fn pick(self, choices: &Choices, index: usize) {
        let Some(option) = choices.options.get(index) else {
            return choices
                .other
                .iter()
                .filter(|_| index == choices.options.len())
                .for_each(|_| self.focus("[name=__other]"));
        };
        let shown = self.sheet.entries.with_untracked(|entries| Field::Choices(choices).shown(entries));
        let mut picked = shown.as_array().filter(|_| choices.multiple).cloned().unwrap_or_default();
        toggle(&mut picked, option.id.clone().into());
        self.sheet.enter(&choices.id, picked.into());
        self.focus_option(index);
    }

    pub fn focus_option(self, index: usize) {
        self.focus(&format!(".choice[data-index='{index}']"));
    }
}
