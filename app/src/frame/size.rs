//! How tall a frame would like to be, and whether its body scrolls.

use leptos::html::Div;
use leptos::prelude::*;
use shared::screen::Manner;
use web_sys::Element;

use crate::dom;
use crate::dom::look::Look;
use crate::state::Actions;

/// A toast shows only so many pixels of a long message, and the rest scrolls.
const TOAST_BODY_HEIGHT: f64 = 170.0;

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
    actions: Actions,
    body: NodeRef<Div>,
    on_height: Option<Callback<u32>>,
}

impl Size {
    /// Measures the frame once it is drawn, and again whenever its size may have changed.
    pub fn follow(actions: Actions, body: NodeRef<Div>, on_height: Option<Callback<u32>>) -> Self {
        let size = Self { overflow: RwSignal::default(), actions, body, on_height };
        let look = Look::current();
        // Directly, since a hidden window has no animation frames and reports no sizes.
        dom::effect(move || {
            actions.dialog.screen.track();
            look.changed.track();
            actions.root.track();
            size.measure();
        });
        dom::effect(move || {
            let Some(root) = actions.root.get() else { return };
            let parts = [".head", ".body", ".content", ".foot"].iter().filter_map(|part| dom::find(&root, part));
            dom::on_resize(&parts.map(Element::from).collect::<Vec<_>>(), move || size.measure());
        });
        size
    }

    pub fn measure(self) {
        let Some(root) = self.actions.root.try_get_untracked().flatten() else { return };
        let Some(body) = self.body.try_get_untracked().flatten() else { return };
        let pixels_below = body.scroll_height() - body.client_height() - body.scroll_top();
        dom::set_if_changed(self.overflow, Overflow { above: body.scroll_top() > 0, below: pixels_below > 2 });
        if let Some(on_height) = self.on_height {
            on_height.run(natural_height(&root, self.actions.dialog.manner()));
        }
    }
}

fn natural_height(root: &Element, manner: Manner) -> u32 {
    let height = |part: &str| dom::find(root, part).map_or(0.0, |part| part.get_bounding_client_rect().height());
    let content = if manner == Manner::Toast { height(".content").min(TOAST_BODY_HEIGHT) } else { height(".content") };
    (height(".head") + content + height(".foot")).ceil() as u32
}
