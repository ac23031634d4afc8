//! What a dialog shows and answers, in a real browser.

mod accessibility;
mod attachments;
mod charts;
mod data;
mod documents;
mod every_kind;
mod heavy;
mod inputs;
mod interviews;
mod keys;
mod nodes;
mod patches;
mod reviews;
mod types;
