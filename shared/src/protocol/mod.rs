//! The messages between our own processes. All ship together, so these may change with any release.

pub mod page;
pub mod window;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// As the system.
    #[default]
    Auto,
    Light,
    Dark,
}
