//! Edits Codex's TOML settings in place, keeping their comments, order and layout.

use serde_json::Value;
use toml_edit::{Array, Item, Table, TableLike};

use super::Registration;
use super::registration::Entry;
use crate::settings::{parse_toml, with_line_ends_of};

/// The tables, lists and strings of a file. Any other value stands as its text.
pub fn value(text: &str) -> Result<Value, String> {
    fn of(item: &Item) -> Value {
        match (item.as_table_like(), item.as_array(), item.as_str()) {
            (Some(table), ..) => table.iter().map(|(key, item)| (key.to_owned(), of(item))).collect(),
            (_, Some(list), _) => list.iter().map(|value| of(&Item::Value(value.clone()))).collect(),
            (.., text) => text.map_or_else(|| item.to_string().trim().into(), Value::from),
        }
    }
    parse_toml(text.as_bytes()).map(|document| of(document.as_item()))
}

fn item(value: &Value) -> Item {
    match value.as_array() {
        Some(items) => toml_edit::value(items.iter().filter_map(Value::as_str).collect::<Array>()),
        None => toml_edit::value(value.as_str().unwrap_or_default()),
    }
}

/// The table that holds the last of these keys, which is made if need be, and that key.
fn parent<'table, 'keys>(
    mut table: &'table mut dyn TableLike,
    keys: &[&'keys str],
) -> Result<(&'table mut dyn TableLike, &'keys str), String> {
    let (last, before) = keys.split_last().ok_or("no key")?;
    for key in before {
        if !table.contains_key(key) {
            let mut new = Table::new();
            new.set_implicit(true);
            table.insert(key, Item::Table(new));
        }
        table = table.get_mut(key).and_then(Item::as_table_like_mut).ok_or_else(|| format!("{key} must be a table"))?;
    }
    Ok((table, last))
}

pub fn add(text: &str, entries: &[Entry]) -> Result<String, String> {
    let mut document = parse_toml(text.as_bytes())?;
    for entry in entries {
        match entry {
            Entry::Value(keys, value) | Entry::Default(keys, value) => {
                let (table, key) = parent(document.as_table_mut(), keys)?;
                let replaces = |own: &Item| matches!(entry, Entry::Value(..)) && own.as_str() != value.as_str();
                if table.get(key).is_none_or(replaces) {
                    table.insert(key, item(value));
                }
            }
            Entry::Member(keys, name) => {
                let (table, key) = parent(document.as_table_mut(), keys)?;
                let list = table.entry(key).or_insert(toml_edit::value(Array::new())).as_array_mut();
                let list = list.ok_or_else(|| format!("{key} must be a list"))?;
                if !list.iter().any(|own| own.as_str() == Some(name)) {
                    list.push(*name);
                }
            }
            Entry::Hook(..) => return Err("hooks are registered in JSON".to_owned()),
        }
    }
    // A comment at the very end is about the table before it, and must not end up under ours.
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    let edited = document.to_string();
    let added = edited
        .strip_suffix(&trailing.replace('\r', ""))
        .zip(text.strip_suffix(&trailing))
        .and_then(|(new, old)| new.strip_prefix(&old.replace('\r', "")));
    let reordered = added
        .filter(|added| added.starts_with("\n["))
        .map(|added| format!("{}\n{added}", text.trim_end_matches(['\r', '\n'])));
    Ok(with_line_ends_of(text, reordered.unwrap_or_else(|| edited.clone())))
}

pub fn remove(text: &str, registrations: &[&Registration], _original: &Value) -> Result<String, String> {
    let mut document = parse_toml(text.as_bytes())?;
    for server in registrations.iter().filter_map(|registration| registration.server()) {
        let (table, key) = parent(document.as_table_mut(), &server)?;
        // Comments above a table are kept with it, and may be about anything.
        let above =
            table.remove(key).and_then(|ours| Some(ours.as_table()?.decor().prefix()?.as_str()?.trim().to_owned()));
        if let Some(above) = above.filter(|above| !above.is_empty()) {
            document.set_trailing(format!("{above}\n{}", document.trailing().as_str().unwrap_or_default()));
        }
    }
    Ok(with_line_ends_of(text, document.to_string()))
}
