//! Until when the person has asked for quiet. It outlasts the host.

use std::io;

use serde::{Deserialize, Serialize};

use crate::base::home::{Home, write_private};
use crate::base::platform;
use crate::base::time::Millis;

/// The end of a quiet that lasts until it is turned off.
pub const NO_END: Millis = Millis::MAX;
const FILE_NAME: &str = "quiet.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredQuiet {
    version: u32,
    /// Null: it has no end.
    until: Option<Millis>,
}

/// A time that has passed, if there is no quiet. A file that cannot be read holds no question back.
pub fn until(home: &Home) -> Millis {
    let bytes = std::fs::read(home.state.join(FILE_NAME)).unwrap_or_default();
    let stored = serde_json::from_slice(&bytes).ok().filter(|stored: &StoredQuiet| stored.version == VERSION);
    stored.map_or(0, |stored| stored.until.unwrap_or(NO_END))
}

pub fn set(home: &Home, until: Millis) -> io::Result<()> {
    let stored = StoredQuiet { version: VERSION, until: Some(until).filter(|until| *until != NO_END) };
    platform::create_private_folder(&home.state)?;
    write_private(&home.state.join(FILE_NAME), &serde_json::to_vec(&stored)?)
}
