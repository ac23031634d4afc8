//! The saved permission rules, each with a button that revokes it.

use leptos::prelude::*;
use shared::protocol::page::ToHost;
use shared::rule::{Behavior, SavedRule};
use shared::words::Words;

use super::state::Inbox;
use crate::ui::dom;
use crate::ui::icon::{self, icon};
use crate::ui::node::{life_name, revealed};

pub fn page(inbox: Inbox, words: &'static Words) -> AnyView {
    let row = move |SavedRule { id, rule, behavior, scope, project, session, subagent, .. }: SavedRule| {
        let (tone, verb) = match behavior {
            Behavior::Allow => ("success", words.allow),
            Behavior::Ask => ("warning", words.ask),
            Behavior::Deny => ("error", words.deny),
        };
        let place: Vec<String> =
            [Some(life_name(scope, words).to_owned()), project, session, subagent].into_iter().flatten().collect();
        let revoke = move |click: web_sys::MouseEvent| {
            // The next rule slides under the pointer, and a double click must not take that too.
            if click.detail() <= 1 {
                inbox.store.send(&ToHost::Revoke { rule: id.clone() });
            }
        };
        view! {
            <li>
                <span class="badge" data-tone=tone>{verb}</span>
                <div><code>{revealed(&rule, words)}</code><p class="muted">{place.join(" · ")}</p></div>
                <button class="button" data-variant="outline" on:click=revoke>{words.revoke}</button>
            </li>
        }
    };
    let trouble =
        move || {
            inbox.rules.get().1.map(
                |trouble| view! { <p class="notice" role="alert" data-tone="error">{icon(icon::ERROR)}{trouble}</p> },
            )
        };
    view! {
        <section class="rules">
            <h2>{words.rules}</h2>
            {trouble}
            <ul><For each=move || inbox.rules.get().0 key=|rule| rule.id.clone() children=row /></ul>
            {dom::live(move || inbox.rules.read().0.is_empty().then(|| view! { <p class="muted">{words.no_rules}</p> }))}
        </section>
    }
    .into_any()
}
