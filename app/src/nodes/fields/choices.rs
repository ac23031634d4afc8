//! A `confirm`'s options. Their keys are the frame's, since those pass the guard.

use leptos::prelude::*;
use shared::answering::Target;
use shared::node::Choice;
use shared::widget::Field;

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
    let rows = move || {
        let options = binding.field.read().options().to_vec();
        options.into_iter().enumerate().map(|(index, option)| row(binding, controls, index, option)).collect_view()
    };
    let hint = move || {
        (is_multiple(binding) && !binding.dialog.is_past()).then(|| view! { <p class="hint">{words.choose_any}</p> })
    };
    view! {
        <div class="field">
            <div
                class="choices"
                role=move || if is_multiple(binding) { "group" } else { "radiogroup" }
                aria-label=words.title_confirm
                aria-invalid=move || binding.invalid()
                aria-describedby=binding.description_id()
            >
                {dom::live(rows)}
            </div>
            {dom::live(hint)}
            {binding.help_and_error()}
        </div>
    }
    .into_any()
}

fn is_multiple(binding: Binding) -> bool {
    matches!(&*binding.field.read(), Field::Choices(choices) if choices.multiple)
}

fn row(binding: Binding, controls: Controls, index: usize, option: Choice) -> impl IntoView {
    let Choice { id, label, description, recommended, .. } = option;
    let option_id = id.clone();
    let is_past = binding.dialog.is_past();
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
            data-option=option_id
            on:click=move |click| controls.click(Target::Option(index), &click)
        >
            <span class="mark">{icon(icon::CHECK)}</span>
            <div class="words">
                <p class="label">{label}{recommendation(recommended, binding.dialog.words())}</p>
                {description.map(|description| view! { <p class="description">{description}</p> })}
            </div>
            {(index < NUMBERED && !is_past).then(|| view! { <kbd aria-hidden="true">{index + 1}</kbd> })}
        </div>
    }
}
