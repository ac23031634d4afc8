//! The inbox's side: search, what waits, and the history.

use leptos::prelude::*;
use shared::answer::DialogId;
use shared::protocol::page::Past;
use shared::reveal::one_line;
use shared::screen::Manner;
use shared::words::{Words, fill};

use super::alerts;
use super::state::{Inbox, PAGE_OF_HISTORY, address};
use crate::ui::dom;
use crate::ui::frame::asker_line;
use crate::ui::icon::{self, icon};
use crate::ui::sheet::Sheet;
use crate::ui::store::Connection;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Item {
    id: DialogId,
    title: String,
    who: String,
    time: u64,
    /// A word at its end, and that word's tone.
    tag: (String, &'static str),
    unread: bool,
}

pub fn side(inbox: Inbox, words: &'static Words) -> impl IntoView {
    let waiting = Memo::new(move |_| {
        let search = inbox.search.get().to_lowercase();
        let mut sheets = inbox.store.sheets.get();
        sheets.retain(|sheet| search.is_empty() || mentions(*sheet, &search, words));
        sheets.sort_by_key(|sheet| sheet.screen.read().manner != Manner::Consent);
        sheets.into_iter().map(|sheet| open_item(sheet, words)).collect::<Vec<_>>()
    });
    let past =
        Memo::new(move |_| inbox.history.read().iter().map(|past| past_item(inbox, past, words)).collect::<Vec<_>>());
    let section = move |name: &'static str, items: Memo<Vec<Item>>, when_empty: &'static str| {
        let none = move || if inbox.search.read().is_empty() { when_empty } else { words.nothing_found };
        view! {
            <ul class=name><For each=move || items.get() key=Item::clone children=move |own| item(inbox, own) /></ul>
            {dom::live(move || items.read().is_empty().then(|| view! { <p class="none">{none}</p> }))}
        }
    };
    let count = move || {
        Some(waiting.read().len()).filter(|count| *count > 0).map(|count| view! { <span class="count">{count}</span> })
    };
    let more = move || {
        let show_more = move |_| inbox.limit.update(|limit| *limit += PAGE_OF_HISTORY);
        (past.read().len() >= inbox.limit.get())
            .then(|| view! { <button class="quiet" on:click=show_more>{words.show_more}</button> })
    };
    let resting = move || {
        let lost = inbox.store.connection.get() == Connection::Lost;
        lost.then(
            || view! { <p class="notice" role="status" data-tone="muted">{icon(icon::INFO)}{words.host_resting}</p> },
        )
    };
    view! {
        <nav class="side" aria-label=words.inbox>
            <header>
                <div class="brand">{icon(icon::TRAY)}<h1>{words.inbox}</h1>{alerts::offer(words)}
                    <button class="quiet to-rules" on:click=move |_| inbox.visit_rules()>{icon(icon::SHIELD)}{words.rules}</button>
                </div>
                <div class="search">
                    {icon(icon::SEARCH)}
                    <input class="control" type="search" placeholder=words.search aria-label=words.search bind:value=inbox.search />
                </div>
                {resting}
            </header>
            <div class="lists">
                <h2>{words.waiting}{count}</h2>
                {section("waiting", waiting, words.nothing_waits)}
                <h2>{words.history}</h2>
                {section("history", past, words.no_history)}
                {more}
            </div>
        </nav>
    }
}

fn mentions(sheet: Sheet, search: &str, words: &Words) -> bool {
    let screen = sheet.screen.get();
    let who = sheet.asker.with_value(|asker| asker_line(asker, words));
    let text = format!("{} {} {who}", screen.title, screen.message.as_deref().unwrap_or_default()).to_lowercase();
    search.split_whitespace().all(|word| text.contains(word))
}

fn open_item(sheet: Sheet, words: &Words) -> Item {
    let screen = sheet.screen.get();
    let tag = match screen.manner {
        Manner::Consent => (words.title_approval, "warning"),
        Manner::Status => (words.title_progress, "info"),
        Manner::Live => (words.title_live, "info"),
        Manner::Question | Manner::Toast => ("", "muted"),
    };
    Item {
        id: sheet.id.get_value(),
        title: one_line(&screen.title, 200),
        who: sheet.asker.with_value(|asker| asker_line(asker, words)),
        time: sheet.created_at,
        tag: (tag.0.to_owned(), tag.1),
        unread: false,
    }
}

fn past_item(inbox: Inbox, past: &Past, words: &Words) -> Item {
    Item {
        id: past.id.clone(),
        title: past.title.clone(),
        who: asker_line(&past.asker, words),
        time: past.closed_at,
        tag: (past.outcome.clone(), "muted"),
        unread: inbox.is_unread(past),
    }
}

fn item(inbox: Inbox, Item { id, title, who, time, tag, unread }: Item) -> impl IntoView {
    let (href, own) = (address(Some(&id)), id.clone());
    let open = move |click: web_sys::MouseEvent| {
        if !(click.ctrl_key() || click.meta_key() || click.shift_key()) {
            click.prevent_default();
            inbox.visit(Some(id.clone()));
        }
    };
    view! {
        <li>
            <a class="item" href=href data-unread=unread aria-current=move || (inbox.selected.read().as_ref() == Some(&own)).then_some("true") on:click=open>
                <span class="title">{title}</span>
                <span class="when">{ago(inbox, time)}</span>
                <span class="who">{who}</span>
                <span class="outcome" data-tone=tag.1>{tag.0}</span>
            </a>
        </li>
    }
}

pub fn ago(inbox: Inbox, time: u64) -> impl IntoView {
    move || {
        let words = inbox.words();
        match ((inbox.now.get() - time as f64) / 60_000.0) as u64 {
            0 => words.just_now.to_owned(),
            minutes @ 1..60 => fill(words.minutes_ago, minutes),
            minutes @ 60..1440 => fill(words.hours_ago, minutes / 60),
            minutes => fill(words.days_ago, minutes / 1440),
        }
    }
}
