//! What stays the same about a widget from one patch to the next.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use shared::widget::{Field, Layout, LayoutStyle, Widget};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    kind: Kind,
    identity: Identity,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Field(Discriminant<Field>),
    Layout(Discriminant<LayoutStyle>),
    Other(Discriminant<Widget>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    FieldId(String),
    /// How many of its kind come before it.
    Position(usize),
}

pub fn keys_of(widgets: &[Widget]) -> Vec<Key> {
    let mut counts: HashMap<Kind, usize> = HashMap::new();
    let mut keys = Vec::new();
    for widget in widgets {
        let kind = kind_of(widget);
        let count = counts.entry(kind).or_default();
        let is_conditional = matches!(widget, Widget::Layout(Layout { style: LayoutStyle::When(_), .. }));
        let identity = match widget.field().or_else(|| widget.children().first().filter(|_| is_conditional)?.field()) {
            Some(field) => Identity::FieldId(field.id().to_owned()),
            None => Identity::Position(*count),
        };
        *count += 1;
        keys.push(Key { kind, identity });
    }
    keys
}

fn kind_of(widget: &Widget) -> Kind {
    if let Widget::Field(field) = widget {
        Kind::Field(discriminant(field))
    } else if let Widget::Layout(layout) = widget {
        Kind::Layout(discriminant(&layout.style))
    } else {
        Kind::Other(discriminant(widget))
    }
}
