//! The host: one process for each state folder, which owns the open dialogs and serves the app.
//!
//! A request comes in by `http`, is checked by `service`, and reaches the `broker` through its `handle`. The broker
//! only decides. `effects` does what it says, with the store and a `surface`.

mod broker;
mod callers;
mod effects;
mod figures;
mod handle;
mod host;
mod http;
mod service;
mod surface;

pub use host::{Host, Start};
pub use surface::Topic;
