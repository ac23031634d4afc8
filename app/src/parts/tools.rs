//! The small buttons beside a table or a chart.

use leptos::prelude::*;
use shared::words::{Words, fill};

use crate::dom::icon::{self, icon};

pub fn tool(
    icon_path: Option<&'static str>,
    text: &'static str,
    title: Option<String>,
    action: Box<dyn Fn()>,
) -> AnyView {
    let label = title.clone().filter(|_| text.is_empty());
    view! {
        <button class="quiet" data-tool=text aria-label=label title=title on:click=move |_| action()>{icon_path.map(icon)}{text}</button>
    }
    .into_any()
}

pub fn text_tool(text: &'static str, action: impl Fn() + 'static) -> AnyView {
    tool(None, text, None, Box::new(action))
}

pub fn save_button(format: &'static str, words: &Words, action: impl Fn() + 'static) -> AnyView {
    tool(Some(icon::SAVE), format, Some(fill(words.save_as, format)), Box::new(action))
}
