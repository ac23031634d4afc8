//! What is kept on disk. The commands read it too, with no host. Each format has a version, and types of its own.

pub mod allowed_sites;
pub mod audit;
pub mod blobs;
pub mod console;
pub mod crops;
pub mod downloads;
pub mod hook_calls;
pub mod journal;
mod mirror;
pub mod pairing;
pub mod quiet;
pub mod rescued;
pub mod rules;
pub mod secret_files;
