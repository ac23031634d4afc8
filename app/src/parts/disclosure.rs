//! What is seldom needed, one click away.

use leptos::prelude::*;

use crate::dom::icon::{self, icon};

pub fn disclosure(title: String, content: AnyView) -> AnyView {
    view! { <details class="disclosure"><summary>{icon(icon::DOWN)}{title}</summary>{content}</details> }.into_any()
}
