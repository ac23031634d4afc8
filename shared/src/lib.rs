//! What the host and the app agree on: requests, screens, answers and the messages between them.
//!
//! Nothing here does I/O or reads a clock, so the same code runs natively and in the page.

pub mod answer;
mod check;
#[cfg(feature = "prepare")]
pub mod data;
pub mod dialog;
pub mod examples;
pub mod field;
pub mod intake;
pub mod limits;
pub mod node;
pub mod order;
pub mod patch;
#[cfg(feature = "prepare")]
pub mod prepare;
pub mod problem;
pub mod protocol;
mod real;
pub mod reply;
pub mod reveal;
pub mod rule;
pub mod schema;
pub mod screen;
pub mod words;

pub use real::Real;
