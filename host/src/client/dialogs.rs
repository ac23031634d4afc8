//! The calls about open dialogs that the host answers at once.

use shared::id::DialogId;
use ureq::http::Method;

use super::connect::Client;
use crate::base::error::Error;
use crate::base::replies::{Cancelled, DialogSummary, Patched};
use crate::base::wire::Control;

pub fn parse_id(text: &str) -> Result<DialogId, Error> {
    DialogId::parse(text.trim()).ok_or_else(|| Error::unknown_dialog(text))
}

impl Client {
    pub fn patch(&self, id: &DialogId, patch: &[u8]) -> Result<Patched, Error> {
        let with_blobs = self.upload_patch_files(patch)?;
        let body = with_blobs.as_deref().unwrap_or(patch);
        self.with_host(|connection| connection.call(Method::PATCH, &dialog_path(id), body))
    }

    /// Text that is no id is not an error here: it names no open dialog, so nothing is cancelled.
    pub fn cancel(&self, id: &str) -> Result<Cancelled, Error> {
        match parse_id(id) {
            Ok(id) if self.may_be_open(&id) => {
                self.with_host(|connection| connection.call(Method::DELETE, &dialog_path(&id), &[]))
            }
            Ok(_) | Err(_) => Ok(Cancelled::default()),
        }
    }

    /// Asks the journal, so that no host is started only to say no.
    fn may_be_open(&self, id: &DialogId) -> bool {
        self.home.host_is_alive() || self.journal().open().iter().any(|record| record.id == *id)
    }

    /// Lets a bound dialog outlive this process. Returns whether it was still open.
    pub fn release(&self, id: &DialogId) -> Result<bool, Error> {
        self.with_host(|connection| connection.control(&Control::Release(id.clone())))
    }

    /// With no host, these are the dialogs that return at its next start.
    pub fn dialogs(&self) -> Result<Vec<DialogSummary>, Error> {
        if let Some(connection) = self.find()?
            && let Ok(dialogs) = connection.call(Method::GET, "/api/dialogs", &[])
        {
            return Ok(dialogs);
        }
        Ok(self.journal().dialog_summaries())
    }
}

fn dialog_path(id: &DialogId) -> String {
    format!("/api/dialog/{id}")
}
