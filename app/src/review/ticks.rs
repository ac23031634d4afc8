//! The boxes that accept a hunk or a file.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use crate::dom;
use crate::parts::LazyHtml;
use crate::state::DialogState;

pub fn keep_shown(dialog: DialogState, html: LazyHtml) {
    let unticked = Memo::new(move |_| dialog.with_draft(|draft| draft.unticked.clone()));
    dom::effect(move || {
        html.parts_drawn.track();
        let unticked = unticked.read();
        let Some(root) = html.element() else { return };
        for tick in dom::all(&root, ".accept") {
            show(tick.unchecked_ref(), &unticked, dialog.is_past());
        }
    });
}

pub fn on_input(dialog: DialogState, tick: &HtmlInputElement) {
    let units = units_of(tick);
    dialog.change_draft(|draft| {
        draft.unticked.retain(|unit| !units.contains(unit));
        if !tick.checked() {
            draft.unticked.extend(units);
        }
    });
}

/// The hunks that a box stands for. A file's box stands for all of its hunks.
fn units_of(tick: &Element) -> Vec<String> {
    tick.get_attribute("data-unit").unwrap_or_default().split(' ').map(str::to_owned).collect()
}

fn show(tick: &HtmlInputElement, unticked: &[String], is_past: bool) {
    let units = units_of(tick);
    let count_off = units.iter().filter(|unit| unticked.contains(unit)).count();
    tick.set_checked(count_off == 0);
    tick.set_indeterminate(count_off > 0 && count_off < units.len());
    tick.set_disabled(is_past);
    if let Some(part) = dom::closest(tick, ".hunk, .file") {
        let _ = part.toggle_attribute_with_force("data-off", count_off == units.len());
    }
}
