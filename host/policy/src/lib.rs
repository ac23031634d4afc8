//! The permission rules: what they make of a tool call, and which rule to offer for it.
//!
//! This crate does no I/O. It is given the saved rules, and learns of symbolic links through [`Files`].
//! Start at [`Policy::judge`]. Deny and ask rules are read as widely as they can be (`restrict`), allow rules
//! as narrowly (`allow`), and a call that is not understood asks.

mod active_rule;
mod allow;
pub mod apply_patch;
mod call;
mod domain_pattern;
mod mode;
mod offers;
mod path_pattern;
mod places;
mod policy;
mod restrict;
pub mod risks;
mod shell;
mod spelling;
#[cfg(test)]
mod tests;
mod text_pattern;
mod touched;
mod verdict;

pub use active_rule::session_subagent;
pub use call::{PATH_KEYS, ToolAction, ToolCall};
pub use offers::{gist, offers};
pub use places::{Files, Places, Target};
pub use policy::Policy;
pub use shell::script::Script;
pub use spelling::native_path;
pub use verdict::{AllowCause, AskCause, DenyCause, Verdict, broken_file_message};
