//! What a live window and its agent have said to each other.

mod log;
mod window;

pub use log::{Author, ConsoleState, Consoles, Entry, Line, Viewer};
pub use window::Window;
