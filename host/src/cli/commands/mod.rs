//! The commands that are small enough for a file each.

pub mod ask;
pub mod data;
pub mod demo;
pub mod dialogs;
pub mod flags;
pub mod hints;
pub mod host;
mod interrupt;
pub mod live;
pub mod quiet;
pub mod shorthands;
