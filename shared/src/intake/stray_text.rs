//! Text for the person that a caller has put under a key that we do not have. It is shown, or the request is refused.

use serde_json::{Map, Value};

use crate::suggest::{fold, nearest};
use crate::words::Language;

/// Our keys for an object's heading, and for its running text.
const HEADING_KEYS: [&str; 2] = ["title", "label"];
const TEXT_KEYS: [&str; 3] = ["message", "help", "description"];

/// What callers write in their place.
const HEADINGS: [&str; 6] = ["question", "prompt", "heading", "header", "title", "label"];
const TEXTS: [&str; 17] = [
    "text",
    "description",
    "body",
    "message",
    "msg",
    "subtitle",
    "caption",
    "summary",
    "detail",
    "details",
    "reason",
    "explanation",
    "instructions",
    "note",
    "hint",
    "help",
    "warning",
];
/// What the person is to use or to weigh. These are shown with their key.
const FACTS: [&str; 10] = ["code", "url", "link", "command", "file", "files", "path", "paths", "cost", "amount"];

/// Moves a stray text into `object`, whose keys may be those in `known`. Gives the key that it went to, if it is
/// plainly for the person and the object has a place for it.
pub(super) fn adopt(key: &str, value: &Value, known: &[&str], object: &mut Map<String, Value>) -> Option<&'static str> {
    let key = fold(key);
    let is_fact = FACTS.contains(&&*key) && known.contains(&"message");
    let text = if is_fact { format!("{key}: {}", in_words(value)?) } else { value.as_str()?.to_owned() };
    let text = Some(&*text).filter(|text| !text.trim().is_empty())?;
    let among_known = |keys: &[&'static str]| keys.iter().copied().find(|key| known.contains(key));
    let free_heading = among_known(&HEADING_KEYS).filter(|heading| !object.contains_key(*heading));
    let is_heading = HEADINGS.contains(&&*key) || (free_heading == Some("label") && ["text", "name"].contains(&&*key));
    let place = match free_heading {
        Some(heading) if is_heading => heading,
        _ if is_heading || is_fact || TEXTS.contains(&&*key) => among_known(&TEXT_KEYS)?,
        _ => return None,
    };
    let joined = match object.get(place).and_then(Value::as_str) {
        Some(before) if before.contains(text) => before.to_owned(),
        Some(before) => format!("{before}\n{text}"),
        None => text.to_owned(),
    };
    object.insert(place.to_owned(), joined.into());
    Some(place)
}

fn in_words(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(items) => Some(items.iter().map(in_words).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Null | Value::Bool(_) | Value::Object(_) => None,
    }
}

/// Whether to ignore this key would keep words from the person that `object` does not show anyway.
pub(super) fn would_be_lost(key: &str, value: &Value, known: &[&str], object: &Map<String, Value>) -> bool {
    let is_shown = |text: &str| object.values().filter_map(Value::as_str).any(|shown| shown.eq_ignore_ascii_case(text));
    let is_for_programs = key.starts_with(['$', '_']) || ["meta", "metadata"].contains(&key);
    let meant = nearest(key, known).filter(|_| fold(key) != "name" && fold(key) != "value").unwrap_or(key);
    !is_for_programs
        && !value.as_str().is_some_and(is_shown)
        && (holds_words(value, names_text(key)) || holds_words(value, names_text(meant)))
}

/// Such as `text` or `confirmLabel`.
fn names_text(key: &str) -> bool {
    let key = fold(key);
    HEADINGS.iter().chain(&TEXTS).any(|name| key.ends_with(name))
}

/// With `is_text`, any string counts.
fn holds_words(value: &Value, is_text: bool) -> bool {
    match value {
        Value::String(text) => !text.trim().is_empty() && (is_text || is_prose(text)),
        Value::Array(items) => items.iter().any(|item| holds_words(item, is_text)),
        Value::Object(fields) => {
            fields.iter().any(|(key, field)| !fold(key).starts_with("font") && holds_words(field, names_text(key)))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Unlike a setting, such as `top` or `rgb(0, 0, 0)`.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &&str| {
        let letters = word.trim_end_matches([',', '.', ':', '!', '?']);
        !letters.is_empty() && letters.chars().all(char::is_alphabetic)
    };
    text.split_whitespace().filter(is_word).nth(1).is_some() || Language::of_text(text) == Some(Language::Zh)
}
