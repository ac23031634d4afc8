//! The inbox's main area: the selected dialog, open or past, the rules or the paired browsers.

use leptos::prelude::*;
use shared::id::DialogId;
use shared::protocol::page::PastDialog;
use shared::words::Words;

use super::address::Page;
use super::past::past_frame;
use super::state::{Inbox, Recalled};
use super::{browsers, deferring, rules};
use crate::dom::icon::{self, icon};
use crate::dom::{self, native_window};
use crate::frame::FrameOptions;
use crate::state::{Connection, DialogState};

#[derive(Clone, PartialEq)]
enum Content {
    /// Or it has ended, and stays as a notice.
    Open(DialogId),
    Past(Box<PastDialog>),
    Missing,
    Page(Page),
    /// With whether the page says so, which only an inbox does.
    Nothing(bool),
}

impl Content {
    fn of(inbox: Inbox) -> Self {
        let nothing = Self::Nothing(!native_window::is_present() || inbox.mode.get().is_inbox);
        let Some(selected) = inbox.selected.get() else {
            return inbox.page.get().map_or(nothing, Self::Page);
        };
        if inbox.store.has(&selected) {
            return Self::Open(selected);
        }
        match inbox.recalled.get() {
            Some(Recalled { id, found }) if id == selected => found.map_or(Self::Missing, Self::Past),
            _ => nothing,
        }
    }

    fn key(&self) -> String {
        match self {
            Self::Open(id) => format!("open {id}"),
            Self::Past(past) => format!("past {}", past.line.id),
            Self::Missing => "missing".to_owned(),
            Self::Page(page) => page.path().to_owned(),
            Self::Nothing(says_so) => says_so.to_string(),
        }
    }
}

/// `open` makes the view of a dialog that is open.
pub fn stage(inbox: Inbox, open: Callback<DialogState, AnyView>) -> AnyView {
    let content = Memo::new(move |_| Content::of(inbox));
    // Keyed, so that no element or handler of one dialog is ever reused for the next.
    view! { <For each=move || [content.get()] key=Content::key children=move |content| content_view(inbox, content, open) /> }.into_any()
}

fn content_view(inbox: Inbox, content: Content, open: Callback<DialogState, AnyView>) -> AnyView {
    let words = inbox.language.get_untracked().words();
    match content {
        Content::Open(id) => inbox.store.dialog(&id).map(|dialog| card(open.run(dialog))).into_any(),
        Content::Past(past) => card(past_frame(inbox, *past)),
        Content::Page(Page::Rules) => rules::page(inbox, words),
        Content::Page(Page::Browsers) => browsers::page(inbox, words),
        Content::Missing => {
            view! { <div class="blank">{icon(icon::SEARCH)}<h2>{words.not_found}</h2></div> }.into_any()
        }
        Content::Nothing(says_so) => says_so.then(|| empty(inbox, words)).into_any(),
    }
}

fn card(frame: AnyView) -> AnyView {
    view! { <div class="card">{frame}</div> }.into_any()
}

pub fn frame_options(inbox: Inbox, dialog: DialogState) -> FrameOptions {
    let mut options = FrameOptions {
        on_dismiss: Callback::new(move |()| inbox.move_on_from(dialog)),
        tools: dialog.manner().asks().then(|| deferring::tools(inbox, dialog)),
        ..FrameOptions::in_browser()
    };
    options.presence.arrival = inbox.arrival.get_value();
    options.presence.is_followed = Signal::derive(move || !inbox.store.dialogs.read().is_empty());
    options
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
