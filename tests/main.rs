//! The built programs, end to end: real processes, a real browser, real windows and a real D-Bus.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod support;

mod answering;
mod commands;
mod dialogs;
mod host;
mod live;
mod permissions;
mod project;
mod promises;
mod terminal;
mod windows;
