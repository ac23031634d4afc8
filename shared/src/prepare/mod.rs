//! The heavy work on a screen, which the host does so that the page need not: colours, Markdown and diffs.

mod changes;
pub mod diff;
mod highlight;
mod markdown;
mod markup;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use self::highlight::Budget;
use crate::node::{Node, Rendered};
use crate::screen::{Manner, Screen};
use crate::words::Words;

/// How much code is coloured. The rest stays plain.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// As much as does not hold up the window.
    Quick,
    Thorough,
}

struct Context {
    words: &'static Words,
    /// It is to be approved, so nothing in it may stay hidden.
    exact: bool,
    budget: Budget,
}

/// Makes a screen ready for the page. Returns whether more effort would colour more.
pub fn screen(screen: &mut Screen, effort: Effort) -> bool {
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
