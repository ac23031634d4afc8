//! Unified diffs, as git and `diff -u` write them. What is read stays borrowed, so that it can be written back exactly.

mod accept;
#[cfg(feature = "host")]
pub(crate) mod bytes;
mod header;
mod lines;
mod parts;
mod read;
#[cfg(test)]
mod tests;

pub use accept::{LeftOut, accepted, file_of_unit, unit};
pub(crate) use accept::{NOT_UTF8, UNTICKED, accepted_by_file};
pub use lines::Lines;
pub use parts::{Binary, Change, File, Hunk, Patch, Sides};
pub use read::{looks_like_patch, read};
