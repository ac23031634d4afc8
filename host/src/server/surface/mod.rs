//! What puts a dialog before the person: a window, the system's notifications, a reminder or a push.

mod drawing;
pub mod notification;
mod program;
mod programs;
mod push;
mod reminder;
mod window_secrets;
mod windows;

pub use program::ProgramEvent;
pub use push::{Pushes, Topic};
pub use reminder::Reminder;
pub use window_secrets::{Contents, WindowSecrets, live_page_key, live_shell_path, live_shell_secret};
pub use windows::Windows;
