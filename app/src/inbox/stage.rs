//! The inbox's main area: the selected dialog, open or past, or the rules.

use leptos::prelude::*;
use shared::id::DialogId;
use shared::protocol::Theme;
use shared::protocol::page::{DialogStatus, HistoryLine, PastDialog, ShownDialog};
use shared::words::Words;

use super::rules;
use super::state::{Inbox, Recalled};
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::frame::{FrameOptions, frame};
use crate::state::{Connection, DialogState};

#[derive(Clone, PartialEq)]
enum Content {
    Open(DialogId),
    Past(Box<PastDialog>),
    Missing,
    Rules,
    Nothing,
}

impl Content {
    fn of(inbox: Inbox) -> Self {
        let Some(selected) = inbox.selected.get() else {
            return if inbox.on_rules.get() { Self::Rules } else { Self::Nothing };
        };
        if inbox.store.is_open(&selected) {
            return Self::Open(selected);
        }
        match inbox.recalled.get() {
            Some(Recalled { id, found }) if id == selected => found.map_or(Self::Missing, Self::Past),
            _ => Self::Nothing,
        }
    }

    fn key(&self) -> String {
        match self {
            Self::Open(id) => format!("open {id}"),
            Self::Past(past) => format!("past {}", past.line.id),
            Self::Missing => "missing".to_owned(),
            Self::Rules => "rules".to_owned(),
            Self::Nothing => String::new(),
        }
    }
}

pub fn stage(inbox: Inbox) -> impl IntoView {
    let content = Memo::new(move |_| Content::of(inbox));
    // Keyed, so that no element or handler of one dialog is ever reused for the next.
    view! { <For each=move || [content.get()] key=Content::key children=move |content| content_view(inbox, content) /> }
}

fn content_view(inbox: Inbox, content: Content) -> AnyView {
    let words = inbox.language.get_untracked().words();
    match content {
        Content::Open(id) => inbox.store.dialog(&id).map(|dialog| card(dialog, None)).into_any(),
        Content::Past(past) => past_card(inbox, *past),
        Content::Rules => rules::page(inbox, words),
        Content::Missing => {
            view! { <div class="blank">{icon(icon::SEARCH)}<h2>{words.not_found}</h2></div> }.into_any()
        }
        Content::Nothing => empty(inbox, words),
    }
}

fn card(dialog: DialogState, outcome: Option<AnyView>) -> AnyView {
    let options = FrameOptions { outcome, ..FrameOptions::in_browser() };
    view! { <div class="card">{frame(dialog, options)}</div> }.into_any()
}

fn past_card(inbox: Inbox, PastDialog { line, screen, draft }: PastDialog) -> AnyView {
    let outcome = outcome(inbox, &line);
    let shown = ShownDialog {
        id: line.id,
        screen,
        revision: 0,
        draft,
        asker: line.asker,
        theme: Theme::Auto,
        created_at: line.closed_at,
        remaining_ms: None,
        status: DialogStatus::default(),
    };
    card(DialogState::past(shown, inbox.store.sender()), Some(outcome))
}

fn outcome(inbox: Inbox, line: &HistoryLine) -> AnyView {
    let (tone, icon_path) = if line.answered { ("success", icon::SUCCESS) } else { ("muted", icon::INFO) };
    let closed_at = line.closed_at;
    view! {
        <p class="notice outcome" role="status" data-tone=tone>
            {icon(icon_path)}
            {line.outcome.clone()}
            " · "
            {dom::live(move || inbox.ago(closed_at))}
        </p>
    }
    .into_any()
}

fn empty(inbox: Inbox, words: &'static Words) -> AnyView {
    let text = move || {
        let (title, hint) = if inbox.store.connection.get() == Connection::Connecting {
            (words.connecting, "")
        } else if inbox.store.dialogs.read().is_empty() {
            (words.nothing_waits, words.nothing_waits_hint)
        } else {
            (words.pick_one, "")
        };
        view! { <h2>{title}</h2><p>{hint}</p> }
    };
    view! { <div class="blank">{icon(icon::TRAY)}{dom::live(text)}</div> }.into_any()
}
