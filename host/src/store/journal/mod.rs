//! Requests, drafts and answers on disk: a versioned JSON file for each, written atomically.
//!
//! A `Journal` only reads, so any command may hold one. Only the host has a `JournalWriter`.

mod ending;
mod folders;
mod history;
mod prune;
mod reader;
mod record;
mod rounds;
mod shelf;
mod summary;
mod v1;
mod writer;

pub use reader::Journal;
pub use record::{End, Outcome, Record, Round, Trust};
pub use writer::JournalWriter;
