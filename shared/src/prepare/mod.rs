//! The heavy work on a screen, which the host does so that the page need not: colours, Markdown, diffs and data.

mod changes;
mod context;
pub mod diff;
mod diff_html;
mod highlight;
pub mod log;
mod markdown;
mod markup;
mod screen;
#[cfg(test)]
pub(crate) mod tests;

pub use screen::{Effort, Lookup, inline_data, screen};
