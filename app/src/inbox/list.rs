//! The inbox's side: search, what waits, and the history.

use leptos::html::A;
use leptos::prelude::*;
use shared::answer::Deferral;
use shared::id::DialogId;
use shared::protocol::page::HistoryLine;
use shared::reveal::one_line;
use shared::screen::Manner;
use shared::words::Words;
use web_sys::MouseEvent;

use super::address::Page;
use super::state::{Inbox, PAGE_OF_HISTORY};
use super::{address, alerts, deferring};
use crate::dom::icon::{self, icon};
use crate::dom::{self, native_window};
use crate::frame::whose;
use crate::parts::{has_every_word, status_line};
use crate::state::{Connection, DialogState};

const TITLE_CHARACTERS: usize = 200;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Item {
    id: DialogId,
    title: String,
    detail: Option<String>,
    asker: String,
    time: u64,
    /// A word at its end.
    tag: String,
    tag_tone: &'static str,
    unread: bool,
}

pub fn side(inbox: Inbox, words: &'static Words) -> AnyView {
    view! {
        <nav class="side" aria-label=words.inbox>
            {header(inbox, words)}
            {lists(inbox, words)}
            <button class="quiet to-browsers" on:click=move |_| inbox.visit(Page::Browsers.path())>{words.browsers}</button>
        </nav>
    }
    .into_any()
}

/// Only what waits, beside the dialog in a window.
pub fn queue(inbox: Inbox, words: &'static Words) -> AnyView {
    let waiting = steady_items(inbox, words);
    view! {
        <nav class="queue lists" aria-label=words.waiting>
            <h2>{words.waiting}{count(inbox)}<kbd aria-hidden="true">"Alt ↑↓"</kbd></h2>
            {list(inbox, "waiting", waiting, "")}
        </nav>
    }
    .into_any()
}

/// How many wait.
pub fn count(inbox: Inbox) -> AnyView {
    dom::live(move || {
        Some(inbox.store.dialogs.read().len())
            .filter(|count| *count > 0)
            .map(|count| view! { <span class="count">{count}</span> })
    })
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
                {deferring::quiet_button(inbox, words)}
                <button class="quiet to-rules" on:click=move |_| inbox.visit(Page::Rules.path())>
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
            {alerts::permission_button(words)}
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
    let waiting = steady_items(inbox, words);
    let past = Memo::new(move |_| inbox.history.read().iter().map(|line| past_item(inbox, line, words)).collect());
    let may_have_more = move || inbox.history.read().len() >= inbox.history_limit.get();
    view! {
        <div class="lists">
            <h2>{words.waiting}{count(inbox)}</h2>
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

/// While the pointer is on the list, what is new goes to its end, so that no row moves from under a click.
fn steady_items(inbox: Inbox, words: &'static Words) -> Memo<Vec<Item>> {
    Memo::new(move |before: Option<&Vec<Item>>| {
        let items = waiting_items(inbox, words);
        let is_pointed_at = document().body().is_some_and(|body| dom::find(&body, ".waiting:hover").is_some());
        let Some(before) = before.filter(|_| is_pointed_at) else { return items };
        let kept = before.iter().filter_map(|old| items.iter().find(|item| item.id == old.id));
        kept.chain(items.iter().filter(|item| before.iter().all(|old| old.id != item.id))).cloned().collect()
    })
}

fn waiting_items(inbox: Inbox, words: &Words) -> Vec<Item> {
    let search = inbox.search.get().to_lowercase();
    let mut dialogs = inbox.waiting();
    dialogs.retain(|dialog| matches_search(*dialog, &search));
    dialogs.into_iter().map(|dialog| open_item(dialog, words)).collect()
}

fn matches_search(dialog: DialogState, lowercase_search: &str) -> bool {
    let screen = dialog.screen.get();
    let asker = whose(dialog);
    let text = format!("{} {} {asker}", screen.title, screen.message.as_deref().unwrap_or_default());
    has_every_word(&text, lowercase_search)
}

fn open_item(dialog: DialogState, words: &Words) -> Item {
    let screen = dialog.screen.get();
    let (tag, tag_tone) = match screen.manner {
        _ if dialog.status.read().deferred == Some(Deferral::Later) => (words.later, "muted"),
        Manner::Consent => (words.title_approval, "warning"),
        Manner::Status => (words.title_progress, "info"),
        Manner::Live => (words.title_live, "info"),
        Manner::Question | Manner::Toast => ("", "muted"),
    };
    Item {
        id: dialog.id.get_value(),
        title: one_line(&screen.title, TITLE_CHARACTERS),
        detail: dialog.detail.get_value(),
        asker: whose(dialog),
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
        detail: None,
        asker: line.asker.in_words(words),
        time: line.closed_at,
        tag: line.outcome.clone(),
        tag_tone: "muted",
        unread: inbox.is_unread(line),
    }
}

fn row(inbox: Inbox, Item { id, title, detail, asker, time, tag, tag_tone, unread }: Item) -> impl IntoView {
    let path = address::of_dialog(&id);
    let href = path.clone();
    let is_current = move || (inbox.selected.read().as_ref() == Some(&id)).then_some("true");
    let on_click = move |click: MouseEvent| {
        let opens_new_tab = click.ctrl_key() || click.meta_key() || click.shift_key();
        if !opens_new_tab || native_window::is_present() {
            click.prevent_default();
            inbox.visit(&path);
        }
    };
    let link = NodeRef::<A>::new();
    let is_current = Memo::new(move |_| is_current());
    dom::effect(move || {
        if let Some(link) = link.get().filter(|_| is_current.get().is_some()) {
            dom::scroll_into_view(&link);
        }
    });
    view! {
        <li>
            <a class="item" node_ref=link href=href data-unread=unread aria-current=move || is_current.get() on:click=on_click>
                <span class="title">{title}</span>
                <span class="when">{dom::live(move || inbox.ago(time))}</span>
                {detail.map(|detail| view! { <span class="detail">{detail}</span> })}
                <span class="who">{asker}</span>
                <span class="outcome" data-tone=tag_tone>{tag}</span>
            </a>
        </li>
    }
}
