//! What the commands and the host both stand on. It knows nothing of either.

pub mod browser;
pub mod caller_env;
pub mod error;
pub mod git;
pub mod home;
pub mod log;
pub mod page_file;
pub mod platform;
pub mod processes;
pub mod programs;
pub mod project;
pub mod replies;
pub mod settings;
pub mod shown_file;
pub mod time;
pub mod tokens;
pub mod toml;
pub mod wire;
