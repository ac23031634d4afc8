//! The widgets that only a permission prompt has.

mod grant;
mod preview;

pub use grant::grant;
pub use preview::{address, command};
