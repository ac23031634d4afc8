//! What the host has said, what the person has entered, and what they can do to it. Nothing here makes a view.

mod backup;
mod controls;
mod dialog;
pub mod files;
mod slot;
mod store;
mod toggle;
mod trust;

pub use controls::{Controls, FINDER, FIRST_FIELD};
pub use dialog::{DialogState, Ending, Notice, Sender};
pub use slot::Slot;
pub use store::{Connection, Store};
pub use toggle::toggle;
