//! Reads one value as another type, where that has only one meaning.

use serde_json::{Number, Value};

use super::{json, spelled};
use crate::problem::{Pointer, Problem};
use crate::real::parse_number;
use crate::suggest::fold;

/// A number or a boolean as the text that it was written with.
pub(super) fn text(value: &Value) -> Option<String> {
    spelled::spelling(value).or_else(|| value.as_bool().map(|flag| flag.to_string()))
}

pub(super) fn flag(value: &Value) -> Option<bool> {
    if let Value::Bool(flag) = value {
        return Some(*flag);
    }
    let word = value.as_str().map(|word| word.trim().to_lowercase()).or_else(|| spelled::spelling(value))?;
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

/// The index of the name that `given` is, but for case and separators.
pub(super) fn name(given: &str, names: &[&str]) -> Option<usize> {
    if let Some(exact) = names.iter().position(|name| *name == given) {
        return Some(exact);
    }
    // Two underscores start a reserved name, which is no misspelling of a plain one.
    if given.starts_with("__") {
        return None;
    }
    let folded = fold(given.trim());
    names.iter().position(|name| fold(name) == folded)
}

/// Replaces a string that starts with `bracket` by the list or object that it holds. Any other value stays.
pub(super) fn unquote(
    value: &mut Value,
    bracket: char,
    at: &Pointer,
    warnings: &mut Vec<Problem>,
) -> Result<(), Problem> {
    if let Some(text) = value.as_str().map(str::trim)
        && text.starts_with(bracket)
    {
        *value = json::parse(text, at, warnings)?;
        warnings.push(Problem::new(at, "was JSON inside a string, and was decoded; send it without the quotes"));
    }
    Ok(())
}
