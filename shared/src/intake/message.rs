//! The messages between an agent and its live window. Nothing in them is corrected.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::error::IntakeError;
use super::object::text;
use crate::limits;
use crate::problem::Problem;

/// Reads an agent's message to its page: JSON if it is that, and else the text itself.
pub fn message(bytes: &[u8]) -> Result<Value, IntakeError> {
    let text = text(bytes)?;
    if text.len() > limits::MESSAGE_BYTES || serde_json::from_str::<IgnoredAny>(&text).is_err() {
        return Ok(text.trim_end_matches(['\r', '\n']).into());
    }
    payload(&text)
}

/// Reads a console's message, which must be JSON that the journal can hold.
pub fn payload(json: &str) -> Result<Value, IntakeError> {
    let unreadable = |cause: String| IntakeError::invalid("The message cannot be read", vec![Problem::general(cause)]);
    let value = serde_json::from_str(json).map_err(|error| unreadable(error.to_string()))?;
    if depth(&value) > limits::JSON_DEPTH {
        return Err(unreadable(format!("it nests more than {} levels deep", limits::JSON_DEPTH)));
    }
    Ok(value)
}

fn depth(value: &Value) -> usize {
    let deepest_child = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    1 + deepest_child.unwrap_or(0)
}
