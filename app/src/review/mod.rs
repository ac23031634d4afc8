//! A document under review. The draft holds what the person does to it, and the document is brought into line.

mod boxes;
mod comments;
mod cursor;
mod files;
mod find;
mod host;
mod lines;
mod outline;
mod passage;
mod ticks;
mod toolbar;
mod visual;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::answering::{ReviewAction, Stop};
use shared::draft::DraftComment;
use shared::protocol::review::ReviewQuery;
use shared::widget::ReviewAids;
use shared::words::Words;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

use self::comments::Comments;
use self::cursor::Cursor;
use self::lines::OLD_COLUMN;
use self::outline::Outline;
use self::passage::Passage;
pub use self::visual::visual;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::LazyHtml;
use crate::state::Controls;

/// The host's HTML has no handlers of its own, so these are taken at the window.
const EVENTS: [&str; 5] = ["input", "click", "mousedown", "mouseup", "mousemove"];
const FOLLOW_MILLISECONDS: f64 = 80.0;

#[derive(Clone, Copy)]
struct Review {
    html: LazyHtml,
    controls: Controls,
    cursor: Cursor,
    comments: Comments,
    outline: Outline,
    /// Since the round before.
    shows_edits: RwSignal<bool>,
}

/// `panels` is the document, and `switch` that of its layout.
pub fn review(html: LazyHtml, aids: ReviewAids, panels: AnyView, switch: AnyView) -> AnyView {
    let (controls, cursor) = (Controls::current(), Cursor::new(html));
    let (comments, outline) = (
        Comments::new(html.root, html.drawn, below_its_line, aids.earlier.clone(), aids.round),
        Outline::new(html, cursor),
    );
    let review = Review { html, controls, cursor, comments, outline, shows_edits: RwSignal::new(true) };
    ticks::keep_shown(html.dialog, html);
    files::keep_viewed(html, &aids.viewed);
    review.listen();
    view! {
        {toolbar::toolbar(html, cursor, comments, Callback::new(move |()| review.step(Stop::Comment, true)), aids.round.map(|number| (number, review.shows_edits)), switch)}
        <div class="reviewed" data-edits=review.shows_edits>
            {(!aids.outline.is_empty()).then(|| outline.view(aids.outline))}
            <div class="reading">{panels} {(!html.dialog.is_past()).then(|| comment_button(review))}</div>
        </div>
    }
    .into_any()
}

fn comment_button(review: Review) -> impl IntoView {
    let label = review.html.dialog.words().comment;
    view! {
        <button
            class="add-comment"
            tabindex="-1"
            title=label
            aria-label=label
            style=move || review.cursor.button_style.get()
            // The press must not clear the selection that it is about.
            on:mousedown=|event| event.prevent_default()
            on:click=move |click| _ = dom::is_repeat(&click) || review.start_comment()
        >
            {icon(icon::SPEECH)}
        </button>
    }
}

impl Review {
    fn listen(self) {
        for name in EVENTS {
            dom::on_window(ev::Custom::<Event>::new(name), move |event| self.on_event(&event));
        }
        dom::on_window(ev::keydown, move |event| self.on_key(&event));
        self.controls.on_review.set_value(Some(Callback::new(move |action| self.perform(action))));
        dom::effect(move || {
            self.controls.scrolled.track();
            dom::after(FOLLOW_MILLISECONDS, move || self.outline.follow_scrolling());
        });
    }

    /// Those that type nothing.
    fn on_key(self, event: &KeyboardEvent) {
        let is_typing = dom::is(&event_target(event), "textarea, select, input:not(.accept)");
        match (event.key().as_str(), event.ctrl_key() || event.meta_key()) {
            ("End", false) if !is_typing && !event.shift_key() => self.cursor.scroll_to_end(),
            ("f", true) => self.perform(ReviewAction::Find),
            _ => return,
        }
        event.prevent_default();
    }

