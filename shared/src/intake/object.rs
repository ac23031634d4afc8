//! From bytes to one JSON object, through the wrappings that models and shells put around it.

use serde_json::Value;

use super::error::IntakeError;
use super::{json, spelled};
use crate::limits;
use crate::problem::{Pointer, Problem};

/// Reads plain text, in any encoding that a request may have.
pub fn text(bytes: &[u8]) -> Result<String, IntakeError> {
    match crate::text::decode(bytes) {
        Ok(text) => Ok(text.into_owned()),
        Err(error) => Err(IntakeError::invalid("Invalid text", vec![Problem::general(error.to_string())])),
    }
}

/// Reads a small JSON object of options as leniently as a request.
pub fn options(bytes: &[u8]) -> Result<Value, IntakeError> {
    let mut value = read(bytes, &mut Vec::new())?;
    spelled::resolve_all(&mut value);
    Ok(value)
}

/// Reads one JSON object, whose numbers may still be in the form of the `spelled` module.
pub(super) fn read(bytes: &[u8], warnings: &mut Vec<Problem>) -> Result<Value, IntakeError> {
    if bytes.len() > limits::REQUEST_BYTES {
        return Err(IntakeError::TooLarge);
    }
    parse(bytes, warnings).map_err(|problem| IntakeError::invalid("Invalid JSON", vec![problem]))
}

fn parse(bytes: &[u8], warnings: &mut Vec<Problem>) -> Result<Value, Problem> {
    let root = Pointer::root();
    let text = crate::text::decode(bytes).map_err(|error| Problem::general(error.to_string()))?;
    let mut value = json::parse(unwrapped(&text, warnings), &root, warnings)?;
    while let Value::String(inner) = &value
        && inner.trim_start().starts_with(['{', '"', '`'])
    {
        warnings.push(Problem::general("the JSON was encoded as a string, and was decoded again"));
        value = json::parse(unwrapped(inner, warnings), &root, warnings)?;
    }
    if !spelled::is_object(&value) {
        let found = json::describe(&value);
        let example = r#"{"type":"confirm","options":["Yes","No"]}"#;
        return Err(Problem::general(format!("must be one JSON object, such as {example}, not {found}")));
    }
    Ok(value)
}

/// The JSON inside a Markdown fence or a shell's quotes.
fn unwrapped<'text>(text: &'text str, warnings: &mut Vec<Problem>) -> &'text str {
    // Besides blanks: the end marks of DOS and of C.
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{1a}' | '\0'));
    for fence in ["`", "~"] {
        let inside = text.trim_start_matches(fence);
        if text.starts_with(fence) && inside.ends_with(fence) {
            warnings.push(Problem::general("the Markdown fence around the JSON was removed"));
            let with_language = inside.trim_end_matches(fence).trim_start();
            return with_language.trim_start_matches(char::is_alphanumeric).trim();
        }
    }
    // cmd.exe passes single quotes on.
    match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inside) if inside.starts_with('{') => {
            warnings.push(Problem::general("the single quotes around the JSON were removed"));
            inside
        }
        _ => text,
    }
}
