//! Fields: a label above, the control, and its help and fault below.

use leptos::attr::Attribute;
use leptos::prelude::*;
use serde_json::Value;
use shared::field::{Entries, Field};
use shared::node::Node;

use super::wording;
use crate::ui::dom;
use crate::ui::frame::Controls;
use crate::ui::icon::{self, icon};
use crate::ui::sheet::Sheet;

/// Ties a control to its value in the sheet.
#[derive(Clone, Copy)]
pub struct Binding {
    pub sheet: Sheet,
    pub node: Memo<Node>,
    pub value: Memo<Value>,
    fault: Memo<Option<String>>,
    pub field_id: StoredValue<String>,
    pub element_id: StoredValue<String>,
}

impl Binding {
    pub fn new(node: Memo<Node>) -> Self {
        let sheet = expect_context::<Controls>().sheet;
        fn read<T: Default>(node: Memo<Node>, sheet: Sheet, read: impl Fn(Field<'_>, &Entries) -> T) -> T {
            node.read().field().map(|field| read(field, &sheet.entries.read())).unwrap_or_default()
        }
        let fault = move || {
            read(node, sheet, |field, entries| {
                field.read(entries, sheet.words()).1.or_else(|| sheet.refusal_of(field.id()))
            })
        };
        Self {
            sheet,
            node,
            value: Memo::new(move |_| read(node, sheet, |field, entries| field.shown(entries))),
            fault: Memo::new(move |_| (sheet.refusals.get() > 0).then(fault).flatten()),
            field_id: StoredValue::new(untrack(|| read(node, sheet, |field, _| field.id().to_owned()))),
            element_id: StoredValue::new(dom::unique_id()),
        }
    }

    /// Something about the field, as it is now.
    pub fn about<T: Default>(self, read: impl FnOnce(Field<'_>) -> T) -> T {
        self.node.read().field().map(read).unwrap_or_default()
    }

    pub fn text(self) -> String {
        self.value.read().as_str().unwrap_or_default().to_owned()
    }

    pub fn is_required(self) -> bool {
        self.about(|field| field.caption().required)
    }

    pub fn placeholder(self) -> Option<String> {
        match &*self.node.read() {
            Node::Input(input) | Node::Textarea(input) => input.placeholder.clone(),
            Node::Feedback(input) => Some(input.label.clone()),
            Node::Number(input) => input.placeholder.clone(),
            Node::Secret(input) => input.placeholder.clone(),
            Node::Select(select) => select.placeholder.clone(),
            _ => None,
        }
    }

    pub fn enter(self, value: impl Into<Value>) {
        let (id, screen) = (self.field_id.get_value(), self.sheet.screen.get_untracked());
        if matches!(*self.node.read_untracked(), Node::Secret(_)) {
            return self.sheet.enter_secret(&id, value.into());
        }
        // An answer of the person's own takes the place of the one option that they had picked.
        for field in screen.fields() {
            if matches!(field, Field::Choices(choices) if !choices.multiple && choices.other.as_ref() == Some(&id)) {
                self.sheet.enter(field.id(), Value::Array(Vec::new()));
            }
        }
        self.sheet.enter(&id, value.into());
    }

    pub fn invalid(self) -> Option<&'static str> {
        self.fault.read().is_some().then_some("true")
    }

    pub fn fault_id(self) -> String {
        format!("{}-fault", self.element_id.get_value())
    }

    pub fn fault(self) -> AnyView {
        let worded = wording();
        let help = move || {
            let built_in =
                |field: Field<'_>| matches!(field, Field::Secret(_)).then_some(self.sheet.words().secret_hint);
            self.about(|field| field.caption().help.or(built_in(field)).map(worded))
        };
        view! {
            <div class="below" id=self.fault_id()><p class="hint">{help}</p><p class="fault" role="alert">{dom::live(move || self.fault.get())}</p></div>
        }
        .into_any()
    }

    /// What every control has. The name is its field's id.
    pub fn attributes(self) -> impl Attribute {
        view! {
            <{..}
                id=self.element_id.get_value()
                name=self.field_id.get_value()
                disabled=self.sheet.is_past()
                aria-required=move || self.is_required().then_some("true")
                aria-invalid=move || self.invalid()
                aria-describedby=self.fault_id()
            />
        }
    }

    pub fn caption(self) -> AnyView {
        let mark = move || {
            self.is_required()
                .then(|| view! { <span class="needed" title=self.sheet.words().required aria-hidden="true">"*"</span> })
        };
        let worded = wording();
        view! { <span>{dom::live(move || worded(&self.about(|field| field.caption().label.to_owned())))}{mark}</span> }
            .into_any()
    }

    pub fn labelled(self, control: AnyView) -> AnyView {
        view! { <div class="field"><label for=self.element_id.get_value()>{self.caption()}</label>{control}{self.fault()}</div> }.into_any()
    }

    /// The `min`, `max` and `step` of a date's or a slider's control.
    fn bound(self, which: usize) -> impl Fn() -> Option<String> + Send {
        move || match &*self.node.read() {
            Node::Date(input) => [&input.min, &input.max, &None][which].clone(),
            Node::Slider(input) => Some(input.slide()[which].to_string()),
            _ => None,
        }
    }

    /// A number gets a text control, since `type="number"` hides what it cannot parse and changes under the wheel.
    fn line(self) -> AnyView {
        let (kind, class, mode) = match &*self.node.read_untracked() {
            Node::Number(_) => ("text", "control", Some("decimal")),
            Node::Date(_) => ("date", "control", None),
            Node::Secret(_) => ("password", "control", None),
            Node::Slider(_) => ("range", "range", None),
            _ => ("text", "control", None),
        };
        let element = NodeRef::<leptos::html::Input>::new();
        dom::keep_value(move || self.text(), move || element.get().map(Into::into));
        view! {
            <input
                class=class
                type=kind
                inputmode=mode
                min=self.bound(0)
                max=self.bound(1)
                step=self.bound(2)
                node_ref=element
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=move || self.placeholder()
                on:input=move |event| self.enter(event_target_value(&event))
                {..self.attributes()}
            />
        }
        .into_any()
    }
}

pub fn text(node: Memo<Node>, multiline: bool) -> AnyView {
    let binding = Binding::new(node);
    if !multiline {
        return binding.labelled(binding.line());
    }
    let element = NodeRef::<leptos::html::Textarea>::new();
    dom::keep_value(move || binding.text(), move || element.get().map(Into::into));
    let control = view! {
        <textarea
            class="control"
            node_ref=element
            spellcheck="false"
            rows=move || binding.text().split('\n').take(10).count().max(3)
            placeholder=move || binding.placeholder()
            on:input=move |event| binding.enter(event_target_value(&event))
            {..binding.attributes()}
        />
    };
    binding.labelled(control.into_any())
}

pub fn slider(node: Memo<Node>) -> AnyView {
    let binding = Binding::new(node);
    binding.labelled(
        view! { <div class="slider">{binding.line()}<span class="figure">{dom::live(move || binding.text())}</span></div> }
            .into_any(),
    )
}

/// The command or text to allow instead. It shows once the person has chosen to edit.
pub fn editor(node: Memo<Node>) -> AnyView {
    let controls = expect_context::<Controls>();
    view! { <div class="editor" hidden=move || !controls.is_editing()>{text(node, true)}</div> }.into_any()
}

pub fn feedback(node: Memo<Node>) -> AnyView {
    let binding = Binding::new(node);
    view! { <label class="feedback"><span class="for-readers">{binding.caption()}</span>{binding.line()}</label> }
        .into_any()
}

pub fn checkbox(node: Memo<Node>) -> AnyView {
    let binding = Binding::new(node);
    view! {
        <div class="field tick">
            <label>
                <input
                    type="checkbox"
                    prop:checked=move || *binding.value.read() == true
                    on:change=move |event| binding.enter(event_target_checked(&event))
                    {..binding.attributes()}
                />
                {icon(icon::CHECK)}
                {binding.caption()}
            </label>
            {binding.fault()}
        </div>
    }
    .into_any()
}
