//! Renders nodes, recursively.
//!
//! A view lasts as long as its node keeps its kind and its id, so a patch leaves the caret, a table's order
//! and a bar's motion as they were.

mod choices;
mod code;
mod display;
pub mod files;
mod grant;
mod input;
mod options;
mod preview;
mod rows;
mod table;

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use leptos::prelude::*;
use shared::node::{Gap, Node, Span};
use shared::reveal::{bracketed, hides_something};
use shared::screen::Manner;
use shared::words::Words;

pub use display::{alert, revealed};
pub use grant::life_name;
pub use table::table;

use super::frame::Controls;
use super::{chart, document};
use crate::ui::dom;

/// What stays the same about a node from one patch to the next: a field's id, or else its turn among its kind.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key(Discriminant<Node>, Result<String, usize>);

pub fn words() -> &'static Words {
    expect_context::<Controls>().sheet.words()
}

/// The words for marks, if the text is to be approved and nothing in it may stay hidden.
fn marking() -> Option<&'static Words> {
    (expect_context::<Controls>().sheet.screen.read_untracked().manner == Manner::Consent).then(words)
}

/// Makes views of a caller's text, with any marks that it needs.
pub fn wording() -> impl Fn(&str) -> AnyView + Copy + Send + Sync {
    let marking = marking();
    move |text| marking.map_or_else(|| text.to_owned().into_any(), |words| revealed(text, words))
}

/// As `wording`, for a place that takes no elements.
fn plain_wording() -> impl Fn(&str) -> String + Copy + Send + Sync {
    let marking = marking();
    move |text| marking.map_or_else(|| text.to_owned(), |words| bracketed(text, words))
}

/// As `wording`, for code with its colours.
fn colouring() -> impl Fn(&str, &[Span]) -> AnyView + Copy + Send + Sync {
    let (marks, worded) = (marking().is_some(), wording());
    move |text, spans| {
        // A run of blanks may cross two colours, and must still be marked as one.
        let pieces = Span::cut(text, if marks && hides_something(text) { &[] } else { spans }).into_iter();
        pieces
            .map(|(piece, token)| view! { <span class=token.class()>{worded(piece)}</span> })
            .collect_view()
            .into_any()
    }
}

pub fn list(nodes: Signal<Vec<Node>>) -> AnyView {
    let keys = Memo::new(move |_| {
        let mut turns = HashMap::new();
        let key = |node: &Node| {
            let turn = turns.entry(discriminant(node)).and_modify(|turn| *turn += 1).or_insert(0);
            Key(discriminant(node), node.field().map(|field| field.id().to_owned()).ok_or(*turn))
        };
        nodes.with(|nodes| nodes.iter().map(key).collect::<Vec<_>>())
    });
    let places = Memo::new(move |_| keys.get().into_iter().zip(0..).collect::<HashMap<Key, usize>>());
    let child = move |key: Key| {
        // A node that a patch has removed keeps its last value until its view goes.
        let current = move || {
            places.with(|places| places.get(&key).copied()).and_then(|at| nodes.with(|nodes| nodes.get(at).cloned()))
        };
        one(Memo::new(move |last: Option<&Node>| current().or_else(|| last.cloned()).unwrap_or(Node::Divider)))
    };
    view! { <For each=move || keys.get() key=Key::clone children=child /> }.into_any()
}

fn one(node: Memo<Node>) -> AnyView {
    /// The node's own struct, as it changes. Its kind never does, since that is part of its key.
    macro_rules! live {
        ($kind:ident, $first:expr) => {
            Memo::new(move |_| node.with(|node| if let Node::$kind(now) = node { now.clone() } else { $first.clone() }))
        };
    }
    match node.get_untracked() {
        Node::Text(first) => display::text(live!(Text, first)),
        Node::Heading(first) => display::heading(live!(Heading, first)),
        Node::Divider => view! { <hr class="divider" /> }.into_any(),
        Node::Alert(first) => display::live_alert(live!(Alert, first)),
        Node::Badge(first) => display::badge(live!(Badge, first)),
        Node::Code(first) => code::code(live!(Code, first)),
        Node::Image(first) => display::image(live!(Image, first)),
        Node::Kv(first) => display::pairs(live!(Kv, first), "pairs"),
        Node::Evidence(first) => display::pairs(live!(Evidence, first), "pairs evidence"),
        Node::Progress(first) => display::progress(live!(Progress, first)),
        Node::Steps(first) => display::steps(live!(Steps, first)),
        Node::Table(first) => table(live!(Table, first)),
        Node::Chart(first) => chart::chart(live!(Chart, first)),
        Node::Rows(first) => rows::rows(live!(Rows, first)),
        // A one-line control would drop the line breaks of its default, and still send them.
        Node::Input(first) => {
            let multiline = first.default.as_ref().is_some_and(|default| default.contains('\n'));
            input::text(node, multiline)
        }
        Node::Textarea(_) => input::text(node, true),
        Node::Number(_) | Node::Date(_) | Node::Secret(_) => input::text(node, false),
        Node::Slider(_) => input::slider(node),
        Node::Select(select) if select.options.len() <= options::FEW => options::menu(node),
        Node::Select(_) | Node::Radio(_) | Node::MultiSelect(_) => options::list(node),
        Node::Checkbox(_) => input::checkbox(node),
        Node::File(_) => files::field(node),
        Node::Rendered(first) => document::document(live!(Rendered, first)),
        // The host has rendered these.
        Node::Markdown(_) | Node::Diff(_) | Node::Change(_) | Node::Log(_) => ().into_any(),
        Node::Choices(first) => choices::choices(node, live!(Choices, first)),
        // A permission prompt is never patched.
        Node::Command(command) => preview::command(command),
        Node::Address(address) => preview::address(address),
        Node::Editor(_) => input::editor(node),
        Node::Feedback(_) => input::feedback(node),
        Node::Grant(offered) => grant::grant(node, offered),
        Node::Launch(launch) => display::launch(launch),
        Node::Row(_) => layout(node, "row"),
        Node::Column(_) => layout(node, "column"),
        Node::Grid(_) => layout(node, "grid"),
        Node::Section(_) => layout(node, "section"),
        Node::Group(_) => layout(node, "group"),
    }
}

fn layout(node: Memo<Node>, class: &'static str) -> AnyView {
    let children = Memo::new(move |_| node.with(|node| node.children().to_vec()));
    let gap = move || {
        let gap = match &*node.read() {
            Node::Row(stack) | Node::Column(stack) => stack.gap,
            Node::Grid(grid) => grid.gap,
            _ => return None,
        };
        Some(match gap {
            Gap::Sm => "sm",
            Gap::Md => "md",
            Gap::Lg => "lg",
        })
    };
    let columns = move || {
        if let Node::Grid(grid) = &*node.read() { format!("--columns: {}", grid.columns) } else { String::new() }
    };
    let worded = wording();
    let title = move || if let Node::Section(section) = &*node.read() { section.title.clone() } else { None };
    view! {
        <div class=class data-gap=gap style=columns>
            {dom::live(move || title().map(|title| view! { <h2 class="title">{worded(&title)}</h2> }))}
            {list(children.into())}
        </div>
    }
    .into_any()
}
