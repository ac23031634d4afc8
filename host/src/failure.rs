//! An error for a caller: its body, and the HTTP status that it goes out with.

use std::fmt::Display;

use shared::problem::{Refusal, quote};

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub status: u16,
    pub refusal: Refusal,
}

impl Failure {
    pub fn new(status: u16, error: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { status, refusal: Refusal::new(error, advice) }
    }

    /// Something on this machine went wrong, through no fault of the request.
    pub fn local(error: impl Into<String>, cause: impl Display) -> Self {
        Self::new(500, error, cause.to_string())
    }

    pub fn unknown_dialog(id: &str) -> Self {
        let advice =
            format!("no dialog {} is on record; `agent-interact list` and `history` show those that are", quote(id));
        Self::new(404, "No such dialog", advice)
    }

    pub fn host_leaving() -> Self {
        Self::new(503, "The host is exiting", "run `agent-interact start`, and send the request again")
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { status: if refusal == shared::intake::too_large() { 413 } else { 400 }, refusal }
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.refusal.fmt(formatter)
    }
}
