//! Fields with options: a menu, or a list of radio buttons or tick boxes that can be searched when it is long.

use leptos::prelude::*;
use serde_json::Value;
use shared::node::{Choice, Node};
use shared::words::Words;

use super::input::Binding;
use super::{plain_wording, wording};
use crate::ui::dom;
use crate::ui::icon::{self, icon};

/// With more options than this, they get a search box.
pub const FEW: usize = 12;
/// So many of the matches are drawn, besides those that are picked.
const MATCHES: usize = 200;

pub fn recommendation(recommended: bool, words: &'static Words) -> Option<AnyView> {
    recommended.then(|| view! { <span class="badge" data-tone="success">{words.recommended}</span> }.into_any())
}

pub fn menu(node: Memo<Node>) -> AnyView {
    let binding = Binding::new(node);
    let plainly = plain_wording();
    let options = move || {
        let none = (String::new(), binding.placeholder().unwrap_or_else(|| binding.sheet.words().select.to_owned()));
        let option = |(id, label): (String, String)| {
            let (own, unusable) = (id.clone(), binding.is_required() && id.is_empty());
            view! { <option value=id disabled=unusable prop:selected=move || binding.text() == own>{plainly(&label)}</option> }
        };
        let options =
            binding.about(|field| field.options().to_vec()).into_iter().map(|option| (option.id, option.label));
        [none].into_iter().chain(options).map(option).collect_view()
    };
    let control = view! {
        <div class="select">
            <select class="control" data-empty=move || binding.text().is_empty() on:change=move |event| binding.enter(event_target_value(&event)) {..binding.attributes()}>
                {options}
            </select>
            {icon(icon::DOWN)}
        </div>
    };
    binding.labelled(control.into_any())
}

pub fn list(node: Memo<Node>) -> AnyView {
    let (binding, search) = (Binding::new(node), RwSignal::new(String::new()));
    let (words, multiple) = (binding.sheet.words(), matches!(*node.read_untracked(), Node::MultiSelect(_)));
    let is_picked = move |id: &str| {
        binding.value.with(|value| value == id || value.as_array().is_some_and(|ids| ids.iter().any(|own| own == id)))
    };
    // Picking again what is picked takes it back, so that an optional field can be emptied.
    let toggle = move |id: String| {
        let mut ids = binding.value.get_untracked().as_array().cloned().unwrap_or_default();
        crate::logic::toggle(&mut ids, id.clone().into());
        let undoes = untrack(|| is_picked(&id) && !binding.is_required());
        binding.enter(if multiple {
            Value::from(ids)
        } else if undoes {
            "".into()
        } else {
            id.into()
        });
    };
    let matches = move || {
        let (wanted, mut room) = (search.read().to_lowercase(), MATCHES);
        let fits = |option: &&Choice| {
            let text = format!("{} {} {}", option.label, option.id, option.description.as_deref().unwrap_or_default())
                .to_lowercase();
            let fits = wanted.split_whitespace().all(|word| text.contains(word));
            room = room.saturating_sub(usize::from(fits));
            fits && (room > 0 || untrack(|| is_picked(&option.id)))
        };
        binding.about(|field| field.options().iter().filter(fits).cloned().collect::<Vec<_>>())
    };
    let worded = wording();
    let option = move |Choice { id, label, description, recommended }: Choice| {
        let (own, clicked) = (id.clone(), id.clone());
        view! {
            <label class="option">
                <input type=if multiple { "checkbox" } else { "radio" } name=binding.element_id.get_value() value=id disabled=binding.sheet.is_past()
                    prop:checked=move || is_picked(&own) on:click=move |_| toggle(clicked.clone()) />
                <span>{worded(&label)}{recommendation(recommended, words)}<small>{description.as_deref().map(worded)}</small></span>
            </label>
        }
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let field = event_target::<web_sys::Element>(&event).closest(".field").ok().flatten();
        match event.key().as_str() {
            _ if dom::is_composing(&event) || event.ctrl_key() || event.meta_key() => return,
            "ArrowDown" => drop(field.map(|field| dom::focus(&field, ".option input"))),
            "Enter" if !search.read_untracked().is_empty() => {
                untrack(matches).into_iter().take(1).for_each(|first| toggle(first.id))
            }
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };
    let is_long = untrack(|| binding.about(|field| field.options().len() > FEW));
    let picked = move || {
        binding.about(|field| {
            field
                .options()
                .iter()
                .filter(|option| is_picked(&option.id))
                .map(|option| option.label.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        })
    };
    let finder = is_long.then(|| view! {
        <div class="finder">
            {icon(icon::SEARCH)}
            <input class="control" type="text" name=binding.field_id.get_value() autocomplete="off" aria-label=words.search
                placeholder=move || binding.placeholder().unwrap_or_else(|| words.search.to_owned())
                on:input=move |event| search.set(event_target_value(&event)) on:keydown=on_key />
            <span class="picked" aria-live="polite">{picked}</span>
        </div>
    });
    view! {
        <div class="field" role=if multiple { "group" } else { "radiogroup" } data-field=binding.field_id.get_value()
            aria-labelledby=binding.element_id.get_value() aria-describedby=binding.fault_id() data-invalid=move || binding.invalid()>
            <span class="caption" id=binding.element_id.get_value()>{binding.caption()}</span>
            <div class="options" data-long=is_long>{finder}<div data-empty=words.nothing_found>{dom::live(move || matches().into_iter().map(option).collect_view())}</div></div>
            {binding.fault()}
        </div>
    }
    .into_any()
}
