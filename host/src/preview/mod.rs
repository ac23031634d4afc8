//! Serves a page under review, from a server on this machine or from a folder, at the root of an origin of its own.
//!
//! That origin has two entrances. A port of its own, which takes a cookie, is the same site as the app, so the page's
//! cookies work. A secret name below `localhost`, on the host's port, gets through `ssh -L`.

mod document;
pub mod folder;
mod origin;
mod proxy;
mod target;

pub use document::{connection_allowlist, frame_document};
pub use origin::PageOrigin;
pub use target::{Server, Target, is_address};
