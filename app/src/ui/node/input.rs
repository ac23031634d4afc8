//! Fields: a label above, the control, and its fault below.

use leptos::attr::Attribute;
use leptos::prelude::*;
use serde_json::Value;
use shared::field::{Entries, Field};
use shared::node::{Checkbox, Node, NumberInput, Select, TextInput};

use crate::ui::dom;
use crate::ui::frame::Controls;
use crate::ui::icon::{self, icon};
use crate::ui::sheet::Sheet;

/// Ties a control to its value in the sheet.
#[derive(Clone, Copy)]
pub struct Binding {
    pub sheet: Sheet,
    pub value: Memo<Value>,
    fault: Memo<Option<&'static str>>,
    field_id: StoredValue<String>,
    element_id: StoredValue<String>,
}

impl Binding {
    pub fn new(node: Memo<Node>) -> Self {
        let sheet = expect_context::<Controls>().sheet;
        fn read<T: Default>(node: Memo<Node>, sheet: Sheet, read: impl Fn(Field<'_>, &Entries) -> T) -> T {
            node.read().field().map(|field| read(field, &sheet.entries.read())).unwrap_or_default()
        }
        let fault = move || read(node, sheet, |field, entries| field.read(entries, sheet.words()).1);
        Self {
            sheet,
            value: Memo::new(move |_| read(node, sheet, |field, entries| field.shown(entries))),
            fault: Memo::new(move |_| (sheet.refusals.get() > 0).then(fault).flatten()),
            field_id: StoredValue::new(untrack(|| read(node, sheet, |field, _| field.id().to_owned()))),
            element_id: StoredValue::new(dom::unique_id()),
        }
    }

    fn text(self) -> String {
        self.value.read().as_str().unwrap_or_default().to_owned()
    }

    pub fn enter(self, value: impl Into<Value>) {
        let (id, screen) = (self.field_id.get_value(), self.sheet.screen.get_untracked());
        // An answer of the person's own takes the place of the one option that they had picked.
        for field in screen.fields() {
            if matches!(field, Field::Choices(choices) if !choices.multiple && choices.other.as_ref() == Some(&id)) {
                self.sheet.enter(field.id(), Value::Array(Vec::new()));
            }
        }
        self.sheet.enter(&id, value.into());
    }

    pub fn invalid(self) -> Option<&'static str> {
        self.fault.get().map(|_| "true")
    }

    pub fn fault_id(self) -> String {
        format!("{}-fault", self.element_id.get_value())
    }

    pub fn fault(self) -> impl IntoView {
        view! { <p class="fault" id=self.fault_id() role="alert">{move || self.fault.get()}</p> }
    }

    /// What every control has. The name is its field's id.
    fn attributes(self, required: Signal<bool>) -> impl Attribute {
        view! {
            <{..}
                id=self.element_id.get_value()
                name=self.field_id.get_value()
                disabled=self.sheet.is_past()
                aria-required=move || required.get().then_some("true")
                aria-invalid=move || self.invalid()
                aria-describedby=self.fault_id()
            />
        }
    }

    fn caption(self, label: Signal<String>, required: Signal<bool>) -> impl IntoView {
        let mark = move || {
            required
                .get()
                .then(|| view! { <span class="needed" title=self.sheet.words().required aria-hidden="true">"*"</span> })
        };
        view! { <span>{label}{mark}</span> }
    }

    fn labelled(self, label: Signal<String>, required: Signal<bool>, control: AnyView) -> AnyView {
        view! {
            <div class="field"><label for=self.element_id.get_value()>{self.caption(label, required)}</label>{control}{self.fault()}</div>
        }
        .into_any()
    }

    /// Keeps a text control's value in step. It writes only what differs, which spares the caret and a composition.
    fn fill(self, control: impl Fn() -> Option<web_sys::HtmlElement> + 'static) {
        let effect = RenderEffect::new(move |_| {
            let (text, control) = (self.text(), control()?);
            if dom::property(&control, "value").and_then(|value| value.as_string()).as_ref() != Some(&text) {
                js_sys::Reflect::set(&control, &"value".into(), &text.into()).ok()?;
            }
            Some(())
        });
        StoredValue::new_local(effect);
    }

