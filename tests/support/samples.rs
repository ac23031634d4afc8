//! Requests and files that many tests use, and the parts of an answer that they compare.

use serde_json::{Value, json};

/// A PNG of one red pixel.
pub const PIXEL: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde\0\0\0\x0cIDATx\x9cc\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xaeB`\x82";

pub fn example(name: &str) -> Value {
    let (_, text) = shared::examples::EXAMPLES.iter().find(|(example, _)| *example == name).unwrap();
    serde_json::from_str(text).unwrap()
}

pub fn custom(content: Value) -> Value {
    json!({"type": "custom", "content": content})
}

pub fn note_form(title: &str) -> Value {
    json!({"type": "form", "title": title, "fields": [{"id": "note", "label": "Note"}]})
}

/// An answer's `action` and `data`.
pub fn outcome(answer: &Value) -> (&str, &Value) {
    (answer["action"].as_str().unwrap_or_else(|| panic!("no answer: {answer}")), &answer["data"])
}
