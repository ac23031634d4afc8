//! The host: its HTTP API, its inbox and what it stores.

mod access;
mod crashes;
mod http;
mod inbox;
mod journal;
mod phone;
mod stored_data;
mod trust;
