//! The line that the pointer or the keys are on.

use leptos::prelude::*;
use web_sys::Element;

use super::passage::{LINE, line_number};
use crate::dom;
use crate::parts::{LazyHtml, UNDRAWN};

/// What is inside a file that is folded away.
const FOLDED: &str = "details:not([open]) *";

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Up,
    Down,
}

#[derive(Clone, Copy)]
pub struct Cursor {
    /// Puts the comment button beside the line.
    pub button_style: RwSignal<String>,
    html: LazyHtml,
    line: StoredValue<Option<Element>, LocalStorage>,
}

impl Cursor {
    pub fn new(html: LazyHtml) -> Self {
        Self { button_style: RwSignal::default(), html, line: StoredValue::new_local(None) }
    }

    pub fn line(self) -> Option<Element> {
        self.line.get_value()
    }

    pub fn move_to(self, line: Element) {
        let Some(root) = self.html.element() else { return };
        let root_box = root.get_bounding_client_rect();
        let line_box = line.get_bounding_client_rect();
        let left = if dom::is(&line, ".line") { line_box.left() - root_box.left() - 10.0 } else { -22.0 };
        self.button_style.set(format!("display: grid; top: {}px; left: {left}px", line_box.top() - root_box.top()));
        if let Some(before) = self.line() {
            let _ = before.remove_attribute("data-cursor");
        }
        self.line.set_value(Some(line));
    }

    /// Returns whether there was a line to go to.
    pub fn step_down(self) -> bool {
        self.step(Direction::Down)
    }

    /// Returns whether there was a line to go to.
    pub fn step_up(self) -> bool {
        self.step(Direction::Up)
    }

    fn step(self, direction: Direction) -> bool {
        let Some(next) = self.next_stop(direction) else { return false };
        if dom::is(&next, UNDRAWN) {
            // It becomes lines, and the first of those is then the next stop.
            self.html.draw(next, Box::new(move |is_drawn| _ = is_drawn && self.step(direction)));
            return false;
        }
        dom::scroll_into_view(&next);
        self.move_to(next.clone());
        let _ = next.set_attribute("data-cursor", "");
        true
    }

    /// The next line, or the placeholder of lines that are not drawn yet.
    fn next_stop(self, direction: Direction) -> Option<Element> {
        let mut stops = dom::all(&self.html.element()?, &format!(":is({LINE}, {UNDRAWN}):not(.duplicate, {FOLDED})"));
        if direction == Direction::Up {
            stops.reverse();
        }
        let current = self.line().filter(|line| line.is_connected());
        let passed = stops.iter().position(|stop| Some(stop) == current.as_ref()).map_or(0, |index| index + 1);
        let current_number = current.as_ref().and_then(line_number);
        // In prose one line may be in several pieces.
        stops.into_iter().skip(passed).find(|stop| dom::is(stop, "div") || line_number(stop) != current_number)
    }

    /// An engine would glide to where the end was, while the lines that it passes are drawn and grow.
    pub fn scroll_to_end(self) {
        if let Some(body) = self.html.element().and_then(|root| dom::closest(&root, ".body")) {
            body.set_scroll_top(body.scroll_height());
        }
    }
}
