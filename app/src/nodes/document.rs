//! Markdown, diffs and logs, which the host has rendered.

use std::sync::Arc;

use leptos::prelude::*;
use shared::node::Level;
use shared::widget::Rendered;
use wasm_bindgen::JsValue;
use web_sys::{Element, MouseEvent};

use crate::parts::{LazyHtml, alert_box};
use crate::state::DialogState;
use crate::{dom, review};

pub fn rendered(rendered: Memo<Arc<Rendered>>) -> AnyView {
    let label = DialogState::current().words().side_by_side;
    let html = LazyHtml::new(rendered);
    let aids = rendered.read_untracked().review.clone();
    let is_reviewed = aids.is_some();
    let switch = dom::live(move || rendered.read().split.is_some().then(|| split_switch(html, label)));
    let panels = view! { <div class="panels" node_ref=html.root on:click=on_click></div> }.into_any();
    let content = match aids {
        Some(aids) => review::review(html, aids, panels, switch),
        None => (switch, panels).into_any(),
    };
    view! { <div class="document" data-split=html.split data-reviewed=is_reviewed>{content}</div> }.into_any()
}

/// The host renders every document. Should one slip through, the person must see that something is missing.
pub fn not_rendered() -> AnyView {
    let words = DialogState::current().words();
    alert_box(Level::Error, words.data_failed.into_any(), words)
}

fn split_switch(html: LazyHtml, label: &'static str) -> impl IntoView {
    let pressed = move || html.split.get().to_string();
    view! { <button class="quiet layout" aria-pressed=pressed on:click=move |_| html.toggle_split()>{label}</button> }
}

/// A remote picture would tell its server that the text is being read, so it loads only on a click.
fn on_click(click: MouseEvent) {
    if let Some(button) = dom::closest(&event_target(&click), "button[data-src]") {
        click.prevent_default();
        let _ = replace_with_picture(&button);
    }
}

fn replace_with_picture(button: &Element) -> Result<(), JsValue> {
    let description = button.last_element_child().and_then(|last| last.text_content());
    let picture = document().create_element("img")?;
    picture.set_attribute("alt", &description.unwrap_or_default())?;
    picture.set_attribute("src", &button.get_attribute("data-src").unwrap_or_default())?;
    button.replace_with_with_node_1(&picture)
}
