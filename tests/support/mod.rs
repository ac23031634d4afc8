//! What the tests, the benchmark and the stress runs share.

mod browser;
mod desktop;
mod heavy;
mod http;
mod live;
mod machine;
mod mcp;
mod running;
mod samples;
mod servers;
mod socket;
mod system;
mod terminal;
mod vite;
pub mod waiting;

pub use browser::{Browser, key};
pub use desktop::{Desktop, Input, Window};
pub use heavy::HEAVY_REQUESTS;
pub use http::Api;
pub use live::Live;
pub use machine::Machine;
pub use mcp::Mcp;
pub use running::{Finished, Running};
pub use samples::{PIXEL, custom, example, note_form, outcome};
pub use serde_json::{Value, json};
pub use servers::{Ntfy, free_port, https_proxy};
pub use socket::PageSocket;
pub use system::{kill, mebibytes, node_modules, program};
pub use terminal::Terminal;
pub use vite::{BUY_COLOUR, Vite};
pub use waiting::{until, wait_for, within};
