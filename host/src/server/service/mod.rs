//! What callers and pages can have done: submit, wait, patch, press and permit. There is no HTTP in here.
//!
//! It does the work that reads files or takes long, so that the broker gets only what has been checked.

mod admission;
mod data_cache;
mod dialogs;
pub mod live_document;
mod live_windows;
mod pages;
mod press;
mod previews;
mod reviews;
mod screen_cache;
mod screens;
mod shown_files;
mod sites;
mod state;
mod visuals;
mod warm_up;

pub use dialogs::{Opened, Wait, WaitEnd, host_status};
pub use pages::{ConnectedPage, Scope};

pub use state::Service;
