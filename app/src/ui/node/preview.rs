//! What a tool call would do: its command, or its address.

use leptos::prelude::*;
use shared::node::{Address, Command, CommandPart};

use shared::words::fill;

use super::{colouring, revealed, words};
use crate::ui::icon::{self, icon};

pub fn command(Command { text, spans, parts }: Command) -> AnyView {
    let words = words();
    let coloured = colouring()(&text, &spans);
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
