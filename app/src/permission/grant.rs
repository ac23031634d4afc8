//! A sentence about what "Always allow" would cover. Its choices, and the rules themselves, are one click away.

use leptos::prelude::*;
use shared::draft::GrantChoice;
use shared::widget::{Breadth, Grant, Offer};
use shared::words::Words;

use crate::dom;
use crate::parts::{Wording, revealed};
use crate::state::{Controls, DialogState};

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
    let lives = grant.lives.iter().map(|life| life.in_words(words).to_owned()).collect();
    let grant = StoredValue::new(grant);
    let choice = Memo::new(move |_| grant.read_value().valid_choice(dialog.with_draft(|draft| draft.grant)));
    let sentence = move || revealed(&grant.read_value().sentence(choice.get(), words), words);
    let rules = move || grant.read_value().offers.get(choice.get().offer).map(|offer| rule_rows(offer, words));
    let is_wide = move || {
        grant
            .read_value()
            .chosen(choice.get())
            .is_some_and(|(offer, _)| offer.breadth == Breadth::Tool && choice.get().offer > 0)
    };
    let controls = Controls::current();
    view! {
        <details class="grant" data-wide=is_wide>
            <summary on:click=move |_| controls.focus_when_drawn(".grant[open] :checked")>
                <span aria-live="polite">{dom::live(sentence)}</span>
                " "
                <span class="change">{words.grant_change}</span>
            </summary>
            {choices(dialog, choice, Term::Breadth, breadths)}
            {choices(dialog, choice, Term::Life, lives)}
            <ul>{dom::live(rules)}</ul>
        </details>
    }
    .into_any()
}

fn rule_rows(offer: &Offer, words: &'static Words) -> AnyView {
    offer.rules.iter().map(|rule| view! { <li><code>{revealed(rule, words)}</code></li> }).collect_view().into_any()
}

/// All are in view: a menu would open over the buttons, and pick by the letters of a sentence.
fn choices(dialog: DialogState, choice: Memo<GrantChoice>, term: Term, options: Vec<String>) -> AnyView {
    let (name, label) = match term {
        Term::Breadth => ("breadth", dialog.words().grant_breadth),
        Term::Life => ("life", dialog.words().grant_life),
    };
    let items = options.into_iter().enumerate().map(|(index, text)| {
        let pick = move |_| dialog.change_draft(|draft| draft.grant = term.changed(choice.get_untracked(), index));
        let is_picked = move || term.index_in(choice.get()) == index;
        view! {
            <label>
                <input type="radio" name=name value=index prop:checked=is_picked disabled=dialog.is_past() on:change=pick />
                {text}
            </label>
        }
    });
    view! { <div class="terms" role="radiogroup" aria-label=label>{items.collect_view()}</div> }.into_any()
}
