//! What the page works out without touching the browser.

pub mod decode;
pub mod guard;
pub mod order;
pub mod plot;
