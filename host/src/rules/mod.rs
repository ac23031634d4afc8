//! Permission rules. `judge` is pure but for the links that it is told to follow, so it needs no host.

mod allow;
mod call;
mod command_rule;
mod document;
mod judge;
mod path;
mod path_rule;
mod restrict;
pub mod shell;
pub mod store;
mod suggest;
#[cfg(test)]
mod tests;

pub use call::{Call, Deed, PATH_KEYS};
pub use judge::{Judge, Ruling, Verdict, judge};
pub use path::{Disk, Places};
pub use suggest::offers;
