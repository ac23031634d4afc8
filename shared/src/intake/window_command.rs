//! A live window's reserved commands: messages of `"type":"command"`, which are about the window and never reach its page.

use std::ops::RangeInclusive;

use crate::problem::{Pointer, Refusal};
use crate::suggest::one_of;
use serde_json::Value;

const NAMES: [&str; 3] = ["close-window", "set-scale", "set-coord"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowCommand {
    Close,
    Scale,
    Move,
}

impl WindowCommand {
    /// None for an ordinary message. A command that could not be obeyed is refused here, and never logged.
    pub fn of(message: &Value) -> Result<Option<Self>, Refusal> {
        if message["type"] != "command" {
            return Ok(None);
        }
        match message["command"].as_str().unwrap_or_default() {
            "close-window" => Ok(Some(Self::Close)),
            "set-scale" => {
                check_argument(message, "scale", 0.25..=4.0)?;
                Ok(Some(Self::Scale))
            }
            "set-coord" => {
                check_argument(message, "x", 0.0..=1.0)?;
                check_argument(message, "y", 0.0..=1.0)?;
                Ok(Some(Self::Move))
            }
            other => Err(Refusal::at("Unknown command", &Pointer::root().key("command"), one_of(other, &NAMES))),
        }
    }
}

fn check_argument(message: &Value, name: &str, range: RangeInclusive<f64>) -> Result<(), Refusal> {
    if message["args"][name].as_f64().is_some_and(|value| range.contains(&value)) {
        return Ok(());
    }
    let advice = format!("must be a number from {} to {}", range.start(), range.end());
    Err(Refusal::at("Invalid command", &Pointer::root().key("args").key(name), advice))
}
