//! The boxes that accept a hunk or a file.

use leptos::prelude::*;
use shared::patch;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use crate::dom;
use crate::parts::LazyHtml;
use crate::state::DialogState;

pub fn keep_shown(dialog: DialogState, html: LazyHtml) {
    let unticked = Memo::new(move |_| dialog.with_draft(|draft| draft.unticked.clone()));
    dom::effect(move || {
        html.drawn.track();
        let unticked = unticked.read();
        let Some(root) = html.element() else { return };
        for tick in dom::all(&root, ".accept") {
            show(tick.unchecked_ref(), &unticked, dialog.is_past());
        }
    });
}

pub fn on_input(dialog: DialogState, tick: &HtmlInputElement) {
    let units = Units::of(tick);
    dialog.change_draft(|draft| {
        draft.unticked.retain(|unit| !units.has(unit));
        if !tick.checked() {
            draft.unticked.extend(units.all());
        }
    });
}

/// The hunks that a box stands for.
enum Units {
    One(String),
    File { index: usize, hunks: usize },
}

impl Units {
    fn of(tick: &Element) -> Self {
        match dom::number_attribute(tick, "data-unit").zip(dom::number_attribute(tick, "data-hunks")) {
            Some((index, hunks)) => Self::File { index, hunks },
            None => Self::One(tick.get_attribute("data-unit").unwrap_or_default()),
        }
    }

    fn count(&self) -> usize {
        if let Self::File { hunks, .. } = self { *hunks } else { 1 }
    }

    fn has(&self, unit: &str) -> bool {
        match self {
            Self::One(only) => only == unit,
            Self::File { index, .. } => patch::file_of_unit(unit) == Some(*index),
        }
    }

    fn all(&self) -> Vec<String> {
        match self {
            Self::One(only) => vec![only.clone()],
            Self::File { index, hunks } => (0..*hunks).map(|hunk| patch::unit(*index, hunk)).collect(),
        }
    }
}

fn show(tick: &HtmlInputElement, unticked: &[String], is_past: bool) {
    let units = Units::of(tick);
    let count_off = unticked.iter().filter(|unit| units.has(unit)).count();
    tick.set_checked(count_off == 0);
    tick.set_indeterminate(count_off > 0 && count_off < units.count());
    tick.set_disabled(is_past);
    if let Some(part) = dom::closest(tick, ".hunk, .file") {
        let _ = part.toggle_attribute_with_force("data-off", count_off == units.count());
    }
}
