//! The widgets that only a permission prompt has.

mod grant;
mod preview;

pub use grant::{grant, life_name};
pub use preview::{address, command};
