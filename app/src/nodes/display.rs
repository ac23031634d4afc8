//! Small widgets that only show something.

use leptos::prelude::*;
use shared::node::{Alert, Badge, BadgeVariant, Heading, Image, Pair, Pairs, Text};
use shared::protocol::page::BLOBS_PATH;
use shared::real::Real;
use shared::words::Words;

use crate::dom;
use crate::dom::icon::{self, icon};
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

pub fn image(image: Memo<Image>) -> AnyView {
    let words = DialogState::current().words();
    let wording = Wording::current();
    let failed_address = RwSignal::new(None);
    let picture = move || {
        let Image { src, upload, alt, width, height } = image.get();
        let alt = alt.map(|alt| wording.plain(&alt));
        let address = upload.blob.map_or(src, |blob| format!("{BLOBS_PATH}/{blob}"));
        if failed_address.read().as_ref() == Some(&address) {
            return missing_image(address, alt, words);
        }
        let source = address.clone();
        let on_error = move |_| failed_address.set(Some(address.clone()));
        view! { <img src=source alt=alt.unwrap_or_default() style=image_style(width, height) on:error=on_error /> }
            .into_any()
    };
    view! { <div class="image">{dom::live(picture)}</div> }.into_any()
}

/// With both sides given, the room is kept from the start, and shrinks in proportion.
fn image_style(width: Option<Real>, height: Option<Real>) -> String {
    match (width, height) {
        (Some(Real(width)), Some(Real(height))) => format!("width: {width}px; aspect-ratio: {width} / {height}"),
        (Some(Real(width)), None) => format!("width: {width}px"),
        (None, Some(Real(height))) => format!("height: {height}px"),
        (None, None) => String::new(),
    }
}

fn missing_image(address: String, alt: Option<String>, words: &Words) -> AnyView {
    let text = match alt {
        Some(alt) => format!("{} ({alt})", words.image_failed),
        None => words.image_failed.to_owned(),
    };
    view! { <p class="placeholder" title=address>{icon(icon::PICTURE)}{text}</p> }.into_any()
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
