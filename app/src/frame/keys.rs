//! The keyboard. Every key that answers goes through the guard here, also on a focused button.

use leptos::ev;
use leptos::prelude::*;
use shared::dialog::permission::DENY;
use shared::screen::{Manner, Screen};
use shared::widget::Choices;
use web_sys::{Element, KeyboardEvent};

use super::controls::{Confirmation, Controls, DISCARD};
use crate::dom;
use crate::state::Guard;

/// Where letters and digits are text.
const TYPING: &str = "input:not(.tick input, .accept), textarea, select";
/// What has its own use for Enter.
const TAKES_ENTER: &str = "textarea, select, button, a, summary, input[type=file], .filter";

struct KeyPress {
    key: String,
    target: Element,
    /// Ctrl or Command is down, and Alt is not.
    with_command: bool,
    with_shift: bool,
    /// None of Ctrl, Command and Alt is down.
    bare: bool,
    /// The guard has let it through.
    counts: bool,
}

impl KeyPress {
    fn new(event: &KeyboardEvent, counts: bool) -> Self {
        let command = event.ctrl_key() || event.meta_key();
        Self {
            key: event.key(),
            target: event_target(event),
            with_command: command && !event.alt_key(),
            with_shift: event.shift_key(),
            bare: !command && !event.alt_key(),
            counts,
        }
    }

    fn is_on(&self, selector: &str) -> bool {
        dom::is(&self.target, selector)
    }

    fn letter(&self) -> Option<char> {
        self.key.to_lowercase().parse().ok()
    }
}

/// What a key does, once the guard has let it through.
enum KeyAction {
    Escape,
    PressPrimary,
    /// Does what the button with this id does.
    Activate(String),
    /// Presses the button that the arrows are on.
    PressChosen,
    /// Moves the arrows to the button with this index.
    Choose(usize),
    Edit,
}

pub fn listen(controls: Controls, alone: bool) {
    dom::on_window(ev::keydown, move |event| {
        let counts = controls.guard.update(|guard, now| guard.key_down(&event.code(), event.repeat(), now));
        let press = KeyPress::new(&event, counts);
        let is_inside = controls.actions.root.get_untracked().is_some_and(|root| root.contains(Some(&press.target)));
        let is_ours = is_inside || (alone && press.is_on("body, html"));
        if is_ours && !dom::is_composing(&event) && handle(controls, &press) {
            event.prevent_default();
        }
    });
    dom::on_window(ev::keyup, move |event| {
        controls.guard.update(|guard, _| guard.key_up(&event.code()));
        // Some engines click a button as Space comes up, whatever became of its going down.
        if event.key() == " " && dom::is(&event_target(&event), "[data-answers]") {
            event.prevent_default();
        }
    });
}

/// Returns whether the key has a meaning here, even if the guard stopped it.
fn handle(controls: Controls, press: &KeyPress) -> bool {
    let screen = controls.dialog.screen.get_untracked();
    let confirmation = controls.confirmation.get_untracked();
    if leaves_text_box(press, &screen) {
        controls.guard.update(Guard::disarm);
        controls.actions.focus(".body");
        return true;
    }
    if let Some(action) = general_action(press, &screen, confirmation.as_ref()) {
        perform(controls, press, action);
        return true;
    }
    if !press.bare || press.is_on(TYPING) {
        return false;
    }
    if screen.arrows_choose && confirmation.is_none() && handle_prompt_key(controls, press, &screen) {
        return true;
    }
    if let Some(letter) = press.letter()
        && handle_letter(controls, press, &screen, letter)
    {
        return true;
    }
    screen.choices().is_some_and(|choices| handle_option_key(controls, press, choices))
}

/// Escape leaves a comment. So does Ctrl+Enter a comment or a note on something to approve, which may well be an
/// objection.
fn leaves_text_box(press: &KeyPress, screen: &Screen) -> bool {
    match press.key.as_str() {
        "Escape" => press.is_on(".comment textarea"),
        "Enter" => {
            press.with_command && screen.manner == Manner::Consent && press.is_on(".comment textarea, .note textarea")
        }
        _ => false,
    }
}

