//! What stands above a dialog's nodes: who asks, the title, the time left, and the message.

use std::time::Duration;

use leptos::prelude::*;
use shared::node::Node;
use shared::protocol::page::Asker;
use shared::reveal::{hides_something, one_line};
use shared::screen::{Emblem, Manner, Screen, Severity};
use shared::words::{Words, clock, fill};

use crate::ui::dom;
use crate::ui::icon::{self, icon};
use crate::ui::node::{alert, wording};
use crate::ui::sheet::Sheet;

/// A longer title would crowd out the body, so the head has its start and the body all of it.
const TITLE_CHARACTERS: usize = 140;

pub fn asker_line(asker: &Asker, words: &Words) -> String {
    match asker {
        Asker::Http => words.over_http.to_owned(),
        Asker::Known(source) => [&source.agent, &source.project]
            .into_iter()
            .flatten()
            .map(|name| one_line(name, 60))
            .collect::<Vec<_>>()
            .join(" · "),
    }
}

fn is_long(title: &str) -> bool {
    title.chars().nth(TITLE_CHARACTERS).is_some() || title.lines().nth(3).is_some()
}

pub fn head(sheet: Sheet, title_id: String) -> impl IntoView {
    let (words, worded) = (sheet.words(), wording());
    let title = move || {
        let screen = sheet.screen.get();
        if is_long(&screen.title) {
            one_line(&screen.title, TITLE_CHARACTERS).into_any()
        } else {
            worded(&screen.title)
        }
    };
    let manner = sheet.screen.with_untracked(|screen| screen.manner);
    let queued = move || {
        let count = sheet.status.with(|status| status.queued);
        (count > 0 && manner.asks()).then(|| view! { <span class="queued">{fill(words.more_waiting, count)}</span> })
    };
    let close = (manner == Manner::Toast && !sheet.is_past()).then(|| {
        view! { <button class="quiet" aria-label=words.close on:click=move |_| sheet.cancel()>{icon(icon::CROSS)}</button> }
    });
    let timed = Memo::new(move |_| sheet.deadline.get().is_some() && manner != Manner::Toast);
    view! {
        <header class="head">
            <div class="byline">
                <span class="asker">{sheet.asker.with_value(|asker| Some(asker_line(asker, words)).filter(|line| !line.is_empty()))}</span>
                {queued}
                {dom::live(move || timed.get().then(|| countdown(sheet)))}
            </div>
            <div class="headline">
                {dom::live(move || sheet.screen.with(|screen| screen.emblem).map(|own| emblem(own, words)))}
                <h1 id=title_id>{title}</h1>
                {close}
            </div>
        </header>
    }
}

fn emblem(emblem: Emblem, words: &'static Words) -> AnyView {
    let (tone, path, word) = match emblem {
        Emblem::Risk(Severity::Low) => ("info", icon::INFO, words.risk_low),
        Emblem::Risk(Severity::Medium) => ("warning", icon::WARNING, words.risk_medium),
        Emblem::Risk(Severity::High) => ("error", icon::WARNING, words.risk_high),
        Emblem::Risk(Severity::Critical) => ("error", icon::STOP, words.risk_critical),
        Emblem::Notice(level) => icon::of_level(level, words),
        Emblem::Waiting => ("info", icon::CLOCK, ""),
        Emblem::Gate => ("info", icon::SHIELD, ""),
    };
    let is_risk = matches!(emblem, Emblem::Risk(_));
    view! {
        <span class="emblem" class:risk=is_risk data-tone=tone>{icon(path)}<span class:for-readers=!is_risk>{word}</span></span>
    }
    .into_any()
}

fn countdown(sheet: Sheet) -> impl IntoView {
    let now = RwSignal::new(dom::now());
    dom::every(Duration::from_millis(500), move || now.set(dom::now()));
    let left = Memo::new(move |_| {
        sheet.deadline.get().map_or(0, |deadline| ((deadline - now.get()) / 1000.0).ceil().max(0.0) as u64)
    });
    view! {
        <span class="countdown" role="timer" data-urgent=move || { left.get() <= 10 }>
            {icon(icon::CLOCK)}
            {dom::live(move || fill(sheet.words().closes_in, clock(left.get())))}
        </span>
    }
}

/// The start of the body.
pub fn preamble(sheet: Sheet) -> impl IntoView {
    let worded = wording();
    move || {
        let screen = sheet.screen.get();
        let words = screen.language.words();
        let warning = (screen.manner == Manner::Consent && hides_anything(&screen))
            .then(|| alert(shared::node::Level::Warning, words.hidden_characters.into_any(), words));
        view! {
            {screen.message.as_ref().map(|message| view! { <p class="message">{worded(message)}</p> })}
            {warning}
            {is_long(&screen.title).then(|| view! { <p class="whole-title" tabindex="0">{worded(&screen.title)}</p> })}
        }
    }
}

fn hides_anything(screen: &Screen) -> bool {
    let mut texts =
        [&screen.title].into_iter().chain(&screen.message).chain(screen.buttons.iter().map(|button| &button.label));
    texts.any(|text| hides_something(text)) || screen.all_nodes().into_iter().any(Node::hides_something)
}
