//! A view for each field: a label above, the control, and its help and error below.
#![deny(clippy::wildcard_enum_match_arm)]

mod binding;
mod choices;
mod options;
mod secret;
mod text;

use leptos::prelude::*;
use shared::draft::Entry;
use shared::node::FileInput;
use shared::widget::Field;

use self::binding::Binding;
use self::text::LineKind;
use crate::dom::icon::{self, icon};
use crate::parts::{Chooser, file_list};
use crate::state::files::Destination;

pub fn field(field: Memo<Field>) -> AnyView {
    let binding = Binding::new(field);
    match field.get_untracked() {
        // A one-line control would drop the line breaks of its default, and still send them.
        Field::Text(input) if input.default.as_ref().is_some_and(|text| text.contains('\n')) => text::area(binding),
        Field::Text(_) => text::line(binding, LineKind::Text),
        Field::Other { .. } => text::other(binding),
        Field::Textarea(_) => text::area(binding),
        Field::Number(_) => text::line(binding, LineKind::Number),
        Field::Date(_) => text::line(binding, LineKind::Date),
        Field::Secret(_) => secret::secret(binding),
        Field::Slider(_) => text::slider(binding),
        Field::Select(select) if select.options.len() <= options::FEW => options::menu(binding),
        Field::Select(_) | Field::Radio(_) => options::pick_one(binding),
        Field::MultiSelect(_) => options::pick_many(binding),
        Field::Checkbox(_) => checkbox(binding),
        Field::File(input) => file(binding, input),
        Field::Choices(_) => choices::choices(binding),
        Field::Editor(_) => text::editor(binding),
        Field::Feedback(_) => text::feedback(binding),
    }
}

fn checkbox(binding: Binding) -> AnyView {
    view! {
        <div class="field tick">
            <label>
                <input
                    type="checkbox"
                    prop:checked=move || binding.entry.read().is_on()
                    on:change=move |event| binding.enter(Entry::Flag(event_target_checked(&event)))
                    {..binding.attributes()}
                />
                {icon(icon::CHECK)}
                {binding.caption()}
            </label>
            {binding.help_and_error()}
        </div>
    }
    .into_any()
}

fn file(binding: Binding, FileInput { id, accept, multiple, .. }: FileInput) -> AnyView {
    let label = binding.dialog.words().choose_file;
    let chooser = Chooser { element_id: binding.element_id(), label, accept, multiple };
    binding.labelled(file_list(binding.dialog, Destination::Field { id }, chooser))
}
