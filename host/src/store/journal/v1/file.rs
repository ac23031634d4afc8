//! Tells a file of this version from a later one, and from a damaged one.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub const VERSION: u32 = 1;

#[derive(Debug)]
pub enum ReadError {
    /// It is whole, but has a version or holds something that this release does not know. It is left alone.
    Later(String),
    Damaged(String),
}

impl From<serde_json::Error> for ReadError {
    /// For an error inside a file that is whole.
    fn from(error: serde_json::Error) -> Self {
        Self::Later(error.to_string())
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Later(cause) => write!(formatter, "is from a later agent-interact, and is left for it: {cause}"),
            Self::Damaged(cause) => write!(formatter, "is damaged: {cause}"),
        }
    }
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8], latest: u32) -> Result<T, ReadError> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let Header { version } = serde_json::from_slice(bytes).map_err(|error| ReadError::Damaged(error.to_string()))?;
    if version > latest {
        return Err(ReadError::Later(format!("its version is {version}")));
    }
    Ok(serde_json::from_slice(bytes)?)
}
