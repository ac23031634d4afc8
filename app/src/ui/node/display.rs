//! Nodes that only show something. A caller's text always goes in as text, never as markup.

use std::time::Duration;

use leptos::prelude::*;
use shared::node::{
    Alert, Badge, BadgeVariant, Heading, Image, Launch, Level, Pair, Pairs, ProgressBar, StepStatus, Steps, Text,
};
use shared::protocol::page::BLOBS_PATH;
use shared::reveal::{self, Piece};
use shared::words::{Words, clock};

use super::{wording, words};
use crate::ui::dom;
use crate::ui::icon::{self, icon};

/// With more marks than this, each is written as plain text: an element apiece would freeze the page.
const MARKS: usize = 2_000;

pub fn text(text: Memo<Text>) -> AnyView {
    let worded = wording();
    view! { <p class="text">{dom::live(move || worded(&text.read().value))}</p> }.into_any()
}

/// The dialog's own title is the `h1`, so each level is one lower.
pub fn heading(heading: Memo<Heading>) -> AnyView {
    let worded = wording();
    (move || match heading.with(|own| (own.level, worded(&own.value))) {
        (..=1, text) => view! { <h2 class="heading">{text}</h2> }.into_any(),
        (2, text) => view! { <h3 class="heading">{text}</h3> }.into_any(),
        (3, text) => view! { <h4 class="heading">{text}</h4> }.into_any(),
        (4.., text) => view! { <h5 class="heading">{text}</h5> }.into_any(),
    })
    .into_any()
}

pub fn alert(level: Level, text: AnyView, words: &Words) -> AnyView {
    let (tone, path, word) = icon::of_level(level, words);
    view! {
        <div class="alert" role="note" aria-label=word data-tone=tone>{icon(path)}<p>{text}</p></div>
    }
    .into_any()
}

pub fn live_alert(own: Memo<Alert>) -> AnyView {
    let (words, worded) = (words(), wording());
    (move || own.with(|own| alert(own.level, worded(&own.value), words))).into_any()
}

pub fn badge(badge: Memo<Badge>) -> AnyView {
    let tone = move || match badge.read().variant {
        BadgeVariant::Default => "muted",
        BadgeVariant::Success => "success",
        BadgeVariant::Warning => "warning",
        BadgeVariant::Error => "error",
    };
    let worded = wording();
    view! { <span class="badge" data-tone=tone>{dom::live(move || worded(&badge.read().value))}</span> }.into_any()
}

pub fn image(image: Memo<Image>) -> AnyView {
    let (words, failed) = (words(), RwSignal::new(None));
    let picture = move || {
        let Image { src, upload, alt, width, height } = image.get();
        let src = upload.blob.map_or(src, |blob| format!("{BLOBS_PATH}/{blob}"));
        if failed.read().as_ref() == Some(&src) {
            let text =
                alt.map_or_else(|| words.image_failed.to_owned(), |alt| format!("{} ({alt})", words.image_failed));
            return view! { <p class="placeholder" title=src>{icon(icon::PICTURE)}{text}</p> }.into_any();
        }
        // With both sides given, the room is kept from the start, and shrinks in proportion.
        let style = match (width, height) {
            (Some(width), Some(height)) => format!("width: {0}px; aspect-ratio: {0} / {1}", width.0, height.0),
            (Some(width), None) => format!("width: {}px", width.0),
            (None, Some(height)) => format!("height: {}px", height.0),
            (None, None) => String::new(),
        };
        view! { <img src=src.clone() alt=alt.unwrap_or_default() style=style on:error=move |_| failed.set(Some(src.clone())) /> }.into_any()
    };
    view! { <div class="image">{picture}</div> }.into_any()
}

pub fn pairs(pairs: Memo<Pairs>, class: &'static str) -> AnyView {
    let worded = wording();
    let row = move |pair: &Pair| view! { <dt>{worded(&pair.key)}</dt><dd>{worded(&pair.value)}</dd> };
    view! { <dl class=class>{dom::live(move || pairs.read().items.iter().map(row).collect_view())}</dl> }.into_any()
}

/// `text`, with a visible mark for all that could hide in it.
pub fn revealed(text: &str, words: &Words) -> AnyView {
    let pieces = reveal::reveal(text);
    if pieces.len() > MARKS {
        return reveal::bracketed(text, words).into_any();
    }
    let view = |piece: Piece<'_>| match piece.written(words) {
        (text, true, after) => {
            (view! { <mark class="hidden-mark">{text.into_owned()}</mark> }, (!after.is_empty()).then_some(after))
                .into_any()
        }
        (text, false, _) => text.into_owned().into_any(),
    };
    pieces.into_iter().map(view).collect_view().into_any()
}

pub fn progress(bar: Memo<ProgressBar>) -> AnyView {
    let (words, worded) = (words(), wording());
    let percent = move || bar.read().percent.map(|percent| percent.0);
    let (since, now) = (Memo::new(move |_| bar.read().since), RwSignal::new(js_sys::Date::now()));
    dom::effect(move || {
        since.get().map(|_| dom::every(Duration::from_millis(500), move || now.set(js_sys::Date::now())))
    });
    let label =
        move || bar.get().label.or(since.get().map(|since| clock((now.get() as u64).saturating_sub(since) / 1000)));
    view! {
        <div class="progress">
            {dom::live(move || label().map(|label| view! { <span class="label">{worded(&label)}</span> }))}
            <div class="track" role="progressbar" aria-label=move || bar.get().label.unwrap_or_else(|| words.title_progress.to_owned()) aria-valuenow=percent>
                <div class="fill" style=move || percent().map(|percent| format!("width: {percent}%")).unwrap_or_default()></div>
            </div>
            // Rounded down, so that it says 100 only when the work is done.
            {dom::live(move || percent().map(|percent| view! { <span class="figure">{format!("{}%", (percent * 10.0 + 1e-6).floor() / 10.0)}</span> }))}
        </div>
    }
    .into_any()
}

pub fn steps(steps: Memo<Steps>) -> AnyView {
    let (words, worded) = (words(), wording());
    let row = move |step: shared::node::Step| {
        let (status, tone, path, word) = match step.status {
            StepStatus::Pending => ("pending", "muted", icon::CIRCLE, words.step_pending),
            StepStatus::Running => ("running", "info", icon::SPINNER, words.step_running),
            StepStatus::Completed => ("completed", "success", icon::SUCCESS, words.step_completed),
            StepStatus::Failed => ("failed", "error", icon::ERROR, words.step_failed),
        };
        view! {
            <li data-status=status data-tone=tone>{icon(path)}<span class="label">{worded(&step.label)}</span><span class="state">{word}</span></li>
        }
    };
    view! { <ol class="steps">{dom::live(move || steps.get().steps.into_iter().map(row).collect_view())}</ol> }
        .into_any()
}

/// With `noopener` the tab gets a process of its own, so an endless loop in it freezes no dialog.
pub fn launch(Launch { href }: Launch) -> AnyView {
    let label = words().open_in_tab;
    href.map(|href| view! { <a class="button launch" data-variant="default" href=href target="_blank" rel="noopener noreferrer">{label}</a> }).into_any()
}
