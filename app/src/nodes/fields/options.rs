//! Fields with options: a menu, or a list of radio buttons or tick boxes that can be searched when it is long.

use leptos::prelude::*;
use shared::draft::Entry;
use shared::node::Choice;
use shared::words::Words;
use web_sys::{KeyboardEvent, MouseEvent};

use super::binding::Binding;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::has_every_word;
use crate::state::toggle;

/// With more options than this, they get a search box.
pub const FEW: usize = 12;
/// Fewer of the matches than this are drawn, besides those that are picked.
const MATCH_LIMIT: usize = 200;

pub fn recommendation(recommended: bool, words: &'static Words) -> Option<AnyView> {
    recommended.then(|| view! { <span class="badge" data-tone="success">{words.recommended}</span> }.into_any())
}

pub fn menu(binding: Binding) -> AnyView {
    let control = view! {
        <div class="select">
            <select
                class="control"
                data-empty=move || binding.text().is_empty()
                on:change=move |event| binding.enter_value_of(&event)
                {..binding.attributes()}
            >
                {dom::live(move || menu_items(binding))}
            </select>
            {icon(icon::DOWN)}
        </div>
    };
    binding.labelled(control.into_any())
}

fn menu_items(binding: Binding) -> impl IntoView {
    let prompt = binding.placeholder().unwrap_or_else(|| binding.dialog.words().select.to_owned());
    let mut items = vec![menu_item(binding, Choice::new("", prompt))];
    items.extend(binding.field.read().options().iter().map(|option| menu_item(binding, option.clone())));
    items
}

fn menu_item(binding: Binding, Choice { id, label, description, .. }: Choice) -> impl IntoView {
    let label = description.map_or_else(|| label.clone(), |description| format!("{label} – {description}"));
    let is_disabled = binding.is_required() && id.is_empty();
    let value = id.clone();
    view! {
        <option value=value disabled=is_disabled prop:selected=move || binding.text() == id>
            {binding.wording.plain(&label)}
        </option>
    }
}

pub fn pick_one(binding: Binding) -> AnyView {
    OptionList { binding, multiple: false, search: RwSignal::default() }.view()
}

pub fn pick_many(binding: Binding) -> AnyView {
    OptionList { binding, multiple: true, search: RwSignal::default() }.view()
}

#[derive(Clone, Copy)]
struct OptionList {
    binding: Binding,
    multiple: bool,
    search: RwSignal<String>,
}

impl OptionList {
    fn view(self) -> AnyView {
        let binding = self.binding;
        let is_long = binding.field.read_untracked().options().len() > FEW;
        if is_long {
            dom::effect(move || self.note_search_with_no_pick());
        }
        let rows = move || self.matches().into_iter().map(|option| self.row(option)).collect_view();
        view! {
            <div
                class="field"
                role=if self.multiple { "group" } else { "radiogroup" }
                data-field=binding.field_id()
                aria-labelledby=binding.element_id()
                aria-describedby=binding.description_id()
                data-invalid=move || binding.invalid()
            >
                <span class="caption" id=binding.element_id()>{binding.caption()}</span>
                {self.clear_button()}
                <div class="options" data-long=is_long>
                    {is_long.then(|| self.search_box())}
                    <div data-empty=binding.dialog.words().nothing_found>{dom::live(rows)}</div>
                </div>
                {binding.help_and_error()}
            </div>
        }
        .into_any()
    }

    fn row(self, Choice { id, label, description, recommended, .. }: Choice) -> impl IntoView {
        let Binding { dialog, wording, .. } = self.binding;
        let checked_id = id.clone();
        let clicked_id = id.clone();
        let on_click = move |click: MouseEvent| {
            // A double click picks, and does not take that back.
            if self.multiple || !(dom::is_repeat(&click) && untrack(|| self.is_picked(&clicked_id))) {
                self.toggle(clicked_id.clone());
            }
        };
        view! {
            <label class="option" data-option=id.clone()>
                <input
                    type=if self.multiple { "checkbox" } else { "radio" }
                    name=self.binding.element_id()
                    value=id.clone()
                    disabled=dialog.is_past()
                    prop:checked=move || self.is_picked(&checked_id)
                    on:click=on_click
                    on:keydown=move |event| {
                        if matches!(event.key().as_str(), "Backspace" | "Delete") && untrack(|| self.can_clear()) {
                            self.clear();
                        }
                    }
                />
                <span>
                    {wording.view(&label)}
                    {recommendation(recommended, dialog.words())}
                    <small>{description.map(|description| wording.view(&description))}</small>
                </span>
            </label>
        }
    }

