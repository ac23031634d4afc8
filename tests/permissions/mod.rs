//! Permission prompts, their rules, and the agents' hooks.

mod files;
mod folders;
pub mod hooks;
mod prompts;
mod sites;
mod turns;
