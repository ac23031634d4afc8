//! Comments and ticks on a document under review. The entries hold them, and the document is brought into line.

use leptos::ev;
use leptos::prelude::*;
use serde_json::{Value, json};
use shared::reply::{self, COMMENTS, UNTICKED};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{Document, NEAR, UNDRAWN, number};
use crate::ui::dom;
use crate::ui::frame::Controls;
use crate::ui::icon::{self, icon};
use crate::ui::sheet::Sheet;

const LINE: &str = "[data-line]";
const QUOTE_CHARACTERS: usize = 2_000;

#[derive(Clone, Copy)]
struct Review {
    document: Document,
    sheet: Sheet,
    /// The line that the pointer or the keys are on.
    cursor: StoredValue<Option<Element>, LocalStorage>,
    /// Where the comment button stands, as a style.
    button: RwSignal<String>,
}

fn line_of(node: web_sys::Node) -> Option<Element> {
    dom::closest(&node.clone().dyn_into().ok().or_else(|| node.parent_element())?, LINE)
}

fn is_removed(line: &Element) -> bool {
    dom::is(line, "[data-kind=removed]")
}

/// The hunks that a box stands for. A file's own stands for all of its hunks.
fn units(tick: &Element) -> Vec<Value> {
    tick.get_attribute("data-unit").unwrap_or_default().split(' ').map(Value::from).collect()
}

impl Review {
    fn root(self) -> Option<Element> {
        self.document.root.try_get_untracked().flatten().map(Into::into)
    }

    fn list(self, key: &str) -> Vec<Value> {
        reply::items(&self.sheet.entries.read_untracked(), key).to_vec()
    }

    /// The lines that the selection touches in its first file, and its text.
    fn selection(self) -> Option<(Vec<Element>, String)> {
        let selection = window().get_selection().ok()?.filter(|selection| !selection.is_collapsed())?;
        let (range, root) = (selection.get_range_at(0).ok()?, self.root()?);
        let start = range.start_container().ok().filter(|start| root.contains(Some(start)))?;
        let file = line_of(start).and_then(|line| dom::closest(&line, ".file")).unwrap_or(root);
        let mut lines: Vec<Element> = dom::all(&file, LINE)
            .into_iter()
            .filter(|line| range.intersects_node(line) == Ok(true))
            .map(Into::into)
            .collect();
        // A triple click reaches to the very start of the next line.
        if lines.len() > 1
            && range.end_offset() == Ok(0)
            && range.end_container().ok().and_then(line_of).as_ref() == lines.last()
        {
            lines.pop();
        }
        Some((lines, selection.to_string().into())).filter(|(lines, _)| !lines.is_empty())
    }

    fn point_at(self, line: Element) -> Option<()> {
        let (frame, own) = (self.root()?.get_bounding_client_rect(), line.get_bounding_client_rect());
        let left = if dom::is(&line, ".line") { own.left() - frame.left() - 10.0 } else { -22.0 };
        self.button.set(format!("display: grid; top: {}px; left: {left}px", own.top() - frame.top()));
        self.cursor.get_value().inspect(|before| drop(before.remove_attribute("data-cursor")));
        self.cursor.set_value(Some(line));
        Some(())
    }

    /// Moves the cursor to the next line or the one before, drawing them if need be.
    fn step(self, forward: bool) -> Option<()> {
        let mut stops = dom::all(&self.root()?, &format!(":is({LINE}, {UNDRAWN}):not(.twin, details:not([open]) *)"));
        if !forward {
            stops.reverse();
        }
        let from = self.cursor.get_value().filter(|line| line.is_connected());
        let at = from.as_ref().and_then(|from| stops.iter().position(|stop| **stop == *from));
        // In prose one line may be in several pieces.
        let is_other = |stop: &&web_sys::HtmlElement| {
            dom::is(stop, "div")
                || number(stop, "data-line") != from.as_ref().and_then(|from| number(from, "data-line"))
        };
        let next = stops.iter().skip(at.map_or(0, |at| at + 1)).find(is_other)?;
        if self.document.reveal(next).is_some() {
            return self.step(forward);
        }
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        next.scroll_into_view_with_scroll_into_view_options(&options);
        self.point_at(next.clone().into());
        next.set_attribute("data-cursor", "").ok()
    }

