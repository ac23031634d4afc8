//! Live windows: an agent's own page, and its console.

mod console;
mod games;
mod isolation;
mod windows;
