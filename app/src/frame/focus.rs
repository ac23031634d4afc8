//! Where the focus goes by itself: when a dialog appears, and when a submit fails.

use leptos::prelude::*;
use web_sys::{Element, FocusOptions};

use crate::dom;
use crate::state::{Controls, FINDER, FIRST_FIELD};

const INVALID_FIELD: &str =
    ":is([data-field], .control, input)[aria-invalid=true], [aria-invalid=true] > .choice, [data-invalid] input";

pub fn manage(controls: Controls, alone: Signal<bool>) {
    dom::effect(move || {
        let Some(root) = controls.root.get() else { return };
        let is_typing_elsewhere = document().active_element().is_some_and(|active| dom::is(&active, "input, textarea"));
        if alone.get_untracked() && !is_typing_elsewhere && !controls.dialog.is_past() {
            focus_first(&root);
        }
    });
    dom::effect(move || {
        if controls.dialog.failed_submits.get() > 0 {
            controls.focus_when_drawn(INVALID_FIELD);
        }
    });
}

/// The first field; else the body, where the arrows scroll. Never a button, which Enter would press.
fn focus_first(root: &Element) {
    let Some(body) = dom::find(root, ".body") else { return };
    // Options and prompts are answered by keys that a field would swallow.
    let is_answered_by_keys = dom::find(root, ".choices").is_some() || dom::is(root, "[data-manner=consent]");
    let field = if is_answered_by_keys { dom::find(root, FINDER) } else { dom::find(&body, FIRST_FIELD) };
    // What stands above the field is still to be read.
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = field.unwrap_or(body).focus_with_options(&options);
}
