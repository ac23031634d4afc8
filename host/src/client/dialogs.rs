//! The calls about open dialogs that the host answers at once.

use serde_json::{Value, json};
use shared::answer::DialogId;
use ureq::http::Method;

use super::Client;
use crate::failure::Failure;
use crate::journal::Record;

pub fn parse_id(text: &str) -> Result<DialogId, Failure> {
    DialogId::parse(text.trim()).ok_or_else(|| Failure::unknown_dialog(text))
}

impl Client {
    pub fn patch(&self, id: &str, patch: &[u8]) -> Result<Value, Failure> {
        let path = format!("/api/dialog/{}", parse_id(id)?);
        // The host says what is wrong with one that cannot be read. One with no file goes just as it was written.
        let mut value = shared::intake::options(patch).unwrap_or_default();
        let uploaded = self.replace_files(&mut value, false)?.then(|| value.to_string());
        self.with_host(|link| self.call(link, Method::PATCH, &path, uploaded.as_ref().map_or(patch, String::as_bytes)))
    }

    pub fn cancel(&self, id: &str) -> Result<Value, Failure> {
        let is_open =
            |id: &DialogId| self.home.host_is_alive() || self.journal().open().iter().any(|record| record.id == *id);
        match parse_id(id).ok().filter(is_open) {
            Some(id) => self.with_host(|link| self.call(link, Method::DELETE, &format!("/api/dialog/{id}"), &[])),
            None => Ok(json!({"cancelled": false})),
        }
    }

    /// With no host, these are the dialogs that return at its next start.
    pub fn dialogs(&self) -> Result<Value, Failure> {
        let from_host = self.find()?.and_then(|link| self.call(&link, Method::GET, "/api/dialogs", &[]).ok());
        Ok(from_host.unwrap_or_else(|| {
            self.journal().open().iter().filter(|record| record.is_dialog()).map(Record::summary).collect()
        }))
    }
}
