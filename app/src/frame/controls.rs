//! What a frame's buttons do, whether a key or a click has pressed them.

use std::time::Duration;

use leptos::prelude::*;
use shared::dialog::permission::DENY;
use shared::screen::Button;

use crate::dom;
use crate::state::{Actions, DialogState, Guard, InputGuard};

/// The ids of a confirmation's buttons. No caller's id starts with `__`.
pub const BACK: &str = "__back";
pub const DISCARD: &str = "__discard";

/// A key that follows a letter within this time shows that the letter only began a word.
const LONE_KEY_DELAY: Duration = Duration::from_millis(450);

/// A question that stands in place of the buttons.
#[derive(Clone, PartialEq)]
pub enum Confirmation {
    Discard,
    /// The second step of this button.
    Deliberate(Button),
}

#[derive(Clone, Copy)]
pub struct Controls {
    pub dialog: DialogState,
    pub guard: InputGuard,
    pub actions: Actions,
    pub confirmation: RwSignal<Option<Confirmation>>,
    /// The index of the button that the arrows are on, where they choose among buttons.
    pub chosen: RwSignal<usize>,
}

impl Controls {
    pub fn new(actions: Actions) -> Self {
        let Actions { dialog, guard, .. } = actions;
        let controls = Self { dialog, guard, actions, confirmation: RwSignal::new(None), chosen: RwSignal::new(0) };
        // At once, so that no key confirms a button that has since changed.
        StoredValue::new(ImmediateEffect::new(move || {
            dialog.revision.track();
            controls.confirmation.set(None);
        }));
        // Someone who is writing a reason to deny does not mean to allow.
        let has_feedback = Memo::new(move |_| dialog.with_draft(|draft| !draft.feedback.is_empty()));
        dom::effect(move || {
            let deny = dialog.screen.read_untracked().buttons.iter().position(|button| button.id == DENY);
            controls.chosen.set(if has_feedback.get() { deny.unwrap_or(0) } else { 0 });
        });
        controls
    }

    /// Does what the button with this `data-answers` does.
    pub fn activate(self, id: &str) {
        match id {
            BACK => self.set_confirmation(None),
            DISCARD => self.dialog.cancel(),
            _ => {
                if let Some(button) = self.dialog.screen.get_untracked().button(id) {
                    self.press(button);
                }
            }
        }
    }

    pub fn press_primary(self) {
        if let Some(button) = self.dialog.screen.get_untracked().buttons.iter().find(|button| button.primary) {
            self.press(button);
        }
    }

    pub fn press(self, button: &Button) {
        if !untrack(|| self.can_press(button)) {
            return;
        }
        if button.cancels() {
            self.escape();
            return;
        }
        if !self.dialog.validate_for(button) {
            return;
        }
        if self.is_first_step(button) {
            // Neither a double click nor a doubled key gets through both steps.
            self.guard.update(Guard::restart);
            self.set_confirmation(Some(Confirmation::Deliberate(button.clone())));
        } else {
            self.dialog.press(button);
        }
    }

    fn can_press(self, button: &Button) -> bool {
        let is_offered = self.dialog.with_draft(|draft| self.dialog.screen.read().label_of(button, draft).is_some());
        // Whoever answers "Discard?" with a Y does not approve.
        self.dialog.is_ready() && is_offered && self.confirmation.get() != Some(Confirmation::Discard)
    }

    /// Presses a button unless another key follows at once. The first of two steps answers nothing, and need not wait.
    pub fn press_unless_typing(self, button: Button) {
        if self.is_first_step(&button) {
            self.press(&button);
        } else {
            self.guard.after_quiet(LONE_KEY_DELAY, move || self.press(&button));
        }
    }

    fn is_first_step(self, button: &Button) -> bool {
        button.deliberate && self.confirmation.read_untracked().is_none()
    }

    /// Backs out of a confirmation; else cancels, after asking if that would lose something typed.
    pub fn escape(self) {
        match self.confirmation.get_untracked() {
            Some(_) => self.set_confirmation(None),
            None if self.dialog.was_typed_in() => self.set_confirmation(Some(Confirmation::Discard)),
            None => self.dialog.cancel(),
        }
    }

    fn set_confirmation(self, confirmation: Option<Confirmation>) {
        let keeps_editing = confirmation.is_none() && self.confirmation.get_untracked() == Some(Confirmation::Discard);
        self.confirmation.set(confirmation);
        if keeps_editing && self.actions.focus(".control") {
            return;
        }
        self.actions.focus(".body");
    }
}
