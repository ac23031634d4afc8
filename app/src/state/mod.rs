//! What the host has said, what the person has entered, and what they can do to it. Nothing here makes a view.

mod actions;
mod dialog;
pub mod files;
mod guard;
mod input_guard;
mod slot;
mod store;
mod toggle;

pub use actions::Actions;
#[cfg(feature = "gallery")]
pub use dialog::Sender;
pub use dialog::{DialogState, Notice};
pub use guard::Guard;
pub use input_guard::{GuardStatus, InputGuard};
pub use slot::Slot;
pub use store::{Connection, Store};
pub use toggle::toggle;
