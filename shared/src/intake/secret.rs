//! The ways in which callers ask for a secret field. To miss one would hand its text to a model.

use serde_json::{Map, Value};

use super::coerce;
use crate::suggest::fold;

pub(super) const KIND: &str = "secret";

const WORDS: [&str; 7] = ["secret", "password", "sensitive", "mask", "obscure", "private", "confidential"];
/// Keys whose value names what kind of field it is.
const KIND_KEYS: [&str; 7] = ["type", "kind", "format", "inputtype", "variant", "widget", "mode"];

/// The key that marks a field as a secret, as in `"secret": true` or `"kind": "password"`.
pub(super) fn marker(field: &Map<String, Value>) -> Option<String> {
    let says_secret = |text: &str| WORDS.iter().any(|word| fold(text).contains(word)) || fold(text) == "hidden";
    let marks = |key: &str, value: &Value| {
        if KIND_KEYS.contains(&&*fold(key)) {
            value.as_str().is_some_and(says_secret)
        } else {
            says_secret(key) && coerce::flag(value) == Some(true)
        }
    };
    field.iter().find(|(key, value)| marks(key, value)).map(|(key, _)| key.clone())
}
