//! The calls about the host itself.

use super::call_error::CallError;
use super::connect::Client;
use crate::base::error::Error;
use crate::base::replies::{HostStatus, RunningHost};
use crate::base::settings::Linger;
use crate::base::time::Millis;
use crate::base::wire::{Control, Worker};
use crate::store::quiet;

impl Client {
    pub fn status(&self) -> Result<HostStatus, Error> {
        Ok(match self.find()? {
            Some(connection) => HostStatus::Running(connection.status),
            None => HostStatus::Stopped,
        })
    }

    /// Whether the person has an inbox open. With no display, nothing else is connected for long.
    pub fn has_inbox(&self) -> bool {
        matches!(self.status(), Ok(HostStatus::Running(host)) if host.connected_clients > 0)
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

    pub fn open_inbox_window(&self) -> Result<RunningHost, Error> {
        self.control(&Control::OpenInbox(self.caller_env()))
    }

    /// Has a window ready for an agent that may soon ask. With no display, this starts nothing.
    pub fn at_work(&self, worker: Worker) {
        let caller_env = self.caller_env();
        if caller_env.offers_windows() {
            // The dialog that needs the host will find out what is wrong.
            let _ = self.control(&Control::AtWork { worker, caller_env });
        }
    }

    pub fn rests(&self, name: String) {
        let _ = self.tell_if_running(&Control::Rests(name));
    }

    /// Holds all windows back until then. A time that has passed lets them come.
    pub fn set_quiet(&self, until: Millis) -> Result<(), Error> {
        quiet::set(&self.home, until).map_err(|error| Error::internal("The quiet cannot be saved", error))?;
        self.tell_if_running(&Control::QuietChanged)
    }

    fn tell_if_running(&self, control: &Control) -> Result<(), Error> {
        self.retry(|| self.find_once()?.map_or(Ok(()), |connection| connection.control(control).map(drop)))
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
