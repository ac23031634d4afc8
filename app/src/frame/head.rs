//! What stands above a dialog's widgets: who asks, the title, the time left, and the message.

use std::time::Duration;

use leptos::prelude::*;
use shared::reveal::one_line;
use shared::screen::{Emblem, Manner, Severity};
use shared::words::{Words, clock, fill};

use crate::dom;
use crate::dom::icon::{self, Sign, icon};
use crate::parts::Wording;
use crate::state::DialogState;

/// A longer title would crowd out the body, so the head has its start and the body all of it.
const TITLE_CHARACTERS: usize = 140;
const TITLE_LINES: usize = 3;
const URGENT_SECONDS: u64 = 10;

fn is_long(title: &str) -> bool {
    title.chars().nth(TITLE_CHARACTERS).is_some() || title.lines().nth(TITLE_LINES).is_some()
}

/// With the branch.
pub fn whose(dialog: DialogState) -> String {
    dialog.asker.read_value().with_branch(dialog.branch.read_value().as_deref(), dialog.words())
}

pub fn head(dialog: DialogState, title_id: String, tools: Option<AnyView>) -> AnyView {
    view! { <header class="head">{byline(dialog, tools)}{headline(dialog, title_id)}</header> }.into_any()
}

fn byline(dialog: DialogState, tools: Option<AnyView>) -> impl IntoView {
    let words = dialog.words();
    let manner = dialog.manner();
    let asker = Some(whose(dialog)).filter(|line| !line.is_empty());
    let queued = move || {
        let count = dialog.status.read().others;
        (count > 0 && manner.asks()).then(|| view! { <span class="queued">{fill(words.more_waiting, count)}</span> })
    };
    let is_timed = Memo::new(move |_| dialog.deadline.get().is_some() && manner != Manner::Toast);
    view! {
        <div class="byline">
            <span class="asker">{asker}</span>
            {dom::live(queued)}
            {dom::live(move || is_timed.get().then(|| countdown(dialog)))}
            {tools}
        </div>
    }
}

fn headline(dialog: DialogState, title_id: String) -> impl IntoView {
    let words = dialog.words();
    let wording = Wording::current();
    let title = move || {
        let title = &dialog.screen.get().title;
        if is_long(title) { one_line(title, TITLE_CHARACTERS).into_any() } else { wording.view(title) }
    };
    let has_close_button = dialog.manner() == Manner::Toast && !dialog.is_past();
    view! {
        <div class="headline">
            {dom::live(move || dialog.screen.get().emblem.map(|shown| emblem(shown, words)))}
            <h1 id=title_id>{dom::live(title)}</h1>
            {has_close_button.then(|| close_button(dialog))}
        </div>
    }
}

fn close_button(dialog: DialogState) -> impl IntoView {
    let label = dialog.words().close;
    view! { <button class="quiet" aria-label=label on:click=move |_| dialog.cancel()>{icon(icon::CROSS)}</button> }
}

fn emblem(emblem: Emblem, words: &Words) -> AnyView {
    let sign = match emblem {
        Emblem::Risk(Severity::Low) => Sign::new("info", icon::INFO, words.risk_low),
        Emblem::Risk(Severity::Medium) => Sign::new("warning", icon::WARNING, words.risk_medium),
        Emblem::Risk(Severity::High) => Sign::new("error", icon::WARNING, words.risk_high),
        Emblem::Risk(Severity::Critical) => Sign::new("error", icon::STOP, words.risk_critical),
        Emblem::Notice(level) => Sign::of_level(level, words),
        Emblem::Waiting => Sign::new("info", icon::CLOCK, ""),
        Emblem::Permission => Sign::new("info", icon::SHIELD, ""),
    };
    let is_risk = matches!(emblem, Emblem::Risk(_));
    view! {
        <span class="emblem" class:risk=is_risk data-tone=sign.tone>
            {icon(sign.icon)}
            <span class:for-readers=!is_risk>{sign.word}</span>
        </span>
    }
    .into_any()
}

fn countdown(dialog: DialogState) -> impl IntoView {
    let now = RwSignal::new(dom::now());
    dom::every(Duration::from_millis(500), move || now.set(dom::now()));
    let seconds_left = Memo::new(move |_| match dialog.deadline.get() {
        Some(deadline) => ((deadline - now.get()) / 1000.0).ceil().max(0.0) as u64,
        None => 0,
    });
    let is_urgent = move || seconds_left.get() <= URGENT_SECONDS;
    view! {
        <span class="countdown" role="timer" data-urgent=is_urgent>
            {icon(icon::CLOCK)}
            {dom::live(move || fill(dialog.words().closes_in, clock(seconds_left.get())))}
        </span>
    }
}

/// The start of the body.
pub fn preamble(dialog: DialogState) -> AnyView {
    let wording = Wording::current();
    dom::live(move || {
        let screen = dialog.screen.get();
        let message = screen.message.as_ref().map(|message| view! { <p class="message">{wording.view(message)}</p> });
        let whole_title = is_long(&screen.title)
            .then(|| view! { <p class="whole-title" tabindex="0">{wording.view(&screen.title)}</p> });
        (message, whole_title)
    })
}
