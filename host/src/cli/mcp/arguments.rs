//! A tool call's arguments, read leniently: models write numbers as strings, and objects as JSON text.

use serde_json::{Map, Value};
use shared::problem::{Pointer, Refusal};

use crate::base::error::Error;
use crate::base::time::{self, Millis};

/// Each argument is removed as it is read, so that what is left can be read as a request.
pub(super) struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn new(mut arguments: Map<String, Value>) -> Self {
        // Some clients send null for every argument that the model left out.
        arguments.retain(|_, value| !value.is_null());
        Self(arguments)
    }

    /// A string is its own text. Anything else is written as JSON.
    pub fn text(&mut self, name: &str) -> Option<String> {
        match self.0.shift_remove(name)? {
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        }
    }

    pub fn required_text(&mut self, name: &str) -> Result<String, Error> {
        self.text(name).ok_or_else(|| invalid_argument(name, "is required"))
    }

    pub fn object(&mut self, name: &str) -> Option<Map<String, Value>> {
        if let Value::Object(fields) = self.0.shift_remove(name)? { Some(fields) } else { None }
    }

    pub fn after(&mut self) -> Result<Option<u64>, Error> {
        let Some(text) = self.text("after") else { return Ok(None) };
        let seq = text.trim_end_matches(".0").parse();
        seq.map(Some).map_err(|_| invalid_argument("after", "must be a whole number, 0 or more"))
    }

    pub fn wait(&mut self) -> Result<Option<Millis>, Error> {
        let Some(text) = self.text("wait") else { return Ok(None) };
        time::parse_seconds(&text).map(Some).map_err(|advice| invalid_argument("wait", advice))
    }

    /// All that has not been read, as one object. The intake takes bytes: it limits their size and depth as it parses.
    pub fn rest_as_json(&mut self) -> Vec<u8> {
        Value::Object(std::mem::take(&mut self.0)).to_string().into_bytes()
    }
}

pub(super) fn invalid_argument(name: &str, advice: impl Into<String>) -> Error {
    Refusal::at("Invalid arguments", &Pointer::root().key(name), advice).into()
}
