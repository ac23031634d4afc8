//! Permission prompts, their rules, and the agents' hooks.

mod hooks;
mod prompts;
