//! Names that are nearly right.

use crate::problem::quote;
use crate::real::narrow;

/// More than this many are not all listed.
const LISTED: usize = 30;

/// What models write from other libraries' habits, and what it may be here.
const HABITS: &[(&str, &[&str])] = &[
    ("text", &["value", "label", "message"]),
    ("content", &["value", "children", "message"]),
    ("body", &["message"]),
    ("description", &["message"]),
    ("name", &["id", "label", "key"]),
    ("value", &["default", "id"]),
    ("label", &["key", "value", "title"]),
    ("title", &["label", "value"]),
    ("type", &["kind", "level", "variant"]),
    ("kind", &["type"]),
    ("items", &["children", "options"]),
    ("choices", &["options"]),
    ("buttons", &["actions"]),
    ("headers", &["columns"]),
    ("url", &["src"]),
    ("lang", &["language"]),
    ("primary", &["default"]),
    ("danger", &["destructive", "error"]),
    ("donut", &["doughnut"]),
    ("done", &["completed"]),
    ("error", &["failed"]),
    ("inprogress", &["running"]),
    ("string", &["text"]),
    ("integer", &["number"]),
    ("boolean", &["checkbox"]),
];

/// A name without its case, width and word separators: `chart_type` and `chartType` fold alike.
pub(crate) fn fold(name: &str) -> String {
    name.chars()
        .take(64)
        .map(narrow)
        .filter(|letter| !matches!(letter, '_' | '-' | ' '))
        .flat_map(char::to_lowercase)
        .collect()
}

pub(crate) fn nearest<'name>(given: &str, allowed: &[&'name str]) -> Option<&'name str> {
    let given = fold(given);
    let habits = HABITS.iter().filter(|(habit, _)| *habit == given).flat_map(|(_, meant)| meant.iter());
    let by_habit = habits.filter_map(|meant| allowed.iter().find(|name| *name == meant)).next();
    let by_spelling = || {
        let scored = allowed.iter().map(|name| (strsim::jaro_winkler(&given, &fold(name)), name));
        scored.filter(|(score, _)| *score > 0.82).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
    };
    by_habit.or_else(by_spelling).copied()
}

/// The advice for a name that is not among `allowed`.
pub fn one_of(given: &str, allowed: &[&str]) -> String {
    let names: Vec<String> = allowed.iter().take(LISTED).map(|name| quote(name)).collect();
    let list = format!("use one of {}{}", names.join(", "), if allowed.len() > LISTED { ", …" } else { "" });
    match nearest(given, allowed) {
        Some(name) => format!("did you mean {}? Otherwise {list}", quote(name)),
        None => list,
    }
}
