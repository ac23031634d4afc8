//! What a dialog shows and answers, in a real browser.

mod accessibility;
mod attachments;
mod charts;
mod comments;
mod data;
mod documents;
mod every_kind;
mod git_reviews;
mod heavy;
mod inputs;
mod interviews;
mod keys;
mod long_reviews;
mod nodes;
mod pages;
mod patches;
pub mod pictures;
mod reviews;
mod rounds;
mod types;