/// Escape, Enter and Space, which every dialog has.
fn general_action(press: &KeyPress, screen: &Screen, confirmation: Option<&Confirmation>) -> Option<KeyAction> {
    match press.key.as_str() {
        "Escape" => Some(KeyAction::Escape),
        // With Ctrl too: whoever sends off a reason to deny must not find that they have allowed.
        "Enter" if press.is_on(".feedback input") => Some(KeyAction::Activate(DENY.to_owned())),
        "Enter" if press.with_command => Some(KeyAction::PressPrimary),
        _ if !press.bare => None,
        "Enter" | " " if press.is_on("[data-answers]") => {
            press.target.get_attribute("data-answers").map(KeyAction::Activate)
        }
        "Enter" if confirmation == Some(&Confirmation::Discard) && !press.is_on(TYPING) => {
            Some(KeyAction::Activate(DISCARD.to_owned()))
        }
        "Enter" if screen.enter_presses && confirmation.is_none() && !press.is_on(TAKES_ENTER) => {
            Some(KeyAction::PressPrimary)
        }
        _ => None,
    }
}

fn perform(controls: Controls, press: &KeyPress, action: KeyAction) {
    if !press.counts {
        return;
    }
    match action {
        KeyAction::Escape => controls.escape(),
        KeyAction::PressPrimary => controls.press_primary(),
        KeyAction::Activate(id) => controls.activate(&id),
        KeyAction::PressChosen => {
            if let Some(button) = controls.dialog.screen.get_untracked().buttons.get(controls.chosen.get_untracked()) {
                controls.press(button);
            }
        }
        KeyAction::Choose(index) => {
            controls.chosen.set(index);
            controls.actions.focus(".body");
        }
        KeyAction::Edit => controls.actions.edit(),
    }
}

/// The keys that only a permission prompt has.
fn handle_prompt_key(controls: Controls, press: &KeyPress, screen: &Screen) -> bool {
    let chosen = controls.chosen.get_untracked();
    let last = screen.buttons.len().saturating_sub(1);
    let action = match press.key.as_str() {
        "ArrowDown" | "ArrowRight" => KeyAction::Choose(last.min(chosen + 1)),
        "ArrowUp" | "ArrowLeft" => KeyAction::Choose(chosen.saturating_sub(1)),
        "Enter" if !press.is_on(TAKES_ENTER) => KeyAction::PressChosen,
        "e" | "E" => KeyAction::Edit,
        "Tab" if !press.with_shift && press.is_on(".body, .frame, body") => {
            controls.actions.focus(".feedback input");
            return true;
        }
        _ => return false,
    };
    perform(controls, press, action);
    true
}

/// Returns whether the letter is a button's.
fn handle_letter(controls: Controls, press: &KeyPress, screen: &Screen, letter: char) -> bool {
    let Some(button) = screen.buttons.iter().find(|button| button.letter == Some(letter)) else {
        // Someone who starts writing with no box open must not approve on reaching a `y`.
        let only_moves = letter == ' ' || (screen.reviews && matches!(letter, 'j' | 'k'));
        if screen.manner == Manner::Consent && !only_moves {
            controls.guard.update(Guard::disarm);
        }
        return false;
    };
    if press.counts {
        controls.press_unless_typing(button.clone());
    }
    true
}

/// The keys among a `confirm`'s options.
fn handle_option_key(controls: Controls, press: &KeyPress, choices: &Choices) -> bool {
    let Some(index) = option_for_key(controls, press, choices) else { return false };
    let is_arrow = press.key.starts_with("Arrow");
    // Arrows only move, so they may repeat once keys are armed.
    if press.counts || (is_arrow && controls.guard.status.get_untracked().takes_keys) {
        if is_arrow && choices.multiple {
            controls.actions.focus_option(index);
        } else {
            controls.actions.pick_option(index);
        }
    }
    true
}

fn option_for_key(controls: Controls, press: &KeyPress, choices: &Choices) -> Option<usize> {
    let picked = untrack(|| controls.dialog.with_draft(|draft| choices.picked(draft)));
    let first_picked = choices.options.iter().position(|option| picked.contains(&option.id));
    let current = dom::number_attribute(&press.target, "data-index").or(first_picked);
    let last = choices.options.len().saturating_sub(1);
    match press.key.as_str() {
        "ArrowDown" | "ArrowRight" => Some(current.filter(|index| *index < last).map_or(0, |index| index + 1)),
        "ArrowUp" | "ArrowLeft" => Some(current.and_then(|index| index.checked_sub(1)).unwrap_or(last)),
        " " if !press.is_on("button, input") => Some(current.unwrap_or(0)),
        key => key.parse::<usize>().ok().filter(|digit| (1..=9).contains(digit)).map(|digit| digit - 1),
    }
}
