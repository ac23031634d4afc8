//! The heavy work on a screen, which the host does so that the page need not: colours, Markdown, diffs and data.

mod changes;
pub mod diff;
mod highlight;
pub mod log;
mod markdown;
mod markup;
mod parts;
mod screen;
#[cfg(test)]
pub(crate) mod tests;
mod verbatim;

pub use parts::Parts;
pub use screen::{Lookup, inline_data, screen};
