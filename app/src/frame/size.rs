//! How tall a frame would like to be, and whether its body scrolls.

use leptos::html::Div;
use leptos::prelude::*;
use shared::screen::Manner;
use web_sys::Element;

use crate::dom;
use crate::dom::look::Look;
use crate::state::Controls;

/// A toast shows only so many pixels of a long message, and the rest scrolls.
const TOAST_BODY_HEIGHT: f64 = 170.0;
/// So do the warnings. Both are as in the stylesheet.
const WARNINGS_HEIGHT: f64 = 240.0;

/// For a frame whose content takes any height that it is given.
const FILLED_HEIGHT: u32 = 960;

/// Whether the body has more above, and more below.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overflow {
    pub above: bool,
    pub below: bool,
}

impl Overflow {
    pub fn scrolls(self) -> bool {
        self.above || self.below
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    pub overflow: RwSignal<Overflow>,
    /// The height of all that is in the body.
    pub content: RwSignal<u32>,
    controls: Controls,
    body: NodeRef<Div>,
    on_height: Option<Callback<u32>>,
}

impl Size {
    /// Measures the frame once it is drawn, and again whenever its size may have changed.
    pub fn follow(controls: Controls, body: NodeRef<Div>, on_height: Option<Callback<u32>>) -> Self {
        let size = Self { overflow: RwSignal::default(), content: RwSignal::new(0), controls, body, on_height };
        let look = Look::current();
        // Directly, since a hidden window has no animation frames and reports no sizes.
        dom::effect(move || {
            controls.dialog.screen.track();
            controls.dialog.status.track();
            look.changed.track();
            controls.root.track();
            size.measure();
        });
        dom::effect(move || {
            let Some(root) = controls.root.get() else { return };
            let parts =
                [".head", ".body", ".content", ".entries", ".foot"].iter().filter_map(|part| dom::find(&root, part));
            dom::on_resize(&parts.map(Element::from).collect::<Vec<_>>(), move || size.measure());
        });
        size
    }

    pub fn measure(self) {
        let Some(root) = self.controls.root.try_get_untracked().flatten() else { return };
        let Some(body) = self.body.try_get_untracked().flatten() else { return };
        let pixels_below = body.scroll_height() - body.client_height() - body.scroll_top();
        dom::set_if_changed(self.overflow, Overflow { above: body.scroll_top() > 0, below: pixels_below > 2 });
        dom::set_if_changed(self.controls.body_height, body.client_height());
        dom::set_if_changed(self.content, full_height(&root, ".content") as u32);
        if let Some(on_height) = self.on_height {
            on_height.run(natural_height(&root, self.controls.dialog.manner()));
        }
    }
}

/// With all that scrolls in it. 0 if there is no such part.
fn full_height(root: &Element, part: &str) -> f64 {
    let Some(part) = dom::find(root, part) else { return 0.0 };
    let scrolls = dom::style(&part, "overflow-y") == "auto";
    part.get_bounding_client_rect().height()
        + if scrolls { f64::from(part.scroll_height() - part.client_height()) } else { 0.0 }
}

fn natural_height(root: &Element, manner: Manner) -> u32 {
    if root.has_attribute("data-fills") {
        return FILLED_HEIGHT;
    }
    let height = |part: &str| full_height(root, part);
    let content = if manner == Manner::Toast { height(".content").min(TOAST_BODY_HEIGHT) } else { height(".content") };
    let warnings = height(".warnings").min(WARNINGS_HEIGHT);
    (height(".head") + warnings + content + height(".entries") + height(".foot")).ceil() as u32
}
