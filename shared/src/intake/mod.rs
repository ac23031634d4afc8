//! From the bytes that a model or a shell produced to a checked request.
//!
//! A mistake with one possible meaning is corrected, and reported as a warning. Any other is refused, with
//! all problems at once. The schema of the request types drives this, so a new field needs no code here.

mod coerce;
mod conform;
mod error;
mod json;
mod line_breaks;
mod message;
mod object;
mod patch;
mod points;
mod request;
mod review_file;
mod schema;
mod secret;
mod spelled;
mod stray_text;
#[cfg(test)]
mod tests;
mod text_files;
mod window_command;

pub use error::IntakeError;
pub use message::{message, payload};
pub use object::{options, text};
pub use patch::patch;
pub use request::{Intake, check, choice, live_window, request, request_of_type, visit};
pub use review_file::review_file;
pub use text_files::inline_text_files;
pub use window_command::WindowCommand;
