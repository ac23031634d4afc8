//! The list of a patch's files or a document's headings, which follows the person through it.

use leptos::html::Div;
use leptos::prelude::*;
use shared::protocol::review::Spot;
use shared::words::fill;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use super::cursor::Cursor;
use super::lines;
use crate::dom;
use crate::parts::LazyHtml;
use crate::state::Controls;

const ENTRY: &str = "[data-to-line]";
/// A shorter list needs no filter.
const FEWEST_FILTERED: usize = 6;

#[derive(Clone, Copy)]
pub struct Outline {
    list: NodeRef<Div>,
    html: LazyHtml,
    cursor: Cursor,
}

fn spot_of(entry: &Element) -> Spot {
    let line = dom::number_attribute(entry, "data-to-line").unwrap_or(0);
    Spot { panel: dom::number_attribute(entry, "data-to-panel"), line, is_old: false }
}

impl Outline {
    pub fn new(html: LazyHtml, cursor: Cursor) -> Self {
        Self { list: NodeRef::new(), html, cursor }
    }

    fn entries(self) -> Vec<Element> {
        self.list.try_get_untracked().flatten().map(|list| dom::all(&list, ENTRY)).unwrap_or_default()
    }

    pub fn view(self, entries: String) -> AnyView {
        let (dialog, controls) = (self.html.dialog, Controls::current());
        let (words, count) = (dialog.words(), entries.matches("<button").count());
        let viewed = Memo::new(move |_| dialog.with_draft(|draft| draft.viewed.clone()));
        dom::effect(move || {
            self.list.track();
            for (index, entry) in self.entries().iter().enumerate() {
                let _ = entry.toggle_attribute_with_force("data-viewed", viewed.read().contains(&index));
            }
            viewed.track();
        });
        let on_filter = move |event: Event| {
            let filter = event_target_value(&event).to_lowercase();
            for entry in self.entries() {
                let name =
                    dom::find(&entry, ".name").and_then(|name| name.get_attribute("title").or(name.text_content()));
                let name = name.unwrap_or_default().to_lowercase();
                let _ = entry.toggle_attribute_with_force("hidden", !filter.split(' ').all(|word| name.contains(word)));
            }
        };
        let on_key = move |event: KeyboardEvent| {
            if event.key() == "Enter" && !dom::is_composing(&event) {
                self.entries().iter().find(|entry| !entry.has_attribute("hidden")).inspect(|entry| self.go_to(entry));
            }
        };
        let on_click = move |click: MouseEvent| {
            if let Some(entry) = dom::closest(&event_target(&click), ENTRY) {
                controls.focus(".body");
                self.go_to(&entry);
            }
        };
        let progress = move || {
            Some(viewed.read().len())
                .filter(|viewed| *viewed > 0)
                .map(|viewed| fill(words.count_viewed, format!("{viewed} / {count}")))
        };
        view! {
            <nav class="outline" style=move || format!("--view: {}px", controls.body_height.get()) aria-label=words.outline>
                <input
                    class="control finder"
                    hidden={count < FEWEST_FILTERED}
                    placeholder=words.filter_outline
                    aria-label=words.filter_outline
                    on:input=on_filter
                    on:keydown=on_key
                />
                <div tabindex="0" node_ref=self.list inner_html=entries on:click=on_click></div>
                <p class="hint">{dom::live(progress)}</p>
            </nav>
        }
        .into_any()
    }

    fn go_to(self, entry: &Element) {
        self.cursor.jump(spot_of(entry), Box::new(move |line| self.mark(line)));
    }

    /// That of the file or the section that `place` is in.
    fn index_of(entries: &[Element], place: &Element) -> Option<usize> {
        let here = lines::spot_of(place);
        if dom::is(place, "[data-since], [data-since] *") {
            return here.panel?.checked_sub(entries.len()).filter(|index| *index < entries.len());
        }
        let is_at_or_before = |entry: &Element| match spot_of(entry) {
            Spot { panel: None, line, .. } => line <= here.line,
            Spot { panel, .. } => panel <= here.panel,
        };
        entries.partition_point(is_at_or_before).checked_sub(1)
    }

    /// Over what the filter hides.
    pub fn step(self, is_down: bool) {
        let entries = self.entries();
        let place = self.cursor.place().filter(|place| !dom::is(place, "[data-since] *"));
        let current = place.and_then(|place| Self::index_of(&entries, &place));
        let mut shown = entries.iter().enumerate().filter(|(_, entry)| !entry.has_attribute("hidden"));
        let next = match is_down {
            true => shown.find(|(index, _)| Some(*index) > current),
            false => shown.rfind(|(index, _)| Some(*index) < current),
        };
        if let Some((_, entry)) = next {
            self.go_to(entry);
        }
    }

    pub fn follow_scrolling(self) {
        let jumped_to = self.cursor.line().filter(|line| line.has_attribute("data-cursor"));
        if let Some(place) = jumped_to.or_else(|| self.cursor.at_top(".file, .markdown > * [data-line]:first-child")) {
            self.mark(&place);
        }
    }

    fn mark(self, place: &Element) {
        let (Some(list), entries) = (self.list.try_get_untracked().flatten(), self.entries()) else { return };
        let entry = Self::index_of(&entries, place).map(|index| &entries[index]);
        if entry.is_some_and(|entry| entry.has_attribute("aria-current")) {
            return;
        }
        if let Some(before) = dom::find(&list, "[aria-current]") {
            let _ = before.remove_attribute("aria-current");
        }
        if let Some(entry) = entry {
            let _ = entry.set_attribute("aria-current", "true");
            // Only the list scrolls, and not the body around it.
            let (view, area) = (list.get_bounding_client_rect(), entry.get_bounding_client_rect());
            list.scroll_by_with_x_and_y(
                0.0,
                (area.top() - view.top()).min(0.0) + (area.bottom() - view.bottom()).max(0.0),
            );
        }
    }
}
