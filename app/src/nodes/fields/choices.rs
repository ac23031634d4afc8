//! A `confirm`'s options. Their keys are the frame's, since those pass the guard.

use leptos::html::{Div, Input};
use leptos::prelude::*;
use shared::answering::Target;
use shared::node::Choice;
use shared::widget::{Choices, Field};
use shared::words::{fill, grouped};

use super::binding::Binding;
use super::options::recommendation;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::state::Controls;

/// So many options have a digit as their key.
const NUMBERED: usize = 9;

pub fn choices(binding: Binding) -> AnyView {
    let controls = Controls::current();
    let words = binding.dialog.words();
    let is_long = Memo::new(move |_| with_choices(binding, Choices::is_long));
    let listed =
        Memo::new(move |_| with_choices(binding, |choices| binding.dialog.with_draft(|draft| choices.listed(draft))));
    let rows = move || {
        let (field, (places, _)) = (binding.field.read(), listed.get());
        let options = places.into_iter().filter_map(|index| Some((index, field.options().get(index)?.clone())));
        options.map(|(index, option)| row(binding, controls, index, option)).collect_view()
    };
    let more = move || match listed.get() {
        (places, _) if places.is_empty() => {
            Some(view! { <p class="hint" role="status">{words.nothing_found.to_owned()}</p> })
        }
        (_, 0) => None,
        (_, more) => Some(view! { <p class="hint" role="status">{fill(words.more_options, grouped(more))}</p> }),
    };
    let list = NodeRef::<Div>::new();
    dom::effect(move || {
        binding.entry.track();
        listed.track();
        if let Some(list) = list.get().filter(|_| is_long.get() && !is_multiple(binding)) {
            dom::after(0.0, move || {
                _ = dom::find(&list, "[aria-checked=true]").map(|picked| dom::scroll_into_view(&picked))
            });
        }
    });
    let hint = move || {
        let text = match binding.entry.read().options().len() {
            0 => words.choose_any.to_owned(),
            count => fill(words.options_picked, count),
        };
        (is_multiple(binding) && !binding.dialog.is_past()).then(|| view! { <p class="hint">{text}</p> })
    };
    view! {
        <div class="field" data-long=is_long>
            {dom::live(move || (is_long.get() && !binding.dialog.is_past()).then(|| untrack(|| finder(binding))))}
            <div
                class="choices"
                node_ref=list
                role=move || if is_multiple(binding) { "group" } else { "radiogroup" }
                aria-label=words.title_confirm
                aria-invalid=move || binding.invalid()
                aria-describedby=binding.description_id()
            >
                {dom::live(rows)}
            </div>
            <div class="hints">{dom::live(hint)}{dom::live(more)}</div>
            {binding.help_and_error()}
        </div>
    }
    .into_any()
}

fn with_choices<T: Default>(binding: Binding, read: impl FnOnce(&Choices) -> T) -> T {
    if let Field::Choices(choices) = &*binding.field.read() { read(choices) } else { T::default() }
}

fn is_multiple(binding: Binding) -> bool {
    with_choices(binding, |choices| choices.multiple)
}

fn finder(binding: Binding) -> impl IntoView {
    let (dialog, element) = (binding.dialog, NodeRef::<Input>::new());
    let label = fill(dialog.words().search_options, grouped(binding.field.read().options().len()));
    dom::keep_value(move || dialog.with_draft(|draft| draft.search.clone()), move || element.get().map(Into::into));
    view! {
        <div class="search">
            {icon(icon::SEARCH)}
            <input class="control choice-finder" type="text" node_ref=element autocomplete="off" spellcheck="false" aria-label=label.clone() placeholder=label
                on:input=move |input| dialog.search(event_target_value(&input)) />
        </div>
    }
}

fn row(binding: Binding, controls: Controls, index: usize, option: Choice) -> impl IntoView {
    let Choice { id, label, description, recommended, .. } = option;
    let option_id = id.clone();
    let is_past = binding.dialog.is_past();
    let key = with_choices(binding, |choices| {
        let digit = (index < NUMBERED && !choices.is_long()).then(|| (index + 1).to_string());
        choices.letter_of(index).map(|letter| letter.to_uppercase().to_string()).or(digit)
    });
    let pressed_id = Some(id.clone());
    let is_picked = Memo::new(move |_| binding.entry.read().options().contains(&id));
    // Tab stops once in a radio group: at the picked option, or else the first.
    let is_tab_stop =
        move || is_multiple(binding) || is_picked.get() || (index == 0 && binding.entry.read().options().is_empty());
    view! {
        <div
            class="choice"
            role=if is_multiple(binding) { "checkbox" } else { "radio" }
            aria-checked=move || is_picked.get().to_string()
            aria-disabled=is_past.then_some("true")
            tabindex=move || if is_tab_stop() && !is_past { "0" } else { "-1" }
            data-index=index
            data-pressed=move || controls.appearance.read().pressed == pressed_id
            data-option=option_id
            on:click=move |click| controls.click(Target::Option(index), &click)
        >
            <span class="mark">{icon(icon::CHECK)}</span>
            <div class="words">
                <p class="label">{label}{recommendation(recommended, binding.dialog.words())}</p>
                {description.map(|description| view! { <p class="description">{description}</p> })}
            </div>
            {key.filter(|_| !is_past).map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
        </div>
    }
}
