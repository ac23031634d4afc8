//! Requests. Each type lowers itself to a `Screen` and fills in its own answer, in a file of its own.

pub mod action;
pub mod approval;
pub mod chart;
pub mod confirm;
pub mod custom;
mod dialog_type;
pub mod form;
pub mod notification;
pub mod permission;
mod press;
pub mod progress;
mod request;
pub mod review;
#[cfg(test)]
#[cfg(feature = "host")]
mod tests;
pub mod wait;

pub use permission::Permission;
pub use press::{Press, PressError};
pub use request::{Dialog, Request, Source};
