//! Fields whose control holds text: typed, or set by a slider or a date picker.

use leptos::html::{Input, Textarea};
use leptos::prelude::*;
use shared::node::Bounds;
use shared::widget::Field;

use super::binding::Binding;
use crate::dom;
use crate::state::Controls;

const FEWEST_ROWS: usize = 3;
const MOST_ROWS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    Text,
    Number,
    Date,
    Slider,
}

/// The attributes that bound a date's or a slider's control.
#[derive(Default)]
struct Limits {
    min: Option<String>,
    max: Option<String>,
    step: Option<String>,
}

pub fn line(binding: Binding, kind: LineKind) -> AnyView {
    binding.labelled(input(binding, kind))
}

pub fn slider(binding: Binding) -> AnyView {
    let control = view! {
        <div class="slider">
            {input(binding, LineKind::Slider)}
            <span class="figure">{dom::live(move || binding.text())}</span>
        </div>
    };
    binding.labelled(control.into_any())
}

pub fn area(binding: Binding) -> AnyView {
    let element = NodeRef::<Textarea>::new();
    dom::keep_value(move || binding.text(), move || element.get().map(Into::into));
    let control = view! {
        <textarea
            class="control"
            node_ref=element
            spellcheck="false"
            rows=move || binding.text().split('\n').take(MOST_ROWS).count().max(FEWEST_ROWS)
            placeholder=move || binding.placeholder()
            on:input=move |event| binding.enter_value_of(&event)
            {..binding.attributes()}
        />
    };
    binding.labelled(control.into_any())
}

/// The command or text to allow instead. It shows once the person has chosen to edit.
pub fn editor(binding: Binding) -> AnyView {
    let controls = Controls::current();
    view! { <div class="editor" hidden=move || !controls.is_editing()>{area(binding)}</div> }.into_any()
}

/// It stands right below its options, so its placeholder says enough.
pub fn other(binding: Binding) -> AnyView {
    view! {
        <div class="field other">
            <label class="for-readers" for=binding.element_id()>{binding.dialog.words().other}</label>
            {input(binding, LineKind::Text)}
            {binding.help_and_error()}
        </div>
    }
    .into_any()
}

pub fn feedback(binding: Binding) -> AnyView {
    view! {
        <label class="feedback">
            <span class="for-readers">{binding.caption()}</span>
            {input(binding, LineKind::Text)}
        </label>
    }
    .into_any()
}

fn input(binding: Binding, kind: LineKind) -> AnyView {
    let input_type = match kind {
        // `type="number"` hides what it cannot parse, and changes under the wheel.
        LineKind::Text | LineKind::Number => "text",
        LineKind::Date => "date",
        LineKind::Slider => "range",
    };
    let element = NodeRef::<Input>::new();
    dom::keep_value(move || binding.text(), move || element.get().map(Into::into));
    // A date's control has no value, and fires no `input`, until all its parts make a day.
    let look_at_parts = move || {
        let validity = element.get_untracked().and_then(|input| dom::property(&input, "validity"));
        if let Some(is_bad) =
            validity.filter(|_| kind == LineKind::Date).and_then(|state| dom::property(&state, "badInput"))
        {
            binding.dialog.set_unfinished(&binding.field_id(), is_bad.is_truthy());
        }
    };
    let on_leave = move |_| {
        if matches!(kind, LineKind::Date | LineKind::Number) && !binding.was_left.is_disposed() {
            look_at_parts();
            let is_empty = untrack(|| {
                binding.text().is_empty()
                    && binding.dialog.with_draft(|draft| !draft.unfinished.contains(&binding.field_id()))
            });
            binding.was_left.set(!is_empty);
        }
    };
    view! {
        <input
            class=if kind == LineKind::Slider { "range" } else { "control" }
            type=input_type
            inputmode=(kind == LineKind::Number).then_some("decimal")
            min=move || limits(&binding.field.read()).min
            max=move || limits(&binding.field.read()).max
            step=move || limits(&binding.field.read()).step
            node_ref=element
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            placeholder=move || binding.placeholder()
            on:input=move |event| {
                binding.enter_value_of(&event);
                look_at_parts();
            }
            on:blur=on_leave
            on:keyup=move |_| look_at_parts()
            {..binding.attributes()}
        />
    }
    .into_any()
}

fn limits(field: &Field) -> Limits {
    if let Field::Date(input) = field {
        Limits { min: input.min.clone(), max: input.max.clone(), step: None }
    } else if let Field::Slider(input) = field {
        let Bounds { min, max, step } = input.slider_bounds();
        Limits { min: Some(min.to_string()), max: Some(max.to_string()), step: Some(step.to_string()) }
    } else {
        Limits::default()
    }
}
