//! The commands, as a shell or an agent runs them.

mod doctor;
mod install;
mod long_waits;
mod mcp;
mod npm;
mod results;
mod run;
mod schemas;
mod scripts;
mod shorthands;
