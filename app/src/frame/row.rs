//! Work in progress as a row of the strip: whose, what, how far and how long. Opened, it has the rest under it.

use std::time::Duration;

use leptos::prelude::*;
use shared::answering::Hint;
use shared::draft::Draft;
use shared::gist::Gist;
use shared::reveal::one_line;
use shared::words::clock;
use web_sys::MouseEvent;

use super::{buttons, head};
use crate::dom;
use crate::dom::icon::{self, Sign, icon};
use crate::state::Controls;

const TITLE_CHARACTERS: usize = 120;

#[derive(Clone, Copy)]
pub struct Row {
    pub is_open: Signal<bool>,
    pub set_open: Callback<bool>,
}

pub fn summary(controls: Controls, row: Row, title_id: String) -> AnyView {
    let dialog = controls.dialog;
    let gist = Memo::new(move |_| dialog.screen.read().gist());
    let now = RwSignal::new(js_sys::Date::now());
    dom::every(Duration::from_secs(1), move || now.set(js_sys::Date::now()));
    // What the person types, or has to mend, must be in view.
    let needs_room = Memo::new(move |_| (dialog.with_draft(|draft| draft.note.clone()), dialog.failed_submits.get()));
    Effect::watch(move || needs_room.get(), move |_, _, _| untrack(|| open_for_note(controls, row)), false);

    let sign = Memo::new(move |_| match gist.read().level {
        Some(level) => {
            let sign = Sign::of_level(level, dialog.words());
            (sign.tone, sign.icon)
        }
        None if gist.read().percent == Some(100.0) => ("success", icon::SUCCESS),
        None => ("muted", icon::DOWN),
    });
    let figures = move || figures(&gist.read(), dialog.created_at, now);
    let line = move || match controls.appearance.read().hint {
        Some(Hint::TooSoon) if !row.is_open.get() => dialog.words().rows_moved.to_owned(),
        _ if !row.is_open.get() && dialog.with_draft(Draft::has_note) => dialog.words().message_unsent.to_owned(),
        _ => gist.get().line,
    };
    let width = move || gist.read().percent.map(|percent| format!("width: {percent}%")).unwrap_or_default();
    let on_click = move |click: MouseEvent| {
        if !dom::is_repeat(&click) {
            row.set_open.run(!row.is_open.get_untracked());
        }
    };
    view! {
        <header class="job" data-tone=move || sign.get().0>
            <button class="job-line" aria-expanded=move || row.is_open.get().to_string() on:click=on_click>
                {dom::live(move || icon(sign.get().1))}
                <b id=title_id>{dom::live(move || one_line(&dialog.screen.read().title, TITLE_CHARACTERS))}</b>
                <span class="figures">{dom::live(figures)}</span>
                <span class="gist">{dom::live(line)}</span>
                <span class="asker">{head::whose(dialog)}</span>
                <span class="meter"><span style=width></span></span>
            </button>
            {dom::live(move || (!row.is_open.get()).then(|| untrack(|| buttons::row_button(controls))))}
        </header>
    }
    .into_any()
}

fn open_for_note(controls: Controls, row: Row) {
    if !row.is_open.get() && !controls.dialog.has_ended() {
        row.set_open.run(true);
        controls.focus_when_drawn(".note textarea");
    }
}

fn figures(gist: &Gist, created_at: u64, now: RwSignal<f64>) -> String {
    let is_running = !gist.has_failed() && gist.percent != Some(100.0);
    let since = gist.since.or(is_running.then_some(created_at));
    let time = since.map(|since| clock((now.get() as u64).saturating_sub(since) / 1000));
    let percent = gist.percent.map(|percent| format!("{}%", percent as u8));
    percent.into_iter().chain(time).collect::<Vec<_>>().join(" · ")
}
