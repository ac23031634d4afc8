//! The line that the pointer or the keys are on.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::protocol::review::Spot;
use web_sys::Element;

use super::lines::{self, LINE};
use super::{files, host};
use crate::dom;
use crate::parts::{LazyHtml, UNDRAWN};

/// What is folded away, or is there twice.
const HIDDEN: &str =
    "details:not([open]) > :not(summary) *, details:not([open]) > [data-part], [data-folded] *, .duplicate";
/// The toolbar and a file's header lie over so many pixels of the body.
const COVERED: f64 = 80.0;

#[derive(Clone, Copy)]
pub struct Cursor {
    /// Puts the comment button beside the line.
    pub button_style: RwSignal<String>,
    html: LazyHtml,
    line: StoredValue<Option<Element>, LocalStorage>,
    /// Of the last jump. An earlier one that takes longer to draw is given up.
    goal: StoredValue<Spot>,
}

impl Cursor {
    pub fn new(html: LazyHtml) -> Self {
        let cursor = Self {
            button_style: RwSignal::default(),
            html,
            line: StoredValue::new_local(None),
            goal: StoredValue::default(),
        };
        dom::effect(move || {
            if let Some(root) = html.root.get() {
                dom::on_resize(&[root.into()], move || _ = cursor.place_button());
            }
        });
        cursor
    }

    fn body(self) -> Option<Element> {
        dom::closest(&self.html.element()?, ".body")
    }

    /// None once it has been scrolled away.
    pub fn line(self) -> Option<Element> {
        let view = self.body()?.get_bounding_client_rect();
        self.line.get_value().filter(|line| {
            let area = line.get_bounding_client_rect();
            area.height() > 0.0 && area.bottom() > view.top() && area.top() < view.bottom()
        })
    }

    /// The first of these that is in view, or below that.
    pub fn at_top(self, selector: &str) -> Option<Element> {
        let top = self.body()?.get_bounding_client_rect().top() + COVERED;
        let all = dom::all(&self.html.element()?, selector);
        all.get(all.partition_point(|element| element.get_bounding_client_rect().bottom() <= top))
            .or(all.last())
            .cloned()
    }

    /// Where the person is: on the cursor's line, or else at the top of the view.
    pub fn place(self) -> Option<Element> {
        self.line().or_else(|| self.at_top(&format!(".header, {LINE}:not({HIDDEN})")))
    }

    pub fn move_to(self, line: Element) {
        if let Some(before) = self.line.get_value().filter(|before| *before != line) {
            let _ = before.remove_attribute("data-cursor");
        }
        self.line.set_value(Some(line));
        self.place_button();
    }

    fn place_button(self) -> Option<()> {
        let (root, line) = (self.html.element()?, self.line.get_value()?);
        let (root_box, line_box) = (root.get_bounding_client_rect(), line.get_bounding_client_rect());
        let left = if dom::is(&line, ".line") { line_box.left() - root_box.left() - 10.0 } else { -22.0 };
        let style = format!("display: grid; top: {}px; left: {left}px", line_box.top() - root_box.top());
        let is_shown = dom::is(&line, LINE) && line_box.height() > 0.0;
        dom::set_if_changed(self.button_style, if is_shown { style } else { String::new() });
        Some(())
    }

    /// A jump puts it at the top of the view. A step scrolls no further than it takes.
    pub fn show(self, line: Element, is_jump: bool) {
        while let Some(fold) = line.parent_element().and_then(|parent| dom::closest(&parent, "details:not([open])")) {
            let _ = fold.set_attribute("open", "");
        }
        let file = dom::closest(&line, ".file");
        match &file {
            Some(file) if dom::is(&line, ".header") => file.scroll_into_view(),
            _ => {
                file.inspect(|file| files::fold(file, false));
                if is_jump { line.scroll_into_view() } else { dom::scroll_into_view(&line) }
            }
        }
        self.move_to(line.clone());
        let _ = line.set_attribute("data-cursor", "");
    }

    /// `then` gets its line, once that is in view.
    pub fn jump(self, spot: Spot, then: Box<dyn FnOnce(&Element)>) {
        self.goal.set_value(spot);
        spawn_local(async move {
            host::draw_up_to(self.html, spot).await;
            if let Some(line) = self
                .html
                .element()
                .filter(|_| self.goal.get_value() == spot)
                .and_then(|root| lines::nearest(&root, spot))
            {
                self.show(line.clone(), true);
                then(&line);
            }
        });
    }

    /// Returns whether there was a line to go to.
    pub fn step(self, is_down: bool) -> bool {
        self.step_to(LINE, UNDRAWN, is_down)
    }

    pub fn step_to_change(self, is_down: bool) {
        self.step_to(".hunk, [data-edited]", ":is(.panels, .file, .markdown) > [data-part]", is_down);
    }

    /// `placeholders` are those that may stand for such `stops`.
    fn step_to(self, stops: &'static str, placeholders: &'static str, is_down: bool) -> bool {
        let Some(next) = self.next_of(&format!(":is({stops}, {placeholders}):not({HIDDEN})"), is_down) else {
            return false;
        };
        let first_line = if dom::is(&next, ".hunk") {
            dom::find(&next, &format!("{LINE}, {UNDRAWN}")).map(Into::into)
        } else {
            None
        };
        let next = first_line.unwrap_or(next);
        if dom::is(&next, UNDRAWN) {
            spawn_local(async move { _ = self.html.draw(&next).await && self.step_to(stops, placeholders, is_down) });
            return false;
        }
        self.show(next, stops != LINE);
        true
    }

    fn next_of(self, selector: &str, is_down: bool) -> Option<Element> {
        const BEFORE: u16 = 2;
        const AFTER: u16 = 4;
        let Some(current) = self.line() else { return self.at_top(selector) };
        let mut stops = dom::all(&self.html.element()?, selector);
        if !is_down {
            stops.reverse();
        }
        // In prose one line may be in several pieces.
        let is_beyond = |stop: &Element| {
            current.compare_document_position(stop) == if is_down { AFTER } else { BEFORE }
                && (dom::is(stop, "div") || lines::spot_of(stop) != lines::spot_of(&current))
        };
        stops.into_iter().find(is_beyond)
    }

    /// An engine would glide to where the end was, while the lines that it passes are drawn and grow.
    pub fn scroll_to_end(self) {
        if let Some(body) = self.body() {
            body.set_scroll_top(body.scroll_height());
        }
    }
}
