//! A view for each widget. To add one, write its view beside its like, and give it an arm in `widget_view`.
//!
//! A view lasts as long as its widget keeps its kind and its id, so a patch leaves the caret, a table's order and a
//! bar's motion as they were. That is why a view gets its widget as a `Memo`.

mod code;
mod display;
mod document;
mod fields;
mod image;
mod interview;
mod key;
mod layout;
mod previews;
mod progress;
mod rows;

use std::collections::HashMap;

use leptos::prelude::*;
use shared::widget::Widget;

use self::key::Key;
use crate::{chart, parts, permission, review};

pub fn list(widgets: Signal<Vec<Widget>>) -> AnyView {
    let keys = Memo::new(move |_| key::keys_of(&widgets.read()));
    let indices = Memo::new(move |_| keys.get().into_iter().zip(0..).collect::<HashMap<Key, usize>>());
    let child = move |key: Key| {
        widget_view(Memo::new(move |last: Option<&Widget>| {
            let index = indices.read().get(&key).copied();
            let current = index.and_then(|index| widgets.read().get(index).cloned());
            // A widget that a patch has removed keeps its last value until its view goes.
            current.or_else(|| last.cloned()).unwrap_or(Widget::Divider)
        }))
    };
    view! { <For each=move || keys.get() key=Key::clone children=child /> }.into_any()
}

#[deny(clippy::wildcard_enum_match_arm)]
fn widget_view(widget: Memo<Widget>) -> AnyView {
    /// What is inside the widget, as it changes. Its kind never does, since that is part of its key.
    macro_rules! memo {
        ($kind:ident, $first:expr) => {
            Memo::new(move |_| if let Widget::$kind(now) = &*widget.read() { now.clone() } else { $first.clone() })
        };
    }
    match widget.get_untracked() {
        Widget::Text(first) => display::text(memo!(Text, first)),
        Widget::Heading(first) => display::heading(memo!(Heading, first)),
        Widget::Divider => display::divider(),
        Widget::Alert(first) => display::alert(memo!(Alert, first)),
        Widget::Badge(first) => display::badge(memo!(Badge, first)),
        Widget::Code(first) => code::code(memo!(Code, first)),
        Widget::Image(first) => image::image(memo!(Image, first)),
        Widget::Pairs(first) => display::pairs(memo!(Pairs, first), "pairs"),
        Widget::Evidence(first) => display::pairs(memo!(Evidence, first), "pairs evidence"),
        Widget::Progress(first) => progress::bar(memo!(Progress, first)),
        Widget::Steps(first) => progress::steps(memo!(Steps, first)),
        Widget::Table(first) => parts::table(memo!(Table, first)),
        Widget::Rows(first) => rows::rows(memo!(Rows, first)),
        Widget::Chart(first) => chart::chart(memo!(Chart, first)),
        Widget::Rendered(first) => document::rendered(memo!(Rendered, first)),
        Widget::Document(_) => document::not_rendered(),
        Widget::Field(first) => fields::field(memo!(Field, first)),
        Widget::Layout(first) => layout::layout(memo!(Layout, first), list),
        Widget::Launch(address) => display::launch(address),
        // A request for consent is never patched.
        Widget::Visual(visual) => review::visual(visual),
        Widget::Command(command) => permission::command(command),
        Widget::Address(address) => permission::address(address),
        Widget::Grant(grant) => permission::grant(grant),
    }
}
