//! Unified diffs, as git and `diff -u` write them. What is read stays borrowed, so that it can be written back exactly.

mod accept;
mod header;
mod lines;
mod parts;
mod read;
#[cfg(test)]
mod tests;

pub(crate) use accept::UNTICKED;
pub use accept::{LeftOut, accepted, file_of_unit, unit};
pub use lines::Lines;
pub use parts::{Binary, Change, File, Hunk, Patch, Sides};
pub use read::{looks_like_patch, read};
