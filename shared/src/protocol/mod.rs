//! The messages between our own processes. All ship together, so these may change with any release.

pub mod data;
pub mod page;
pub mod preview;
pub mod proof;
pub mod review;
mod theme;
pub mod window;

pub use theme::Theme;
