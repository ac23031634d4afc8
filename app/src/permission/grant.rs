//! The rule that "Always allow" would save, with its breadth and its life to choose.

use leptos::prelude::*;
use shared::draft::GrantChoice;
use shared::rule::Life;
use shared::widget::{Breadth, Grant, Offer};
use shared::words::Words;

use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::revealed;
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
    let breadths = grant.offers.iter().map(|offer| breadth_name(offer.breadth, words)).collect();
    let lives = grant.lives.iter().map(|life| life_name(*life, words)).collect();
    let offers = grant.offers.clone();
    let choice = Memo::new(move |_| grant.valid_choice(dialog.with_draft(|draft| draft.grant)));
    let rules = move || offers.get(choice.get().offer).map(|offer| rule_rows(offer, words));
    view! {
        <div class="grant">
            <div class="terms">
                <span>{words.always_allow}</span>
                {menu(dialog, choice, Term::Breadth, breadths)}
                {menu(dialog, choice, Term::Life, lives)}
            </div>
            <ul aria-live="polite">{dom::live(rules)}</ul>
        </div>
    }
    .into_any()
}

fn rule_rows(offer: &Offer, words: &'static Words) -> AnyView {
    offer.rules.iter().map(|rule| view! { <li><code>{revealed(rule, words)}</code></li> }).collect_view().into_any()
}

fn menu(dialog: DialogState, choice: Memo<GrantChoice>, term: Term, options: Vec<&'static str>) -> AnyView {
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

fn breadth_name(breadth: Breadth, words: &Words) -> &'static str {
    match breadth {
        Breadth::Call => words.breadth_call,
        Breadth::File => words.breadth_file,
        Breadth::Prefix => words.breadth_prefix,
        Breadth::Folder => words.breadth_folder,
        Breadth::Domain => words.breadth_domain,
        Breadth::Tool => words.breadth_tool,
        Breadth::Server => words.breadth_server,
    }
}

pub fn life_name(life: Life, words: &Words) -> &'static str {
    match life {
        Life::Session => words.life_session,
        Life::Project => words.life_project,
        Life::Everywhere => words.life_everywhere,
    }
}