    fn line(self, required: Signal<bool>, placeholder: Signal<Option<String>>, mode: &'static str) -> AnyView {
        let element = NodeRef::<leptos::html::Input>::new();
        self.fill(move || element.get().map(Into::into));
        view! {
            <input
                class="control"
                type="text"
                node_ref=element
                inputmode=mode
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                on:input=move |event| self.enter(event_target_value(&event))
                {..self.attributes(required)}
            />
        }
        .into_any()
    }
}

/// One property of a node, as a signal.
macro_rules! part {
    ($node:ident.$property:ident) => {
        Signal::derive(move || $node.read().$property.to_owned())
    };
}

pub fn text(node: Memo<Node>, input: Memo<TextInput>, multiline: bool) -> AnyView {
    let (binding, required, placeholder) = (Binding::new(node), part!(input.required), part!(input.placeholder));
    if !multiline {
        return binding.labelled(part!(input.label), required, binding.line(required, placeholder, "text"));
    }
    let element = NodeRef::<leptos::html::Textarea>::new();
    binding.fill(move || element.get().map(Into::into));
    let control = view! {
        <textarea
            class="control"
            node_ref=element
            spellcheck="false"
            rows=move || binding.text().split('\n').take(10).count().max(3)
            placeholder=placeholder
            on:input=move |event| binding.enter(event_target_value(&event))
            {..binding.attributes(required)}
        />
    };
    binding.labelled(part!(input.label), required, control.into_any())
}

/// The command or text to allow instead. It shows once the person has chosen to edit.
pub fn editor(node: Memo<Node>, input: Memo<TextInput>) -> AnyView {
    let controls = expect_context::<Controls>();
    view! { <div class="editor" hidden=move || !controls.is_editing()>{text(node, input, true)}</div> }.into_any()
}

pub fn feedback(node: Memo<Node>, TextInput { label, .. }: TextInput) -> AnyView {
    let binding = Binding::new(node);
    let control = binding.line(false.into(), Signal::stored(Some(label.clone())), "text");
    view! { <label class="feedback"><span class="for-readers">{label}</span>{control}</label> }.into_any()
}

/// A text control, since `type="number"` hides what it cannot parse and changes under the mouse wheel.
pub fn number(node: Memo<Node>, input: Memo<NumberInput>) -> AnyView {
    let (binding, required) = (Binding::new(node), part!(input.required));
    binding.labelled(part!(input.label), required, binding.line(required, part!(input.placeholder), "decimal"))
}

pub fn select(node: Memo<Node>, select: Memo<Select>) -> AnyView {
    let (binding, required) = (Binding::new(node), part!(select.required));
    let options = move || {
        let Select { options, placeholder, required, .. } = select.get();
        let none = (String::new(), placeholder.unwrap_or_else(|| binding.sheet.words().select.to_owned()));
        let option = |(value, label): (String, String)| {
            let (own, unusable) = (value.clone(), required && value.is_empty());
            view! { <option value=value disabled=unusable prop:selected=move || binding.text() == own>{label}</option> }
        };
        [none].into_iter().chain(options.into_iter().map(|option| (option.clone(), option))).map(option).collect_view()
    };
    let control = view! {
        <div class="select">
            <select
                class="control"
                data-empty=move || binding.text().is_empty()
                on:change=move |event| binding.enter(event_target_value(&event))
                {..binding.attributes(required)}
            >
                {options}
            </select>
            {icon(icon::DOWN)}
        </div>
    };
    binding.labelled(part!(select.label), required, control.into_any())
}

pub fn checkbox(node: Memo<Node>, checkbox: Memo<Checkbox>) -> AnyView {
    let (binding, required) = (Binding::new(node), part!(checkbox.required));
    view! {
        <div class="field tick">
            <label>
                <input
                    type="checkbox"
                    prop:checked=move || *binding.value.read() == true
                    on:change=move |event| binding.enter(event_target_checked(&event))
                    {..binding.attributes(required)}
                />
                {icon(icon::CHECK)}
                {binding.caption(part!(checkbox.label), required)}
            </label>
            {binding.fault()}
        </div>
    }
    .into_any()
}
