//! The heavy work on a screen, which the host does so that the page need not: colours, Markdown, diffs and data.

mod changed_words;
mod changes;
pub mod diff;
mod earlier_round;
mod highlight;
pub mod log;
mod markdown;
mod markup;
mod outline;
mod parts;
#[cfg(test)]
mod review_tests;
mod screen;
mod sources;
#[cfg(test)]
pub(crate) mod tests;
mod text_only;
mod verbatim;

pub use markdown::local_pictures;
pub use markup::escape as escape_html;
pub use parts::Parts;
pub use screen::screen;
pub use sources::{Draw, EarlierRound, Figure, FileVersion, ReadFile, ReviewSources, Sources};
pub use text_only::{is_more_than_text, text_only};