    /// An engine would glide to where the end was, while the lines that it passes are drawn and grow.
    fn go_to_end(self) -> Option<()> {
        let (root, body) = (self.root()?, dom::closest(&self.root()?, ".body")?);
        loop {
            body.set_scroll_top(body.scroll_height());
            let last = dom::all(&root, &format!(":is({UNDRAWN}):not(details:not([open]) *)")).pop();
            let near = last.filter(|last| last.get_bounding_client_rect().bottom() > -f64::from(NEAR));
            if near.and_then(|near| self.document.reveal(&near)).is_none() {
                return Some(());
            }
        }
    }

    /// Starts a comment on the selection, or else on the cursor's line.
    fn begin(self) -> Option<()> {
        let whole_line = || {
            let line = self.cursor.get_value()?;
            let pieces = if dom::is(&line, ".line") {
                vec![line.clone().unchecked_into()]
            } else {
                dom::all(&self.root()?, &format!("[data-line='{}']", number(&line, "data-line")?))
            };
            Some((vec![line], pieces.iter().filter_map(|piece| piece.text_content()).collect()))
        };
        let (lines, quote): (Vec<Element>, String) = self.selection().or_else(whole_line)?;
        // Removed lines have the old file's numbers, which count only where nothing else is meant.
        let old = lines.iter().all(is_removed);
        let numbers: Vec<usize> =
            lines.iter().filter(|line| is_removed(line) == old).filter_map(|line| number(line, "data-line")).collect();
        let (line, end) = (*numbers.first()?, *numbers.last()?);
        let file = dom::closest(lines.first()?, ".file");
        let id = format!("c{}", js_sys::Date::now() as u64);
        let comment = json!({
            "id": id,
            "panel": file.as_ref().and_then(|file| number(file, "data-panel")),
            "file": file.as_ref().and_then(|file| file.get_attribute("data-path")),
            "side": file.map(|_| if old { "old" } else { "new" }),
            "line": line,
            "endLine": (end != line).then_some(end),
            "quote": quote.trim_end_matches('\n').chars().take(QUOTE_CHARACTERS).collect::<String>(),
            "text": "",
        });
        self.sheet.enter(COMMENTS, self.list(COMMENTS).into_iter().chain([comment.clone()]).collect());
        self.place(&comment);
        dom::focus(&self.root()?, &format!("[data-comment={id}] textarea")).then_some(())
    }

    /// Puts a comment's box under its last line, if that has been drawn.
    fn place(self, comment: &Value) -> Option<()> {
        let (root, words) = (self.root()?, self.sheet.words());
        let id = comment["id"].as_str().filter(|id| id.bytes().all(|byte| byte.is_ascii_alphanumeric()))?;
        let own = format!("[data-comment={id}]");
        if dom::find(&root, &own).is_none() {
            let panel = comment["panel"].as_u64().map(|at| format!("[data-panel='{at}'] ")).unwrap_or_default();
            let side =
                if comment["side"] == "old" { "[data-kind=removed]" } else { ":not([data-kind=removed], .twin)" };
            let last = comment["endLine"].as_u64().or(comment["line"].as_u64())?;
            let line = dom::find(&root, &format!("{panel}[data-line='{last}']{side}"))?;
            let block = dom::closest(&line, ".line, p, li, pre, table, h2, h3, h4, h5, h6")?;
            let html = format!(
                "<div class=comment data-comment={id}><q></q><button class=quiet>{}</button>\
                 <textarea class=control rows=2 aria-label='{}' placeholder='{}'></textarea></div>",
                words.remove, words.comment, words.comment_hint
            );
            let nested = block.last_element_child().filter(|last| dom::is(last, "li > :is(ul, ol)"));
            let position = if nested.is_some() {
                "beforebegin"
            } else if dom::is(&block, "li") {
                "beforeend"
            } else {
                "afterend"
            };
            nested.unwrap_or(block).insert_adjacent_html(position, &html).ok()?;
            dom::find(&root, &format!("{own} q"))?.set_text_content(comment["quote"].as_str());
        }
        dom::set_value(&dom::find(&root, &format!("{own} textarea"))?, comment["text"].as_str()?);
        Some(())
    }

    /// Changes the text of the comment that `inside` is in, or with None, removes it.
    fn edit(self, inside: &Element, text: Option<String>) -> Option<()> {
        let (id, mut comments) =
            (dom::closest(inside, ".comment")?.get_attribute("data-comment")?, self.list(COMMENTS));
        let at = comments.iter().position(|comment| comment["id"] == id)?;
        match text {
            Some(text) => comments[at]["text"] = text.into(),
            None => drop(comments.remove(at)),
        }
        self.sheet.enter(COMMENTS, comments.into());
        Some(())
    }

