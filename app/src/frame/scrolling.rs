//! The keys that scroll a dialog's body, wherever outside a field the focus is.

use leptos::prelude::*;
use shared::answering::{Focus, Key, KeyPress};
use web_sys::KeyboardEvent;

use crate::dom;
use crate::state::Controls;

const LINE_PIXELS: i32 = 40;

/// Returns whether it has scrolled, and then leaves nothing of the key to answer with. An engine's own scrolling
/// glides to where the end was, and a long text grows as it is drawn.
pub fn by_key(controls: Controls, event: &KeyboardEvent, press: &mut KeyPress) -> bool {
    let root = controls.root.get_untracked().filter(|root| dom::is(root, "[data-above], [data-below]"));
    let is_free = press.focus == Focus::Body && !press.with_shift;
    // What has the focus inside the body, such as a table, has its own use for these keys.
    let is_inside = dom::is(&event_target(event), ".body *, .warnings");
    let Some(body) = root.and_then(|root| dom::find(&root, ".body")).filter(|_| is_free && !is_inside) else {
        return false;
    };
    let (top, page) = (body.scroll_top(), body.client_height() - LINE_PIXELS);
    // Whoever reads down a long prompt must not find that they have chosen another button.
    let arrows_scroll = controls.dialog.screen.read_untracked().arrows_choose;
    body.set_scroll_top(match event.key().as_str() {
        "Home" => 0,
        "End" => body.scroll_height(),
        "PageUp" => top - page,
        "PageDown" => top + page,
        "ArrowUp" if arrows_scroll => top - LINE_PIXELS,
        "ArrowDown" if arrows_scroll => top + LINE_PIXELS,
        _ => return false,
    });
    press.key = Key::Other;
    true
}
