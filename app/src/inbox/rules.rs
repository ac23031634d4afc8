//! The saved permission rules, each with a button that revokes it.

use leptos::prelude::*;
use shared::protocol::page::ToHost;
use shared::rule::{Behavior, SavedRule};
use shared::words::Words;
use web_sys::MouseEvent;

use super::state::Inbox;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::revealed;

pub fn page(inbox: Inbox, words: &'static Words) -> AnyView {
    let error = move || inbox.rules_error.get().map(error_line);
    let placeholder = move || inbox.rules.read().is_empty().then(|| view! { <p class="muted">{words.no_rules}</p> });
    view! {
        <section class="rules">
            <h2>{words.rules}</h2>
            {dom::live(error)}
            <ul>
                <For
                    each=move || inbox.rules.get()
                    key=|saved| saved.id.clone()
                    children=move |saved| row(inbox, saved, words)
                />
            </ul>
            {dom::live(placeholder)}
        </section>
    }
    .into_any()
}

fn error_line(error: String) -> impl IntoView {
    view! { <p class="notice" role="alert" data-tone="error">{icon(icon::ERROR)}{error}</p> }
}

fn row(inbox: Inbox, saved: SavedRule, words: &'static Words) -> impl IntoView {
    let SavedRule { id, rule, behavior, scope, project, session, subagent, .. } = saved;
    let (tone, verb) = match behavior {
        Behavior::Allow => ("success", words.allow),
        Behavior::Ask => ("warning", words.ask),
        Behavior::Deny => ("error", words.deny),
    };
    let life = scope.in_words(words).to_owned();
    let applies_to: Vec<String> = [Some(life), project, session, subagent].into_iter().flatten().collect();
    let revoke = move |click: MouseEvent| {
        // The next rule slides under the pointer, and a double click must not take that too.
        if !dom::is_repeat(&click) {
            inbox.store.send(&ToHost::Revoke { rule: id.clone() });
        }
    };
    view! {
        <li>
            <span class="badge" data-tone=tone>{verb}</span>
            <div><code>{revealed(&rule, words)}</code><p class="muted">{applies_to.join(" · ")}</p></div>
            <button class="button" data-variant="outline" on:click=revoke>{words.revoke}</button>
        </li>
    }
}
