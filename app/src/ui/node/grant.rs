//! The rule that "Always allow" would save, with its breadth and its life to choose.

use leptos::prelude::*;
use shared::node::{Breadth, Grant, Node};
use shared::rule::Life;

use super::input::Binding;
use super::revealed;
use crate::ui::icon::{self, icon};

pub fn grant(node: Memo<Node>, Grant { offers, lives }: Grant) -> AnyView {
    let binding = Binding::new(node);
    let words = binding.sheet.words();
    let position = move |slot: usize| binding.value.read()[slot].as_u64().unwrap_or(0) as usize;
    let menu = move |slot: usize, name: &'static str, label: &'static str, options: Vec<&'static str>| {
        let choose = move |event| {
            let mut positions = untrack(|| [position(0), position(1)]);
            positions[slot] = event_target_value(&event).parse().unwrap_or(0);
            binding.enter(positions.as_slice());
        };
        let option = |(index, text): (usize, &'static str)| view! { <option value=index prop:selected=move || position(slot) == index>{text}</option> };
        view! {
            <div class="select">
                <select class="control" name=name aria-label=label disabled=binding.sheet.is_past() on:change=choose>
                    {options.into_iter().enumerate().map(option).collect_view()}
                </select>
                {icon(icon::DOWN)}
            </div>
        }
    };
    let breadths = offers.iter().map(|offer| match offer.breadth {
        Breadth::Call => words.breadth_call,
        Breadth::File => words.breadth_file,
        Breadth::Prefix => words.breadth_prefix,
        Breadth::Folder => words.breadth_folder,
        Breadth::Domain => words.breadth_domain,
        Breadth::Tool => words.breadth_tool,
        Breadth::Server => words.breadth_server,
    });
    let menus = (
        menu(0, "breadth", words.grant_breadth, breadths.collect()),
        menu(1, "life", words.grant_life, lives.into_iter().map(|life| life_name(life, words)).collect()),
    );
    let rules = move || {
        offers.get(position(0)).map(|offer| {
            offer.rules.iter().map(|rule| view! { <li><code>{revealed(rule, words)}</code></li> }).collect_view()
        })
    };
    view! { <div class="grant"><div class="terms"><span>{words.always_allow}</span>{menus}</div><ul aria-live="polite">{rules}</ul></div> }.into_any()
}

pub fn life_name(life: Life, words: &shared::words::Words) -> &'static str {
    match life {
        Life::Session => words.life_session,
        Life::Project => words.life_project,
        Life::Everywhere => words.life_everywhere,
    }
}
