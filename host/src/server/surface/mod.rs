//! What puts a dialog before the person: a window, the system's notifications, or a reminder.

mod drawing;
pub mod notification;
mod program;
mod programs;
mod reminder;
mod window_secrets;
mod windows;

pub use program::ProgramEvent;
pub use reminder::Reminder;
pub use window_secrets::{Contents, WindowSecrets, live_page_key, live_shell_path, live_shell_secret};
pub use windows::Windows;
