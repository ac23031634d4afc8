//! An HTML file that a command has named, whose folder the host serves to the page.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shared::rule::RuleLists;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageFile {
    /// With no link in it. The caller had leave to read this one.
    pub path: PathBuf,
    pub reader: Reader,
}

/// A caller, as the rules for `Read` see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reader {
    pub here: PathBuf,
    /// An agent's limits go by where it was started, wherever its command has gone.
    pub start: PathBuf,
    pub agents_limits: Option<RuleLists>,
}
