//! Replies. Each request says which type it takes, so it cannot be given another's.

use std::sync::Arc;

use shared::answer::{Answer, Deferral, Gate};
use shared::id::DialogId;
use shared::problem::Problem;

use super::error::BrokerError;

/// Where a request's replies go.
pub struct ReplyTo<T>(Arc<dyn Fn(Result<T, BrokerError>) + Send + Sync>);

/// A reply that is addressed and not yet sent. The broker returns it as an effect.
pub struct Reply(Box<dyn FnOnce()>);

impl<T: 'static> ReplyTo<T> {
    pub fn new(send: impl Fn(Result<T, BrokerError>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(send))
    }

    pub fn with(&self, result: Result<T, BrokerError>) -> Reply {
        let send = Arc::clone(&self.0);
        Reply(Box::new(move || send(result)))
    }
}

impl Reply {
    pub fn send(self) {
        (self.0)();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum WaitUpdate {
    /// The wait goes on. This is the only reply that another follows.
    Waiting(Pending),
    /// The wait's own time has run out.
    TimedOut(Pending),
    Answer(Box<Answer>),
}

/// An open dialog, as its caller needs to know it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    pub id: DialogId,
    pub ticket: String,
    /// It has no window, so the person must come to the browser.
    pub in_browser: bool,
    pub deferred: Option<Deferral>,
    /// The `after` that resumes this wait.
    pub after: Option<u64>,
    /// It has a button that leaves it open, so a caller that comes back must give `after`.
    pub stays_open: bool,
    pub gate: Option<Gate>,
    pub warnings: Vec<Problem>,
    pub messages: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Replaced {
    /// A warning, if the change is not on disk.
    pub unsaved: Option<Problem>,
    pub messages: Vec<String>,
}
