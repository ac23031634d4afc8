//! A `confirm`'s options. Their keys are the frame's, since those pass the guard.

use leptos::prelude::*;
use shared::node::{Choice, Choices, Node};

use super::input::Binding;
use super::options::recommendation;
use crate::ui::dom;
use crate::ui::frame::Controls;
use crate::ui::icon::{self, icon};

pub fn choices(node: Memo<Node>, choices: Memo<Choices>) -> AnyView {
    let (binding, controls) = (Binding::new(node), expect_context::<Controls>());
    let (words, past) = (binding.sheet.words(), binding.sheet.is_past());
    let multiple = move || choices.read().multiple;
    let option = move |(index, Choice { id, label, description, recommended }): (usize, Choice)| {
        let picked = Memo::new(move |_| {
            binding.value.read().as_array().is_some_and(|picked| picked.iter().any(|own| *own == id))
        });
        // Tab stops once in a radio group: at the picked option, or else the first.
        let stop = move || multiple() || picked.get() || (index == 0 && binding.value.read()[0].is_null());
        view! {
            <div
                class="choice"
                role=if multiple() { "checkbox" } else { "radio" }
                aria-checked=move || picked.get().to_string()
                aria-disabled=past.then_some("true")
                tabindex=move || if stop() && !past { "0" } else { "-1" }
                data-index=index
                on:click=move |click| {
                    if !past && controls.takes(&click) {
                        controls.pick(&choices.get_untracked(), index);
                    }
                }
            >
                <span class="mark">{icon(icon::CHECK)}</span>
                <div class="words">
                    <p class="label">{label}{recommendation(recommended, words)}</p>
                    {description.map(|description| view! { <p class="description">{description}</p> })}
                </div>
                {(index < 9 && !past).then(|| view! { <kbd aria-hidden="true">{index + 1}</kbd> })}
            </div>
        }
    };
    view! {
        <div class="field">
            <div
                class="choices"
                role=move || if multiple() { "group" } else { "radiogroup" }
                aria-label=words.title_confirm
                aria-invalid=move || binding.invalid()
                aria-describedby=binding.fault_id()
            >
                {dom::live(move || choices.get().options.into_iter().enumerate().map(option).collect_view())}
            </div>
            {dom::live(move || (multiple() && !past).then(|| view! { <p class="hint">{words.choose_any}</p> }))}
            {binding.fault()}
        </div>
    }
    .into_any()
}
