//! The built programs, end to end: real processes, a real browser, real windows and a real D-Bus.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod support;

mod accessibility;
mod attachments;
mod charts;
mod commands;
mod crashes;
mod data;
mod dialog_types;
mod docs;
mod doctor;
mod documents;
mod hooks;
mod http;
mod inbox;
mod inputs;
mod install;
mod journal;
mod keys;
mod live_console;
mod live_games;
mod live_isolation;
mod live_windows;
mod long_waits;
mod mcp;
mod nodes;
mod notifications;
mod patches;
mod permissions;
mod reviews;
mod run;
mod schemas;
mod shorthands;
mod windows;