    fn can_clear(self) -> bool {
        !self.multiple && !self.binding.is_required() && !self.binding.text().is_empty()
    }

    fn clear(self) {
        self.binding.enter(Entry::Text(String::new()));
    }

    /// Tab passes over it. Backspace on an option does the same.
    fn clear_button(self) -> impl IntoView {
        let dialog = self.binding.dialog;
        view! {
            <button class="quiet clear" tabindex="-1" hidden=move || !self.can_clear() || dialog.is_past() on:click=move |_| self.clear()>
                {dialog.words().clear}
            </button>
        }
    }

    fn search_box(self) -> impl IntoView {
        let words = self.binding.dialog.words();
        view! {
            <div class="finder">
                {icon(icon::SEARCH)}
                <input
                    class="control"
                    type="text"
                    name=self.binding.field_id()
                    autocomplete="off"
                    aria-label=words.search
                    placeholder=move || self.binding.placeholder().unwrap_or_else(|| words.search.to_owned())
                    on:input=move |event| self.search.set(event_target_value(&event))
                    on:keydown=move |event| self.on_search_key(&event)
                />
                <span class="picked" aria-live="polite">{dom::live(move || self.picked_labels())}</span>
            </div>
        }
    }

    /// A name that is typed into the search box looks like the field's value, and is none.
    fn note_search_with_no_pick(self) {
        let entry = self.binding.entry.get();
        let has_pick = !entry.text().is_empty() || !entry.options().is_empty();
        let is_unfinished = !self.search.read().trim().is_empty() && !has_pick;
        self.binding.dialog.set_unfinished(&self.binding.field_id(), is_unfinished);
    }

    fn on_search_key(self, event: &KeyboardEvent) {
        if dom::is_composing(event) || event.ctrl_key() || event.meta_key() {
            return;
        }
        match event.key().as_str() {
            "ArrowDown" => {
                if let Some(field) = dom::closest(&event_target(event), ".field") {
                    dom::focus(&field, ".option input");
                }
            }
            "Enter" if !self.search.read_untracked().is_empty() => {
                if let Some(first) = untrack(|| self.matches()).into_iter().next() {
                    self.toggle(first.id);
                }
            }
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }

    fn is_picked(self, id: &str) -> bool {
        let entry = self.binding.entry.read();
        if self.multiple { entry.options().iter().any(|picked| picked == id) } else { entry.text() == id }
    }

    fn picked_labels(self) -> String {
        let field = self.binding.field.read();
        let picked = field.options().iter().filter(|option| self.is_picked(&option.id));
        picked.map(|option| option.label.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn toggle(self, id: String) {
        let entry = if self.multiple {
            let mut ids = self.binding.entry.read_untracked().options().to_vec();
            toggle(&mut ids, id);
            Entry::Options(ids)
        } else if untrack(|| self.is_picked(&id) && !self.binding.is_required()) {
            // Picking again what is picked takes it back, so that an optional field can be emptied.
            Entry::Text(String::new())
        } else {
            Entry::Text(id)
        };
        self.binding.enter(entry);
    }

    /// The options to draw, for what is in the search box.
    fn matches(self) -> Vec<Choice> {
        let search = self.search.read().to_lowercase();
        let field = self.binding.field.read();
        let mut drawn = Vec::new();
        for (index, option) in field.options().iter().filter(|option| matches_search(option, &search)).enumerate() {
            if index + 1 < MATCH_LIMIT || untrack(|| self.is_picked(&option.id)) {
                drawn.push(option.clone());
            }
        }
        drawn
    }
}

fn matches_search(option: &Choice, lowercase_search: &str) -> bool {
    let description = option.description.as_deref().unwrap_or_default();
    let text = format!("{} {} {description}", option.label, option.id);
    has_every_word(&text, lowercase_search)
}
