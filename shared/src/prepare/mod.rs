//! The heavy work on a screen, which the host does so that the page need not: colours, Markdown, diffs and data.

mod changes;
pub mod diff;
mod highlight;
pub mod log;
mod markdown;
mod markup;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use self::highlight::Budget;
use crate::data::Data;
use crate::node::{Alert, Level, Node, Rendered};
use crate::screen::{Manner, Screen};
use crate::words::Words;

/// How much code is coloured. The rest stays plain.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// As much as does not hold up the window.
    Quick,
    Thorough,
}

/// Gives the data of a table or a chart, or says why it cannot.
pub type Lookup<'lookup> = &'lookup dyn Fn(&Node) -> Option<Result<Arc<Data>, String>>;

/// The tables and charts of a screen. A page names one by its place among these.
pub fn slots(screen: &Screen) -> Vec<&Node> {
    screen.all_nodes().into_iter().filter(|node| matches!(node, Node::Table(_) | Node::Chart(_))).collect()
}

/// For a screen that names no file.
pub fn inline_data(node: &Node) -> Option<Result<Arc<Data>, String>> {
    Some(
        Data::of(node, |_| Err("there is no host to read a file".to_owned()))?
            .map(Arc::new)
            .map_err(|(_, advice)| advice),
    )
}

fn fill_data(nodes: &mut [Node], slot: &mut usize, lookup: Lookup<'_>, words: &Words) {
    for node in nodes {
        let is_plain = matches!(node, Node::Table(table) if !table.selectable && !table.source.upload.is_given());
        let is_slot = matches!(node, Node::Table(_) | Node::Chart(_));
        match lookup(node).filter(|_| !is_plain) {
            Some(Ok(data)) => data.fill(node, *slot, words),
            Some(Err(cause)) => {
                *node = Node::Alert(Alert { value: format!("{} {cause}", words.data_failed), level: Level::Warning })
            }
            None => fill_data(node.children_mut(), slot, lookup, words),
        }
        *slot += usize::from(is_slot);
    }
}

struct Context {
    words: &'static Words,
    /// It is to be approved, so nothing in it may stay hidden.
    exact: bool,
    budget: Budget,
}

/// Makes a screen ready for the page. Returns whether more effort would colour more.
pub fn screen(screen: &mut Screen, effort: Effort, lookup: Lookup<'_>) -> bool {
    fill_data(&mut screen.nodes, &mut 0, lookup, screen.language.words());
    let bytes = if effort == Effort::Quick { 16 << 10 } else { 2 << 20 };
    let mut context =
        Context { words: screen.language.words(), exact: screen.manner == Manner::Consent, budget: Budget::new(bytes) };
    let last = screen.nodes.len().saturating_sub(1);
    for (index, node) in screen.nodes.iter_mut().enumerate() {
        context.node(node, screen.reviews && index == last);
    }
    context.budget.ran_out && effort == Effort::Quick
}

impl Context {
    fn node(&mut self, node: &mut Node, reviewed: bool) {
        let rendered = match node {
            Node::Markdown(markdown) => markdown::render(&markdown.value, reviewed, self),
            Node::Log(text) => log::render(&text.value),
            Node::Diff(diff) => changes::of_diff(diff, reviewed, self),
            Node::Change(file) => changes::of_call(file, self),
            Node::Code(code) => {
                return code.spans =
                    highlight::spans(&code.value, code.language.as_deref().unwrap_or_default(), &mut self.budget);
            }
            Node::Command(command) => return command.spans = highlight::spans(&command.text, "bash", &mut self.budget),
            other => return other.children_mut().iter_mut().for_each(|child| self.node(child, false)),
        };
        *node = Node::Rendered(Arc::new(Rendered { reviewed, ..rendered }));
    }
}
