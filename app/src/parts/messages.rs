//! A short message with an icon and a tone.

use leptos::prelude::*;
use shared::node::Level;
use shared::words::Words;

use crate::dom::icon::{Sign, icon};

pub fn alert_box(level: Level, text: AnyView, words: &Words) -> AnyView {
    let sign = Sign::of_level(level, words);
    view! {
        <div class="alert" role="note" aria-label=sign.word data-tone=sign.tone>{icon(sign.icon)}<p>{text}</p></div>
    }
    .into_any()
}

pub fn status_line(tone: &'static str, icon_path: &'static str, text: &str) -> AnyView {
    view! { <p class="notice" role="status" data-tone=tone>{icon(icon_path)}{text.to_owned()}</p> }.into_any()
}
