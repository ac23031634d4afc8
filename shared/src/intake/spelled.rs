//! Numbers that keep their spelling.
//!
//! A `Value` would turn `1.10` into `1.1`, which is wrong if it was meant as text. So such a number is held as an
//! object with one reserved key, until the schema says whether it is a number or text.

use serde_json::{Value, json};

use crate::real::parse_number;

pub(super) const RESERVED_KEY: &str = "\0number";

/// The value for a number in JSON text.
pub(super) fn number(spelling: &str) -> Value {
    match parse_number(spelling) {
        Some(parsed) if parsed.to_string() == spelling => parsed.into(),
        _ => json!({ RESERVED_KEY: spelling }),
    }
}

/// A number as the caller spelled it. None for any other value.
pub(super) fn spelling(value: &Value) -> Option<String> {
    match value {
        Value::Number(number) => Some(number.to_string()),
        other => other.get(RESERVED_KEY)?.as_str().map(str::to_owned),
    }
}

/// Whether a value is an object of the caller's, and not a number's holder.
pub(super) fn is_object(value: &Value) -> bool {
    value.is_object() && value.get(RESERVED_KEY).is_none()
}

/// Makes plain JSON of a value that no schema describes. A number that would lose digits becomes text.
pub(super) fn resolve_all(value: &mut Value) {
    if let Some(spelling) = value.get(RESERVED_KEY).and_then(Value::as_str) {
        *value = match parse_number(spelling) {
            Some(number) if significant_digits(&number.to_string()) == significant_digits(spelling) => number.into(),
            _ => spelling.into(),
        };
    } else if let Value::Array(items) = value {
        for item in items {
            resolve_all(item);
        }
    } else if let Value::Object(fields) = value {
        for field in fields.values_mut() {
            resolve_all(field);
        }
    }
}

fn significant_digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '+', '.'], "").trim_matches('0').to_owned()
}
