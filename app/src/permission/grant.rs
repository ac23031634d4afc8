//! A sentence about what "Always allow" would cover. Its choices, and the rules themselves, are one click away.

use leptos::prelude::*;
use shared::draft::GrantChoice;
use shared::rule::Life;
use shared::widget::{Grant, Offer};
use shared::words::Words;

use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::{Wording, revealed};
use crate::state::DialogState;

/// One of the two things to choose.
#[derive(Clone, Copy)]
enum Term {
    Breadth,
    Life,
}

impl Term {
    fn index_in(self, choice: GrantChoice) -> usize {
        match self {
            Self::Breadth => choice.offer,
            Self::Life => choice.life,
        }
    }

    fn changed(self, choice: GrantChoice, index: usize) -> GrantChoice {
        match self {
            Self::Breadth => GrantChoice { offer: index, ..choice },
            Self::Life => GrantChoice { life: index, ..choice },
        }
    }
}

pub fn grant(grant: Grant) -> AnyView {
    let dialog = DialogState::current();
    let words = dialog.words();
    let wording = Wording::current();
    let breadths = grant.offers.iter().map(|offer| wording.plain(&offer.in_words(words))).collect();
    let lives = grant.lives.iter().map(|life| life_name(*life, words).to_owned()).collect();
    let grant = StoredValue::new(grant);
    let choice = Memo::new(move |_| grant.read_value().valid_choice(dialog.with_draft(|draft| draft.grant)));
    let sentence = move || revealed(&grant.read_value().sentence(choice.get(), words), words);
    let rules = move || grant.read_value().offers.get(choice.get().offer).map(|offer| rule_rows(offer, words));
    view! {
        <details class="grant">
            <summary>
                <span aria-live="polite">{dom::live(sentence)}</span>
                " "
                <span class="change">{words.grant_change}</span>
            </summary>
            <div class="terms">
                {menu(dialog, choice, Term::Breadth, breadths)}
                {menu(dialog, choice, Term::Life, lives)}
            </div>
            <ul>{dom::live(rules)}</ul>
        </details>
    }
    .into_any()
}

fn rule_rows(offer: &Offer, words: &'static Words) -> AnyView {
    offer.rules.iter().map(|rule| view! { <li><code>{revealed(rule, words)}</code></li> }).collect_view().into_any()
}

fn menu(dialog: DialogState, choice: Memo<GrantChoice>, term: Term, options: Vec<String>) -> AnyView {
    let (name, label) = match term {
        Term::Breadth => ("breadth", dialog.words().grant_breadth),
        Term::Life => ("life", dialog.words().grant_life),
    };
    let on_change = move |event| {
        let changed = term.changed(choice.get_untracked(), event_target_value(&event).parse().unwrap_or(0));
        dialog.change_draft(|draft| draft.grant = changed);
    };
    let items = options.into_iter().enumerate().map(|(index, text)| {
        view! { <option value=index prop:selected=move || term.index_in(choice.get()) == index>{text}</option> }
    });
    view! {
        <div class="select">
            <select class="control" name=name aria-label=label disabled=dialog.is_past() on:change=on_change>
                {items.collect_view()}
            </select>
            {icon(icon::DOWN)}
        </div>
    }
    .into_any()
}

pub fn life_name(life: Life, words: &Words) -> &'static str {
    match life {
        Life::Session => words.life_session,
        Life::Project => words.life_project,
        Life::Everywhere => words.life_everywhere,
    }
}
