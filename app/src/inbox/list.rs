//! The inbox's side: search, what waits, and the history.

use leptos::prelude::*;
use shared::id::DialogId;
use shared::protocol::page::HistoryLine;
use shared::reveal::one_line;
use shared::screen::Manner;
use shared::words::Words;
use web_sys::MouseEvent;

use super::state::{Inbox, PAGE_OF_HISTORY};
use super::{address, alerts};
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::frame::asker_line;
use crate::parts::{has_every_word, status_line};
use crate::state::{Connection, DialogState};

const TITLE_CHARACTERS: usize = 200;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Item {
    id: DialogId,
    title: String,
    asker: String,
    time: u64,
    /// A word at its end.
    tag: String,
    tag_tone: &'static str,
    unread: bool,
}

pub fn side(inbox: Inbox, words: &'static Words) -> AnyView {
    view! { <nav class="side" aria-label=words.inbox>{header(inbox, words)}{lists(inbox, words)}</nav> }.into_any()
}

fn header(inbox: Inbox, words: &'static Words) -> impl IntoView {
    let host_is_away = move || {
        (inbox.store.connection.get() == Connection::Lost).then(|| status_line("muted", icon::INFO, words.host_resting))
    };
    view! {
        <header>
            <div class="brand">
                {icon(icon::TRAY)}
                <h1>{words.inbox}</h1>
                {alerts::permission_button(words)}
                <button class="quiet to-rules" on:click=move |_| inbox.visit(address::RULES)>
                    {icon(icon::SHIELD)}
                    {words.rules}
                </button>
            </div>
            <div class="search">
                {icon(icon::SEARCH)}
                <input
                    class="control"
                    type="search"
                    placeholder=words.search
                    aria-label=words.search
                    bind:value=inbox.search
                    on:keydown=move |key| {
                        if key.key() == "Enter" && !dom::is_composing(&key) {
                            open_first_match(inbox, words);
                        }
                    }
                />
            </div>
            {dom::live(host_is_away)}
        </header>
    }
}

fn open_first_match(inbox: Inbox, words: &Words) {
    let waiting = untrack(|| waiting_items(inbox, words)).into_iter().map(|item| item.id).next();
    if let Some(id) = waiting.or_else(|| inbox.history.read_untracked().first().map(|line| line.id.clone())) {
        inbox.visit(&address::of_dialog(&id));
    }
}

fn lists(inbox: Inbox, words: &'static Words) -> impl IntoView {
    let waiting = Memo::new(move |_| waiting_items(inbox, words));
    let past = Memo::new(move |_| inbox.history.read().iter().map(|line| past_item(inbox, line, words)).collect());
    let count = move || match waiting.read().len() {
        0 => None,
        count => Some(view! { <span class="count">{count}</span> }),
    };
    let may_have_more = move || inbox.history.read().len() >= inbox.history_limit.get();
    view! {
        <div class="lists">
            <h2>{words.waiting}{dom::live(count)}</h2>
            {list(inbox, "waiting", waiting, words.nothing_waits)}
            <h2>{words.history}</h2>
            {list(inbox, "history", past, words.no_history)}
            {dom::live(move || may_have_more().then(|| more_button(inbox, words)))}
        </div>
    }
}

fn list(inbox: Inbox, class: &'static str, items: Memo<Vec<Item>>, when_empty: &'static str) -> AnyView {
    let placeholder = move || {
        let text = if inbox.search.read().is_empty() { when_empty } else { inbox.words().nothing_found };
        items.read().is_empty().then(|| view! { <p class="none">{text}</p> })
    };
    view! {
        <ul class=class><For each=move || items.get() key=Item::clone children=move |item| row(inbox, item) /></ul>
        {dom::live(placeholder)}
    }
    .into_any()
}

fn more_button(inbox: Inbox, words: &'static Words) -> impl IntoView {
    let show_more = move |_| *inbox.history_limit.write() += PAGE_OF_HISTORY;
    view! { <button class="quiet" on:click=show_more>{words.show_more}</button> }
}

/// Approvals go first.
fn waiting_items(inbox: Inbox, words: &Words) -> Vec<Item> {
    let search = inbox.search.get().to_lowercase();
    let mut dialogs = inbox.store.dialogs.get();
    dialogs.retain(|dialog| matches_search(*dialog, &search, words));
    dialogs.sort_by_key(|dialog| dialog.manner() != Manner::Consent);
    dialogs.into_iter().map(|dialog| open_item(dialog, words)).collect()
}

fn matches_search(dialog: DialogState, lowercase_search: &str, words: &Words) -> bool {
    let screen = dialog.screen.get();
    let asker = asker_line(&dialog.asker.read_value(), words);
    let text = format!("{} {} {asker}", screen.title, screen.message.as_deref().unwrap_or_default());
    has_every_word(&text, lowercase_search)
}

fn open_item(dialog: DialogState, words: &Words) -> Item {
    let screen = dialog.screen.get();
    let (tag, tag_tone) = match screen.manner {
        Manner::Consent => (words.title_approval, "warning"),
        Manner::Status => (words.title_progress, "info"),
        Manner::Live => (words.title_live, "info"),
        Manner::Question | Manner::Toast => ("", "muted"),
    };
    Item {
        id: dialog.id.get_value(),
        title: one_line(&screen.title, TITLE_CHARACTERS),
        asker: asker_line(&dialog.asker.read_value(), words),
        time: dialog.created_at,
        tag: tag.to_owned(),
        tag_tone,
        unread: false,
    }
}

fn past_item(inbox: Inbox, line: &HistoryLine, words: &Words) -> Item {
    Item {
        id: line.id.clone(),
        title: line.title.clone(),
        asker: asker_line(&line.asker, words),
        time: line.closed_at,
        tag: line.outcome.clone(),
        tag_tone: "muted",
        unread: inbox.is_unread(line),
    }
}

fn row(inbox: Inbox, Item { id, title, asker, time, tag, tag_tone, unread }: Item) -> impl IntoView {
    let path = address::of_dialog(&id);
    let href = path.clone();
    let is_current = move || (inbox.selected.read().as_ref() == Some(&id)).then_some("true");
    let on_click = move |click: MouseEvent| {
        let opens_new_tab = click.ctrl_key() || click.meta_key() || click.shift_key();
        if !opens_new_tab {
            click.prevent_default();
            inbox.visit(&path);
        }
    };
    view! {
        <li>
            <a class="item" href=href data-unread=unread aria-current=is_current on:click=on_click>
                <span class="title">{title}</span>
                <span class="when">{dom::live(move || inbox.ago(time))}</span>
                <span class="who">{asker}</span>
                <span class="outcome" data-tone=tag_tone>{tag}</span>
            </a>
        </li>
    }
}
