//! What a tool call would do: its command, or its address.

use leptos::prelude::*;
use shared::node::{Address, Command, CommandPart, Span};
use shared::reveal::hides_something;
use shared::words::fill;

use super::{revealed, words};
use crate::ui::icon::{self, icon};

pub fn command(Command { text, spans, parts }: Command) -> AnyView {
    let words = words();
    // A run of blanks may cross two colours, and must still be marked as one.
    let coloured = Span::cut(&text, if hides_something(&text) { &[] } else { &spans });
    let coloured = coloured
        .into_iter()
        .map(|(piece, token)| view! { <span class=token.class()>{revealed(piece, words)}</span> })
        .collect_view();
    let part = |CommandPart { text, rule }: CommandPart| {
        let (tone, path, state) = match rule {
            Some(rule) => ("success", icon::SUCCESS, fill(words.covered, rule)),
            None => ("warning", icon::CIRCLE, words.not_covered.to_owned()),
        };
        view! { <li data-tone=tone>{icon(path)}<code>{revealed(&text, words)}</code><span class="state">{state}</span></li> }
    };
    let is_just_itself = matches!(&parts[..], [only] if only.text == text.trim() && only.rule.is_none());
    let parts = (!is_just_itself && !parts.is_empty())
        .then(|| view! { <ul class="parts">{parts.into_iter().map(part).collect_view()}</ul> });
    view! { <div class="panel command"><pre><code>{coloured}</code></pre>{parts}</div> }.into_any()
}

pub fn address(Address { before, host, after }: Address) -> AnyView {
    view! { <p class="panel address">{before}<strong>{host}</strong>{after}</p> }.into_any()
}
