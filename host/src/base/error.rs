//! An error for a caller: what kind it is, and the JSON that says what to do about it.
//!
//! Code branches on the kind, never on the words. Only `wire` turns a kind into an HTTP status, and back.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use shared::intake::IntakeError;
use shared::problem::{Refusal, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The request, a flag or a setting is wrong.
    Invalid,
    /// The token is missing or wrong.
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    /// The caller stopped sending in the middle of a request.
    Stalled,
    /// The request does not fit the present state, as a patch does not fit a dialog that has closed.
    Conflict,
    TooLarge,
    TooMany,
    /// Something on this machine went wrong, through no fault of the request.
    Internal,
    /// The host is on its way out. The next one would take the same request.
    HostExiting,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub refusal: Refusal,
}

impl Error {
    pub fn new(kind: ErrorKind, summary: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { kind, refusal: Refusal::new(summary, advice) }
    }

    pub fn invalid(summary: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, summary, advice)
    }

    pub fn internal(summary: impl Into<String>, cause: impl Display) -> Self {
        Self::new(ErrorKind::Internal, summary, cause.to_string())
    }

    pub fn unknown_dialog(id: &str) -> Self {
        let advice =
            format!("no dialog {} is on record; `agent-interact list` and `history` show those that are", quote(id));
        Self::new(ErrorKind::NotFound, "No such dialog", advice)
    }

    pub fn unknown_window(callback_id: &str) -> Self {
        let advice = format!("no live window {} is on record; see `agent-interact window list`", quote(callback_id));
        Self::new(ErrorKind::NotFound, "No such window", advice)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self { kind: ErrorKind::Invalid, refusal }
    }
}

impl From<IntakeError> for Error {
    fn from(error: IntakeError) -> Self {
        let kind = match error {
            IntakeError::Invalid(_) => ErrorKind::Invalid,
            IntakeError::TooLarge => ErrorKind::TooLarge,
            IntakeError::Unchangeable(_) => ErrorKind::Conflict,
        };
        Self { kind, refusal: error.into_refusal() }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.refusal.fmt(formatter)
    }
}

impl std::error::Error for Error {}
