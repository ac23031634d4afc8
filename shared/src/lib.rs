//! What the host and the app agree on: requests, screens, answers and the messages between them.
//!
//! Nothing here does I/O, so the same code runs natively and in the page. The feature `host` adds
//! modules. It changes no type, and no type's JSON.

pub mod answer;
pub mod answering;
pub mod check;
pub mod chunks;
pub mod dialog;
pub mod draft;
pub mod examples;
pub mod gate;
pub mod gist;
pub mod id;
mod interview;
pub mod item;
pub mod limits;
pub mod live;
pub mod mark;
pub mod node;
pub mod order;
pub mod patch;
pub mod problem;
pub mod protocol;
pub mod quantity;
pub mod real;
pub mod reveal;
pub mod rule;
pub mod schema;
pub mod screen;
pub mod site;
pub mod status;
pub mod suggest;
pub mod widget;
pub mod words;

#[cfg(feature = "host")]
pub mod data;
#[cfg(feature = "host")]
pub mod intake;
#[cfg(feature = "host")]
pub mod pattern;
#[cfg(feature = "host")]
pub mod prepare;
#[cfg(feature = "host")]
pub mod text;
