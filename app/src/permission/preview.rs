//! What a tool call would do: its command, or its address.

use leptos::prelude::*;
use shared::widget::{Address, Command, CommandPart};
use shared::words::{Words, fill};

use crate::dom::icon::{self, icon};
use crate::parts::{LazyHtml, disclosure, revealed};
use crate::state::DialogState;

pub fn command(Command { rendered, parts, .. }: Command) -> AnyView {
    let words = DialogState::current().words();
    let is_partly_covered = parts.iter().any(|part| part.rule.is_some());
    let html = LazyHtml::new(Memo::new(move |_| rendered.clone()));
    let rows = parts.into_iter().map(|part| part_row(part, words));
    let coverage = is_partly_covered.then(|| {
        disclosure(words.partly_covered.to_owned(), view! { <ul class="parts">{rows.collect_view()}</ul> }.into_any())
    });
    view! { <div class="panel command" node_ref=html.root></div>{coverage} }.into_any()
}

fn part_row(CommandPart { text, rule }: CommandPart, words: &'static Words) -> impl IntoView {
    let (tone, icon_path, state) = match rule {
        Some(rule) => ("success", icon::SUCCESS, fill(words.covered, rule)),
        None => ("warning", icon::CIRCLE, words.not_covered.to_owned()),
    };
    view! {
        <li data-tone=tone>
            {icon(icon_path)}
            <code>{revealed(&text, words)}</code>
            <span class="state">{state}</span>
        </li>
    }
}

pub fn address(Address { before, host, after }: Address) -> AnyView {
    view! { <p class="panel address">{before}<strong>{host}</strong>{after}</p> }.into_any()
}
