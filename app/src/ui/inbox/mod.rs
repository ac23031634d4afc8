//! The page in a browser: all that waits, and the history, beside the dialog that is selected.

mod alerts;
mod list;
mod pairing;
mod rules;
mod state;

use leptos::prelude::*;
use shared::answer::DialogId;
use shared::protocol::Theme;
use shared::protocol::page::{Recollection, Status, View};

use self::state::Inbox;
use super::frame::{self, Setting};
use super::icon::{self, icon};
use super::sheet::{Phase, Sheet};
use super::store::Connection;
use crate::ui::dom;

/// What the stage holds.
#[derive(Clone, PartialEq)]
enum Stage {
    Open(DialogId),
    Past(Box<Recollection>),
    Missing,
    Rules,
    Nothing,
}

pub fn page() -> AnyView {
    let inbox = Inbox::new();
    let attempt = pairing::connect(inbox.store);
    let unpaired = Memo::new(move |_| inbox.store.connection.get() == Connection::Unpaired);
    (move || {
        let words = inbox.words();
        if unpaired.get() {
            return pairing::form(inbox.store, attempt, words);
        }
        view! {
            <div class="inbox" data-selected=move || inbox.selected.read().is_some() || inbox.on_rules.get()>
                {list::side(inbox, words)}
                <main class="stage">
                    <button class="quiet back" on:click=move |_| inbox.visit(None)>{icon(icon::LEFT)}{words.inbox}</button>
                    {stage(inbox)}
                </main>
            </div>
        }
        .into_any()
    })
    .into_any()
}

fn stage(inbox: Inbox) -> impl IntoView {
    let stage = Memo::new(move |_| {
        let Some(id) = inbox.selected.get() else {
            return if inbox.on_rules.get() { Stage::Rules } else { Stage::Nothing };
        };
        if inbox.store.sheets.read().iter().any(|sheet| sheet.is(&id)) {
            return Stage::Open(id);
        }
        match inbox.recalled.get() {
            Some((recalled, found)) if recalled == id => found.map_or(Stage::Missing, Stage::Past),
            _ => Stage::Nothing,
        }
    });
    // Keyed, so that no element or handler of one dialog is ever reused for the next.
    let key = |stage: &Stage| match stage {
        Stage::Open(id) => format!("open {id}"),
        Stage::Past(found) => format!("past {}", found.past.id),
        Stage::Missing => "missing".to_owned(),
        Stage::Rules => "rules".to_owned(),
        Stage::Nothing => String::new(),
    };
    view! { <For each=move || [stage.get()] key=key children=move |stage| show(inbox, stage) /> }
}

fn show(inbox: Inbox, stage: Stage) -> AnyView {
    let words = untrack(|| inbox.words());
    let card = |sheet: Sheet, epilogue: Option<AnyView>| {
        view! { <div class="card">{frame::frame(sheet, Setting { shown: true.into(), alone: true, on_height: None, epilogue })}</div> }.into_any()
    };
    match stage {
        Stage::Open(id) => inbox.store.sheet(&id).map(|sheet| card(sheet, None)).into_any(),
        Stage::Past(found) => {
            let Recollection { past, screen, entries } = *found;
            let (tone, path) = if past.answered { ("success", icon::SUCCESS) } else { ("muted", icon::INFO) };
            let epilogue = view! { <p class="notice outcome" role="status" data-tone=tone>{icon(path)}{past.outcome}" · "{list::ago(inbox, past.closed_at)}</p> };
            let view = View {
                id: past.id,
                screen,
                revision: 0,
                draft: entries,
                asker: past.asker,
                theme: Theme::Auto,
                created_at: past.closed_at,
                remaining_ms: None,
                status: Status::default(),
            };
            let sheet = Sheet::new(view, inbox.store.outlet());
            sheet.phase.set(Phase::Past);
            card(sheet, Some(epilogue.into_any()))
        }
        Stage::Rules => rules::page(inbox, words),
        Stage::Missing => view! { <div class="blank">{icon(icon::SEARCH)}<h2>{words.not_found}</h2></div> }.into_any(),
        Stage::Nothing => {
            let text = move || match (inbox.store.connection.get(), inbox.store.sheets.read().is_empty()) {
                (Connection::Connecting, _) => (words.connecting, ""),
                (_, true) => (words.nothing_waits, words.nothing_waits_hint),
                (_, false) => (words.pick_one, ""),
            };
            view! { <div class="blank">{icon(icon::TRAY)}<h2>{dom::live(move || text().0)}</h2><p>{dom::live(move || text().1)}</p></div> }
                .into_any()
        }
    }
}