    fn tick(self, tick: &HtmlInputElement) -> Option<()> {
        let units = units(tick);
        let others = self.list(UNTICKED).into_iter().filter(|unit| !units.contains(unit));
        self.sheet.enter(UNTICKED, others.chain(units.iter().filter(|_| !tick.checked()).cloned()).collect());
        Some(())
    }

    fn show_ticks(self) -> Option<()> {
        let (root, unticked) = (self.root()?, self.list(UNTICKED));
        for own in dom::all(&root, ".accept") {
            let (parts, tick) = (units(&own), own.unchecked_ref::<HtmlInputElement>());
            let off = parts.iter().filter(|unit| unticked.contains(unit)).count();
            tick.set_checked(off == 0);
            tick.set_indeterminate(off > 0 && off < parts.len());
            tick.set_disabled(self.sheet.is_past());
            dom::closest(&own, ".hunk, .file")?.toggle_attribute_with_force("data-off", off == parts.len()).ok()?;
        }
        Some(())
    }

    fn show_comments(self) -> Option<()> {
        let comments = self.list(COMMENTS);
        let is_gone = |own: &web_sys::HtmlElement| {
            !comments.iter().any(|comment| comment["id"].as_str() == own.get_attribute("data-comment").as_deref())
        };
        dom::all(&self.root()?, ".comment").iter().filter(|own| is_gone(own)).for_each(|own| own.remove());
        comments.iter().for_each(|comment| _ = self.place(comment));
        Some(())
    }

    fn hear(self, event: &Event) -> Option<()> {
        let target = event
            .target()?
            .dyn_into::<Element>()
            .ok()
            .filter(|target| self.root().is_some_and(|root| root.contains(Some(target))))?;
        match event.type_().as_str() {
            "input" if dom::is(&target, ".accept") => self.tick(target.unchecked_ref()),
            "input" => self.edit(&target, Some(event_target_value(event))),
            "click" if dom::is(&target, ".comment button") => self.edit(&target, None),
            // Side by side, a selection keeps to the column where it began.
            "mousedown" => self
                .root()?
                .toggle_attribute_with_force(
                    "data-old-side",
                    dom::closest(&target, ".twin, [data-kind=removed]").is_some(),
                )
                .ok()
                .map(drop),
            "mouseup" => self.point_at(self.selection()?.0.pop()?),
            "mouseover" if window().get_selection().ok()??.is_collapsed() => {
                self.point_at(dom::closest(&target, LINE)?)
            }
            _ => None,
        }
    }

    fn key(self, event: &web_sys::KeyboardEvent) -> Option<()> {
        let plain = !event.ctrl_key()
            && !event.meta_key()
            && !event.alt_key()
            && !dom::is(&event_target(event), "textarea, select, input:not(.accept)");
        match event.key().as_str() {
            "j" if plain => self.step(true),
            "k" if plain => self.step(false),
            "End" if plain && !event.shift_key() => {
                // Again once the last files have been laid out, and have their true height.
                request_animation_frame(move || request_animation_frame(move || _ = self.go_to_end()));
                self.go_to_end()
            }
            "c" if plain => self.begin().or_else(|| self.step(true).and_then(|()| self.begin())),
            _ => None,
        }
    }
}

pub(super) fn review(document: Document) -> AnyView {
    let sheet = expect_context::<Controls>().sheet;
    let review = Review { document, sheet, cursor: StoredValue::new_local(None), button: RwSignal::default() };
    let unticked = Memo::new(move |_| Value::from(reply::items(&sheet.entries.read(), UNTICKED)));
    dom::effect(move || {
        unticked.with(|_| ());
        document.grown.track();
        review.show_ticks()
    });
    dom::effect(move || {
        sheet.entries.track();
        document.drawn.track();
        review.show_comments()
    });
    if sheet.is_past() {
        return ().into_any();
    }
    for name in ["input", "click", "mousedown", "mouseup", "mouseover"] {
        dom::on_window(ev::Custom::<Event>::new(name), move |event| _ = review.hear(&event));
    }
    dom::on_window(ev::keydown, move |event| review.key(&event).into_iter().for_each(|()| event.prevent_default()));
    let words = sheet.words();
    view! {
        // The press must not clear the selection that it is about.
        <button class="add-comment" tabindex="-1" title=words.comment aria-label=words.comment style=move || review.button.get()
            on:mousedown=|event| event.prevent_default() on:click=move |_| _ = review.begin()>{icon(icon::SPEECH)}</button>
        <p class="hint">{words.review_hint}</p>
    }
    .into_any()
}
