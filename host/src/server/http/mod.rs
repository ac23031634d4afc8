//! The host's routes. They read a request, call the service, and write its result.
//!
//! A route needs the token unless it is added with another `Access`.

mod access;
mod api;
mod assets;
mod body;
mod command;
mod connections;
mod files;
mod greeting;
mod live_api;
mod live_page;
mod local_only;
mod openapi;
mod page;
mod parameters;
mod preview;
mod routes;
mod socket;

pub use routes::serve;
