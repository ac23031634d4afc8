//! Live windows: an agent's own page, and its console.

mod console;
mod files;
mod games;
mod isolation;
mod windows;