    fn on_event(self, event: &Event) {
        let Some(root) = self.html.element() else { return };
        let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return };
        if !root.contains(Some(&target)) {
            return;
        }
        match event.type_().as_str() {
            "input" if dom::is(&target, ".accept") => ticks::on_input(self.html.dialog, target.unchecked_ref()),
            "input" => self.comments.on_input(&target, &event_target_value(event)),
            // What a press puts under the pointer must not take the second half of a double click.
            "click" if dom::is_repeat(event.unchecked_ref()) => {}
            "click" => _ = dom::closest(&target, "button").map(|button| self.on_button(button)),
            // Side by side, a selection keeps to the column where it began.
            "mousedown" => {
                _ = root.toggle_attribute_with_force("data-old-side", dom::closest(&target, OLD_COLUMN).is_some())
            }
            "mouseup" => {
                if let Some(last) = Passage::selected(&root).and_then(|passage| passage.last_line()) {
                    self.cursor.move_to(last);
                }
            }
            _ if dom::text_selection().is_none() && has_moved(event) => {
                if let Some(line) = lines::under_pointer(&target, event.unchecked_ref()) {
                    self.cursor.move_to(line);
                }
            }
            _ => {}
        }
    }

    fn on_button(self, button: Element) {
        if dom::is(&button, ".more") {
            files::show_more(self.html, button);
        } else if let Some(file) = dom::closest(&button, ".file").filter(|_| dom::is(&button, ".fold")) {
            files::fold(&file, !file.has_attribute("data-folded"));
        } else if self.html.dialog.is_past() {
        } else if dom::is(&button, ".viewed") {
            files::toggle_viewed(self.html, &button);
        } else if dom::is(&button, "[data-does=suggest]") {
            spawn_local(self.suggest(button));
        } else if dom::is(&button, "[data-does]") {
            self.comments.on_button(&button);
        }
    }

    fn perform(self, action: ReviewAction) {
        match action {
            // With no line chosen yet, the comment goes on the first in view.
            ReviewAction::Comment => _ = self.start_comment() || (self.cursor.step(true) && self.start_comment()),
            ReviewAction::Find => _ = self.controls.focus(find::FIELD),
            ReviewAction::MarkViewed => {
                if self.cursor.place().is_some_and(|place| files::toggle_viewed(self.html, &place)) {
                    self.outline.step(true);
                }
            }
            ReviewAction::Zoom(_) | ReviewAction::Compare => {}
            ReviewAction::Next(stop) => self.step(stop, true),
            ReviewAction::Previous(stop) => self.step(stop, false),
        }
    }

    fn step(self, stop: Stop, is_down: bool) {
        match stop {
            Stop::Line => _ = self.cursor.step(is_down),
            Stop::Hunk => self.cursor.step_to_change(is_down),
            Stop::File => self.outline.step(is_down),
            Stop::Comment => {
                self.shows_edits.set(true);
                self.comments.next(is_down).inspect(|next| self.go_to(next));
            }
        }
    }

    /// Starts a comment on the selection, or else on the cursor's line. Returns whether there was any.
    fn start_comment(self) -> bool {
        let Some(root) = self.html.element() else { return false };
        let passage = Passage::selected(&root).or_else(|| Passage::whole_line(self.cursor.line()?));
        let placed = passage.and_then(|passage| passage.comment().zip(passage.last_line()));
        let Some((comment, line)) = placed else { return false };
        boxes::insert(&line, &comment.id, self.html.dialog.words());
        self.comments.add(comment);
        true
    }

    /// A suggestion starts as the lines that it is about.
    async fn suggest(self, button: Element) {
        let Some(comment) = self.comments.around(&button) else { return };
        self.controls.focus(".body");
        let source = host::ask(self.html, &ReviewQuery::Source(comment.first_line(), comment.last_line().line)).await;
        if self.html.element().is_some() {
            self.comments.suggest(comment, source);
        }
    }

    fn go_to(self, comment: &DraftComment) {
        let id = comment.id.clone();
        let show_box = move |line: &Element| {
            if self.html.element().is_some_and(|root| boxes::find(&root, &id).is_none()) {
                boxes::insert(line, &id, self.html.dialog.words());
                self.html.drawn.notify();
            }
            if let Some(file) = dom::closest(line, ".file") {
                files::fold(&file, false);
            }
        };
        self.cursor.jump(comment.last_line(), Box::new(show_box));
    }
}

/// A box waits until its line is drawn.
fn below_its_line(root: &Element, comment: &DraftComment, words: &Words) {
    if let Some(line) = lines::settled(root, comment.last_line()) {
        boxes::insert(&line, &comment.id, words);
    }
}

/// An engine also tells of a pointer at rest that the text has scrolled under, which must not take the keys' line.
fn has_moved(event: &Event) -> bool {
    thread_local!(static LAST: std::cell::Cell<(i32, i32)> = const { std::cell::Cell::new((-1, -1)) });
    let pointer: &web_sys::MouseEvent = event.unchecked_ref();
    let now = (pointer.client_x(), pointer.client_y());
    LAST.replace(now) != now
}
