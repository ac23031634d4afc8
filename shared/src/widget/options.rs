//! A field with options, together with what stands around it: the box for another answer, and the options' previews.

use super::{Document, Field, Layout, LayoutStyle, Widget};
use crate::node::{Choice, Gap, MultiSelect, Select, TextInput};

/// `as_field` says whether it is a menu or a list.
pub(super) fn of_select(mut select: Select, as_field: fn(Select) -> Field) -> Widget {
    mark(&mut select.options, select.recommended.as_deref());
    select.default = select.default.or(select.recommended.take());
    let previews = take_previews(&mut select.options);
    let other = select.allow_other.then(|| other_box(&select.id, true));
    // A closed menu has no option to point at.
    let field = if previews.is_empty() { as_field(select) } else { Field::Radio(select) };
    arranged(field, other, previews)
}

pub(super) fn of_multi_select(mut select: MultiSelect) -> Widget {
    mark(&mut select.options, select.recommended.as_deref());
    if select.default.is_empty() {
        select.default.extend(select.recommended.take());
    }
    let previews = take_previews(&mut select.options);
    let other = select.allow_other.then(|| other_box(&select.id, false));
    arranged(Field::MultiSelect(select), other, previews)
}

pub(crate) fn mark(options: &mut [Choice], recommended: Option<&str>) {
    for option in options {
        option.recommended |= recommended == Some(&option.id);
    }
}

/// Each option that had a preview, with its Markdown.
pub(crate) fn take_previews(options: &mut [Choice]) -> Vec<(Choice, String)> {
    let take = |option: &mut Choice| {
        let preview = option.preview.take().filter(|preview| !preview.trim().is_empty())?;
        Some((option.clone(), preview))
    };
    options.iter_mut().filter_map(take).collect()
}

/// The page gives it its words.
fn other_box(owner: &str, replaces_pick: bool) -> Field {
    Field::Other { input: TextInput::new(&Field::other_id(owner), ""), replaces_pick, owner: Some(owner.to_owned()) }
}

pub(crate) fn arranged(field: Field, other: Option<Field>, previews: Vec<(Choice, String)>) -> Widget {
    let field_id = field.id().to_owned();
    let mut widget = Widget::Field(field);
    if let Some(other) = other {
        let children = vec![widget, Widget::Field(other)];
        widget = Widget::Layout(Layout { style: LayoutStyle::Column(Gap::Sm), children });
    }
    if previews.is_empty() {
        return widget;
    }
    let (options, texts): (Vec<Choice>, Vec<String>) = previews.into_iter().unzip();
    let documents = texts.into_iter().map(|text| Widget::Document(Document::Markdown(text)));
    let children = [widget].into_iter().chain(documents).collect();
    Widget::Layout(Layout { style: LayoutStyle::Previews { field_id, options }, children })
}
