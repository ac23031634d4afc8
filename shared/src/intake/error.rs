//! Why input was refused.

use std::fmt;

use crate::limits;
use crate::problem::{Problem, Refusal};

#[derive(Clone, Debug, PartialEq)]
pub enum IntakeError {
    /// The input, or the request that a patch would give, is not valid.
    Invalid(Refusal),
    /// The input is past `limits::REQUEST_BYTES`.
    TooLarge,
    /// A patch is about something that may not change.
    Unchangeable(Refusal),
}

impl IntakeError {
    pub(super) fn invalid(error: impl Into<String>, details: Vec<Problem>) -> Self {
        Self::Invalid(Refusal { error: error.into(), details })
    }

    pub fn into_refusal(self) -> Refusal {
        match self {
            Self::Invalid(refusal) | Self::Unchangeable(refusal) => refusal,
            Self::TooLarge => {
                let mebibytes = limits::REQUEST_BYTES >> 20;
                Refusal::new("Request too large", format!("a request takes at most {mebibytes} MiB; send less"))
            }
        }
    }
}

impl fmt::Display for IntakeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clone().into_refusal().fmt(formatter)
    }
}

impl std::error::Error for IntakeError {}
