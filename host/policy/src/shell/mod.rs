//! Reads a shell command into the simple commands that it runs and the files that it redirects.
//!
//! Only syntax that is known here counts as understood. The grammar is not bash itself, so wherever the two
//! are known to differ, the script is marked as unclear, and then no pattern allows it.
//!
//! `parse` is the way in, and gives a `script::Script`. `walk`, `syntax` and `heredoc` know bash's syntax;
//! `programs`, `wrappers`, `inner`, `inert`, `files` and `git` know particular programs.

pub mod command;
pub mod files;
pub mod folders;
pub mod git;
mod heredoc;
pub mod inert;
pub mod inner;
pub mod options;
pub mod parse;
pub mod powershell;
pub mod programs;
pub mod script;
pub mod search;
mod syntax;
mod walk;
pub mod word;
pub mod wrappers;
