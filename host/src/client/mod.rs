//! How the commands reach the host. The client starts a host when there is none, and all HTTP stays in this folder.

mod call_error;
mod connect;
mod control;
mod dialogs;
mod git_changes;
mod http;
mod launch;
mod live;
mod page_socket;
mod read_rules;
mod review;
mod surroundings;
pub mod upload;
mod wait;

pub use self::connect::Client;
pub use self::dialogs::parse_id;
pub use self::launch::check_loopback;
pub use self::live::{WindowHandle, WindowText};
pub use self::page_socket::{FromHost, PageSocket};
pub use self::read_rules::{Connect, Readable};
pub use self::surroundings::AroundAgent;
pub use self::wait::{Progress, fill_source, resume_command};
