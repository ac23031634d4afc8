//! Reads one value as another type, where that has only one meaning.

use serde_json::{Number, Value};

use super::json;
use super::suggest::fold;
use crate::problem::{Pointer, Problem};
use crate::real::parse_number;

/// A number or a boolean as the text that it was written with.
pub(super) fn text(value: &Value) -> Option<String> {
    json::spelling(value).or_else(|| value.as_bool().map(|flag| flag.to_string()))
}

pub(super) fn flag(value: &Value) -> Option<bool> {
    if let Value::Bool(flag) = value {
        return Some(*flag);
    }
    let word = value.as_str().map(|word| word.trim().to_lowercase()).or_else(|| json::spelling(value))?;
    match word.as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

/// A number in a string, with the field's own unit or none. `1,200` has two meanings, so it is not read.
pub(super) fn number(text: &str, unit: Option<&str>) -> Option<Number> {
    let sign = match unit {
        Some("percent") => "%",
        Some("pixels") => "px",
        Some("seconds") => "s",
        _ => "",
    };
    let text = text.trim();
    parse_number(text.strip_suffix(sign).unwrap_or(text).trim_end())
}

/// The one name that `given` is, but for case and separators.
pub(super) fn name(given: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| *name == given).or_else(|| {
        let folded = fold(given.trim());
        names.iter().position(|name| fold(name) == folded).filter(|_| !given.starts_with("__"))
    })
}

/// The list or object that a string holds, if it starts with `bracket`.
pub(super) fn unquoted(
    value: &Value,
    bracket: char,
    at: &Pointer,
    warnings: &mut Vec<Problem>,
) -> Option<Result<Value, Problem>> {
    let text = value.as_str().map(str::trim).filter(|text| text.starts_with(bracket))?;
    Some(json::parse(text, at, warnings).inspect(|_| {
        warnings.push(Problem::new(at, "was JSON inside a string, and was decoded; send it without the quotes"));
    }))
}
