//! How one thing that `doctor` looked at is doing.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::base::error::Error;

#[derive(Serialize)]
pub struct Diagnosis {
    name: &'static str,
    state: State,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// Dialogs work, less well.
    Warn,
    Fail,
}

impl Diagnosis {
    pub fn is_failure(&self) -> bool {
        matches!(self.state, State::Fail)
    }

    pub(super) fn ok(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, state: State::Ok, detail: detail.into(), fix: None }
    }

    pub(super) fn warn(name: &'static str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { name, state: State::Warn, detail: detail.into(), fix: Some(fix.into()) }
    }

    pub(super) fn fail(name: &'static str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { name, state: State::Fail, detail: detail.into(), fix: Some(fix.into()) }
    }

    pub(super) fn of_error(name: &'static str, error: Error) -> Self {
        let advice: Vec<String> = error.refusal.details.into_iter().map(|problem| problem.message).collect();
        Self::fail(name, error.refusal.error, advice.join("; "))
    }
}

/// A line of the report's table, and the fix below its last column.
impl Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.state {
            State::Ok => "ok",
            State::Warn => "warn",
            State::Fail => "FAIL",
        };
        writeln!(formatter, "{state:5} {:13} {}", self.name, self.detail)?;
        if let Some(fix) = &self.fix {
            writeln!(formatter, "{:20}fix: {fix}", "")?;
        }
        Ok(())
    }
}
