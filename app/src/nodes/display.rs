//! Small widgets that only show something.

use leptos::prelude::*;
use shared::node::{Alert, Badge, BadgeVariant, Heading, Pair, Pairs, Text};

use crate::dom;
use crate::parts::{Wording, alert_box};
use crate::state::DialogState;

pub fn text(text: Memo<Text>) -> AnyView {
    let wording = Wording::current();
    view! { <p class="text">{dom::live(move || wording.view(&text.read().value))}</p> }.into_any()
}

/// The dialog's own title is the `h1`, so each level is one lower.
pub fn heading(heading: Memo<Heading>) -> AnyView {
    let wording = Wording::current();
    dom::live(move || {
        let heading = heading.read();
        let text = wording.view(&heading.value);
        match heading.level {
            ..=1 => view! { <h2 class="heading">{text}</h2> }.into_any(),
            2 => view! { <h3 class="heading">{text}</h3> }.into_any(),
            3 => view! { <h4 class="heading">{text}</h4> }.into_any(),
            4.. => view! { <h5 class="heading">{text}</h5> }.into_any(),
        }
    })
}

pub fn divider() -> AnyView {
    view! { <hr class="divider" /> }.into_any()
}

pub fn alert(alert: Memo<Alert>) -> AnyView {
    let words = DialogState::current().words();
    let wording = Wording::current();
    dom::live(move || alert.with(|alert| alert_box(alert.level, wording.view(&alert.value), words)))
}

pub fn badge(badge: Memo<Badge>) -> AnyView {
    let wording = Wording::current();
    let tone = move || match badge.read().variant {
        BadgeVariant::Default => "muted",
        BadgeVariant::Success => "success",
        BadgeVariant::Warning => "warning",
        BadgeVariant::Error => "error",
    };
    let text = move || wording.view(&badge.read().value);
    view! { <span class="badge" data-tone=tone>{dom::live(text)}</span> }.into_any()
}

pub fn pairs(pairs: Memo<Pairs>, class: &'static str) -> AnyView {
    let wording = Wording::current();
    let row = move |pair: &Pair| view! { <dt>{wording.view(&pair.key)}</dt><dd>{wording.view(&pair.value)}</dd> };
    view! { <dl class=class>{dom::live(move || pairs.read().items.iter().map(row).collect_view())}</dl> }.into_any()
}

/// With `noopener` the tab gets a process of its own, so an endless loop in it freezes no dialog.
pub fn launch(address: Option<String>) -> AnyView {
    let Some(address) = address else { return ().into_any() };
    view! {
        <a class="button launch" data-variant="default" href=address target="_blank" rel="noopener noreferrer">
            {DialogState::current().words().open_in_tab}
        </a>
    }
    .into_any()
}
