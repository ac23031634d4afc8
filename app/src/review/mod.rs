//! Comments and ticks on a document under review. The draft holds them, and the document is brought into line.

mod comments;
mod cursor;
mod passage;
mod ticks;

use leptos::ev;
use leptos::prelude::*;
use shared::answering::Action;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use self::cursor::Cursor;
use self::passage::{LINE, Passage};
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::LazyHtml;
use crate::state::{Controls, DialogState};

/// The host's HTML has no handlers of its own, so these are taken at the window.
const EVENTS: [&str; 5] = ["input", "click", "mousedown", "mouseup", "mouseover"];

#[derive(Clone, Copy)]
struct Review {
    dialog: DialogState,
    html: LazyHtml,
    cursor: Cursor,
}

pub fn review(html: LazyHtml) -> AnyView {
    let dialog = DialogState::current();
    ticks::keep_shown(dialog, html);
    comments::keep_shown(dialog, html);
    if dialog.is_past() {
        return ().into_any();
    }
    let review = Review { dialog, html, cursor: Cursor::new(html) };
    for name in EVENTS {
        dom::on_window(ev::Custom::<Event>::new(name), move |event| review.on_event(&event));
    }
    dom::on_window(ev::keydown, move |event| {
        let is_typing = dom::is(&event_target(&event), "textarea, select, input:not(.accept)");
        if event.key() == "End" && !is_typing && !(event.shift_key() || event.ctrl_key() || event.meta_key()) {
            review.cursor.scroll_to_end();
            event.prevent_default();
        }
    });
    Controls::current().on_review.set_value(Some(Callback::new(move |action| review.perform(&action))));
    view! { {comment_button(review)} <p class="hint">{dialog.words().review_hint}</p> }.into_any()
}

fn comment_button(review: Review) -> impl IntoView {
    let label = review.dialog.words().comment;
    let on_click = move |_| {
        review.start_comment();
    };
    view! {
        <button
            class="add-comment"
            tabindex="-1"
            title=label
            aria-label=label
            style=move || review.cursor.button_style.get()
            // The press must not clear the selection that it is about.
            on:mousedown=|event| event.prevent_default()
            on:click=on_click
        >
            {icon(icon::SPEECH)}
        </button>
    }
}

impl Review {
    fn on_event(self, event: &Event) {
        let Some(root) = self.html.element() else { return };
        let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return };
        if !root.contains(Some(&target)) {
            return;
        }
        match event.type_().as_str() {
            "input" if dom::is(&target, ".accept") => ticks::on_input(self.dialog, target.unchecked_ref()),
            "input" => comments::set_text(self.dialog, &target, event_target_value(event)),
            "click" if dom::is(&target, ".comment button") && !dom::is_repeat(event.unchecked_ref()) => {
                comments::remove(self.dialog, &target)
            }
            "mousedown" => {
                // Side by side, a selection keeps to the column where it began.
                let is_old_side = dom::closest(&target, ".duplicate, [data-kind=removed]").is_some();
                let _ = root.toggle_attribute_with_force("data-old-side", is_old_side);
            }
            "mouseup" => {
                if let Some(last) = Passage::selected(&root).and_then(|mut passage| passage.lines.pop()) {
                    self.cursor.move_to(last);
                }
            }
            "mouseover" if dom::text_selection().is_none() => {
                if let Some(line) = dom::closest(&target, LINE) {
                    self.cursor.move_to(line);
                }
            }
            _ => {}
        }
    }

    fn perform(self, action: &Action) {
        match action {
            Action::NextLine => _ = self.cursor.step_down(),
            Action::PreviousLine => _ = self.cursor.step_up(),
            // With no line chosen yet, the comment goes on the first.
            Action::Comment => _ = self.start_comment() || (self.cursor.step_down() && self.start_comment()),
            _ => {}
        }
    }

    /// Starts a comment on the selection, or else on the cursor's line. Returns whether its box has the focus.
    fn start_comment(self) -> bool {
        let Some(root) = self.html.element() else { return false };
        let passage = Passage::selected(&root).or_else(|| Passage::whole_line(&root, self.cursor.line()?));
        match passage.and_then(Passage::into_comment) {
            Some(comment) => comments::add(self.dialog, &root, comment),
            None => false,
        }
    }
}
