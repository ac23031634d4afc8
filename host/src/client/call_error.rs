//! Why a call to the host did not go through, and so whether to try it again.

use std::io;

use crate::base::error::{Error, ErrorKind};

pub(super) enum CallError {
    /// The host was not there, or went away. Another try may find one.
    Retry(String),
    Final(Error),
}

impl CallError {
    pub fn retry(cause: impl Into<String>) -> Self {
        Self::Retry(cause.into())
    }

    pub fn sandboxed(error: &io::Error) -> Self {
        let advice = format!(
            "{error}: this looks like an agent's sandbox; use the agent-interact MCP tools, or ask for leave to run this \
             command outside the sandbox. After `agent-interact install --agent NAME --hooks` it runs outside with no \
             leave, if it stands alone, with no pipe, redirect or other command"
        );
        Self::Final(Error::internal("Connecting to the host is not permitted", advice))
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        if error.kind == ErrorKind::HostExiting { Self::Retry(error.refusal.error) } else { Self::Final(error) }
    }
}

impl From<io::Error> for CallError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::PermissionDenied {
            Self::sandboxed(&error)
        } else {
            Self::Retry(error.to_string())
        }
    }
}

impl From<ureq::Error> for CallError {
    fn from(error: ureq::Error) -> Self {
        error.into_io().into()
    }
}
