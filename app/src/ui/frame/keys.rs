//! The keyboard. Every key that answers goes through the guard here, also on a focused button.

use leptos::ev;
use leptos::prelude::*;
use shared::dialog::permission::{ALWAYS_ALLOW, DENY};
use shared::field::Field;
use shared::node::Choices;
use shared::screen::Manner;
use web_sys::{Element, KeyboardEvent};

use super::controls::{Check, Controls};
use crate::logic::guard::Guard;
use crate::ui::dom;

/// Where letters and digits are text.
const TYPING: &str = "input:not(.tick input, .accept), textarea, select";
/// What has its own use for Enter.
const TAKES_ENTER: &str = "textarea, select, button, a, summary, input[type=file], .filter";

pub fn listen(controls: Controls, alone: bool) {
    dom::on_window(ev::keydown, move |event| {
        let counts = controls.with_guard(|guard, now| guard.key_down(&event.code(), event.repeat(), now));
        let target: Element = event_target(&event);
        let inside = controls.root.get_untracked().is_some_and(|root| root.contains(Some(&target)));
        let ours = inside || (alone && dom::is(&target, "body, html"));
        if ours && !dom::is_composing(&event) && handle(controls, &event, &target, counts) {
            event.prevent_default();
        }
    });
    dom::on_window(ev::keyup, move |event| {
        controls.with_guard(|guard, _| guard.key_up(&event.code()));
        // Some engines click a button as Space comes up, whatever became of its going down.
        if event.key() == " " && dom::is(&event_target(&event), "[data-answers]") {
            event.prevent_default();
        }
    });
}

/// Returns whether the key was ours, even if the guard stopped it.
fn handle(controls: Controls, event: &KeyboardEvent, target: &Element, counts: bool) -> bool {
    let key = event.key();
    let screen = controls.sheet.screen.get_untracked();
    let check = controls.check.get_untracked();
    let commanded = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
    let bare = !event.ctrl_key() && !event.meta_key() && !event.alt_key();
    let act = |action: &dyn Fn()| {
        if counts {
            action();
        }
        true
    };
    let primary = || screen.buttons.iter().filter(|button| button.primary).for_each(|button| controls.press(button));

    let leave = || {
        controls.with_guard(Guard::disarm);
        controls.focus(".body");
        true
    };
    match key.as_str() {
        // These leave a comment, and so does Ctrl+Enter a note on something to approve: it may well be an objection.
        "Escape" if dom::is(target, ".comment textarea") => return leave(),
        "Enter"
            if commanded
                && screen.manner == Manner::Consent
                && dom::is(target, ".comment textarea, .note textarea") =>
        {
            return leave();
        }
        "Escape" => return act(&|| controls.escape()),
        // With Ctrl too: whoever sends off a reason to deny must not find that they have allowed.
        "Enter" if dom::is(target, ".feedback input") => return act(&|| controls.activate(DENY)),
        "Enter" if commanded => return act(&primary),
        _ if !bare => return false,
        "Enter" | " " if dom::is(target, "[data-answers]") => {
            return act(&|| controls.activate(&target.get_attribute("data-answers").unwrap_or_default()));
        }
        "Enter" if check == Some(Check::Discard) && !dom::is(target, TYPING) => {
            return act(&|| controls.sheet.cancel());
        }
        "Enter" if screen.enter_presses && check.is_none() && !dom::is(target, TAKES_ENTER) => return act(&primary),
        _ if dom::is(target, TYPING) => return false,
        _ if screen.arrows_choose && check.is_none() && prompt_key(controls, event, target, counts) => return true,
        _ => {}
    }
    let letter = key.to_lowercase().parse::<char>().ok();
    if let Some(button) = screen.buttons.iter().find(|button| letter.is_some() && button.letter == letter) {
        let waits = screen.reviews || button.id == ALWAYS_ALLOW;
        return act(&|| if waits { controls.press_if_alone(button.clone()) } else { controls.press(button) });
    }
    // Someone who starts writing with no box open must not approve on reaching a `y`.
    let moving = if screen.reviews { "jk " } else { " " };
    if screen.manner == Manner::Consent && letter.is_some_and(|letter| !moving.contains(letter)) {
        controls.with_guard(Guard::disarm);
    }
    let choices = screen
        .fields()
        .into_iter()
        .find_map(|field| if let Field::Choices(choices) = field { Some(choices) } else { None });
    // Arrows only move, so they may repeat once keys are armed.
    let moves = counts || (controls.armed.get_untracked() && key.starts_with("Arrow"));
    choices.is_some_and(|choices| choose(controls, choices, &key, target, moves))
}

/// The keys that only a permission prompt has.
fn prompt_key(controls: Controls, event: &KeyboardEvent, target: &Element, counts: bool) -> bool {
    let buttons = controls.sheet.screen.read_untracked().buttons.clone();
    let (chosen, last) = (controls.chosen.get_untracked(), buttons.len().saturating_sub(1));
    let arrow = |to: usize| {
        controls.chosen.set(to);
        controls.focus(".body");
    };
    let action: &dyn Fn() = match event.key().as_str() {
        "ArrowDown" | "ArrowRight" => &|| arrow(last.min(chosen + 1)),
        "ArrowUp" | "ArrowLeft" => &|| arrow(chosen.saturating_sub(1)),
        "Enter" if !dom::is(target, TAKES_ENTER) => {
            &|| buttons.get(chosen).into_iter().for_each(|button| controls.press(button))
        }
        "e" | "E" => &|| controls.edit(),
        "Tab" if !event.shift_key() && dom::is(target, ".body, .frame, body") => {
            controls.focus(".feedback input");
            return true;
        }
        _ => return false,
    };
    if counts {
        action();
    }
    true
}

fn choose(controls: Controls, choices: &Choices, key: &str, target: &Element, counts: bool) -> bool {
    let last = choices.options.len().saturating_sub(1);
    let focused = target.get_attribute("data-index").and_then(|index| index.parse::<usize>().ok());
    let picked = controls.sheet.entries.with_untracked(|entries| Field::Choices(choices).shown(entries));
    let at = focused.or_else(|| choices.options.iter().position(|option| picked[0] == option.id));
    let (index, picks) = match key {
        "ArrowDown" | "ArrowRight" => (at.filter(|at| *at < last).map_or(0, |at| at + 1), !choices.multiple),
        "ArrowUp" | "ArrowLeft" => (at.and_then(|at| at.checked_sub(1)).unwrap_or(last), !choices.multiple),
        " " if !dom::is(target, "button, input") => (at.unwrap_or(0), true),
        _ => match key.parse::<usize>() {
            Ok(digit @ 1..=9) => (digit - 1, true),
            _ => return false,
        },
    };
    match (counts, picks) {
        (true, true) => controls.pick(choices, index),
        (true, false) => controls.focus_option(index),
        (false, _) => {}
    }
    true
}
