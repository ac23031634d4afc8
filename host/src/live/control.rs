//! The reserved commands: messages of `"type":"command"`, which are about the window and never reach its page.

use serde_json::Value;
use shared::intake::one_of;
use shared::problem::{Pointer, Refusal};

const NAMES: [&str; 3] = ["close-window", "set-scale", "set-coord"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Close,
    Scale,
    Move,
}

impl Control {
    /// None for an ordinary message. A command that could not be obeyed is refused here, and never logged.
    pub fn of(message: &Value) -> Result<Option<Self>, Refusal> {
        if message["type"] != "command" {
            return Ok(None);
        }
        let in_range = |name: &str, low: f64, high: f64| {
            let fits = message["args"][name].as_f64().is_some_and(|value| (low..=high).contains(&value));
            let refusal = || {
                Refusal::at(
                    "Invalid command",
                    &Pointer::root().key("args").key(name),
                    format!("must be a number from {low} to {high}"),
                )
            };
            fits.then_some(()).ok_or_else(refusal)
        };
        match message["command"].as_str().unwrap_or_default() {
            "close-window" => Ok(Some(Self::Close)),
            "set-scale" => in_range("scale", 0.25, 4.0).map(|()| Some(Self::Scale)),
            "set-coord" => in_range("x", 0.0, 1.0).and(in_range("y", 0.0, 1.0)).map(|()| Some(Self::Move)),
            other => Err(Refusal::at("Unknown command", &Pointer::root().key("command"), one_of(other, &NAMES))),
        }
    }
}
