//! The calls about the host itself.

use ureq::http::Method;

use super::call_error::CallError;
use super::connect::Client;
use super::http::json_body;
use crate::base::error::Error;
use crate::base::replies::{HostStatus, RunningHost};
use crate::base::settings::Linger;
use crate::base::time::Millis;
use crate::base::wire::{self, Control};

impl Client {
    pub fn status(&self) -> Result<HostStatus, Error> {
        Ok(match self.find()? {
            Some(connection) => HostStatus::Running(connection.status),
            None => HostStatus::Stopped,
        })
    }

    pub fn start(&self, linger: Option<Linger>) -> Result<RunningHost, Error> {
        self.control(&Control::Start { linger, caller_env: self.caller_env() })
    }

    /// Has a host stay for as long as a browser may take to pair.
    pub fn expect_inbox(&self) -> Result<RunningHost, Error> {
        self.control(&Control::ExpectInbox)
    }

    /// Returns the host that took the message.
    fn control(&self, control: &Control) -> Result<RunningHost, Error> {
        self.with_host(|connection| {
            connection.control(control)?;
            Ok(connection.status.clone())
        })
    }

    /// Keeps a running host from exiting, and blocks meanwhile. The hold ends early if this process does.
    pub fn keep_alive(&self, duration: Millis) {
        if let Ok(Some(connection)) = self.find()
            && let Ok(body) = json_body(&Control::KeepAlive { duration, caller_env: self.caller_env() })
        {
            let _ = connection.send(Method::POST, wire::CONTROL_PATH, body.as_slice(), None);
        }
    }

    /// Stops the host, if one runs, and waits until it has gone.
    pub fn stop(&self) -> Result<(), Error> {
        // Only a host can end the dialogs that a crash left open, so one is started for that.
        if !self.home.host_is_alive() && !self.journal().open().is_empty() {
            self.with_host(|_| Ok(()))?;
        }
        let mut first_pid = None;
        self.retry(|| {
            let Some(connection) = self.find_once()? else { return Ok(()) };
            let pid = connection.status.pid;
            // Another caller may have started a new host by now, which is not ours to stop.
            if pid != *first_pid.get_or_insert(pid) {
                return Ok(());
            }
            connection.control(&Control::Stop { only_if_idle: false })?;
            Err(CallError::retry("the host has not exited"))
        })
    }
}
