//! Edits TOML settings in place, keeping their comments, order and layout. An error says what is wrong with the file.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::registration::Registration;
use crate::agents::settings::Entry;
use crate::base::toml;

/// The tables, lists and strings of a file. Any other value stands as its text.
pub(super) fn value(text: &str) -> Result<Value, String> {
    Ok(to_json(toml::parse(text.as_bytes())?.as_item()))
}

pub(super) fn add(text: &str, entries: &[Entry]) -> Result<String, String> {
    let mut document = toml::parse(text.as_bytes())?;
    for entry in entries {
        match entry {
            Entry::Value(keys, value) => {
                let (table, key) = parent_table(&mut document, keys)?;
                if table.get(key).is_none_or(|present| present.as_str() != value.as_str()) {
                    table.insert(key, to_item(value));
                }
            }
            Entry::Default(keys, value) => {
                let (table, key) = parent_table(&mut document, keys)?;
                if table.get(key).is_none() {
                    table.insert(key, to_item(value));
                }
            }
            Entry::Member(keys, name) => {
                let (table, key) = parent_table(&mut document, keys)?;
                let item = table.entry(key).or_insert(toml_edit::value(Array::new()));
                let list = item.as_array_mut().ok_or_else(|| format!("{key} must be a list"))?;
                if !list.iter().any(|member| member.as_str() == Some(name)) {
                    list.push(name);
                }
            }
            Entry::Hook { .. } | Entry::FurtherHook { .. } => return Err("hooks are registered in JSON".to_owned()),
        }
    }
    let edited = document.to_string();
    let edited = match appended_table(text, &edited, trailing_text(&document)) {
        // A comment at the very end is about the table before it, and must not end up under ours.
        Some(table) => format!("{}\n{table}", text.trim_end_matches(['\r', '\n'])),
        None => edited,
    };
    Ok(toml::with_line_ends_of(text, edited))
}

/// The text of the new table, if the only edit was to put one between the last table and the trailing comments.
fn appended_table<'edited>(original: &str, edited: &'edited str, trailing: &str) -> Option<&'edited str> {
    // toml_edit prints every line end as a line feed.
    let original_tables = original.strip_suffix(trailing)?.replace('\r', "");
    let edited_tables = edited.strip_suffix(&trailing.replace('\r', ""))?;
    edited_tables.strip_prefix(&original_tables).filter(|added| added.starts_with("\n["))
}

pub(super) fn remove(text: &str, registrations: &[Registration]) -> Result<String, String> {
    let mut document = toml::parse(text.as_bytes())?;
    for keys in registrations.iter().filter_map(Registration::server_keys) {
        let (table, key) = parent_table(&mut document, &keys)?;
        // toml_edit removes the comments above a table with it, and they may be about anything.
        if let Some(removed) = table.remove(key)
            && let Some(comments) = comments_above(&removed)
        {
            document.set_trailing(format!("{comments}\n{}", trailing_text(&document)));
        }
    }
    Ok(toml::with_line_ends_of(text, document.to_string()))
}

fn comments_above(table: &Item) -> Option<&str> {
    let above = table.as_table()?.decor().prefix()?.as_str()?;
    Some(above.trim()).filter(|comments| !comments.is_empty())
}

/// The blanks and comments after the last value.
fn trailing_text(document: &DocumentMut) -> &str {
    document.trailing().as_str().unwrap_or_default()
}

/// The table that holds the last of these keys, which is made if need be, and that key.
fn parent_table<'document>(
    document: &'document mut DocumentMut,
    keys: &[&'static str],
) -> Result<(&'document mut dyn TableLike, &'static str), String> {
    let (last, parents) = keys.split_last().ok_or("no key")?;
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in parents {
        if !table.contains_key(key) {
            let mut created = Table::new();
            created.set_implicit(true);
            table.insert(key, Item::Table(created));
        }
        table = table.get_mut(key).and_then(Item::as_table_like_mut).ok_or_else(|| format!("{key} must be a table"))?;
    }
    Ok((table, last))
}

fn to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        table.iter().map(|(key, item)| (key.to_owned(), to_json(item))).collect()
    } else if let Some(list) = item.as_array() {
        list.iter().map(|member| to_json(&Item::Value(member.clone()))).collect()
    } else if let Some(text) = item.as_str() {
        text.into()
    } else {
        item.to_string().trim().into()
    }
}

/// Our entries in TOML are all strings, or lists of them.
fn to_item(value: &Value) -> Item {
    match value.as_array() {
        Some(items) => toml_edit::value(items.iter().filter_map(Value::as_str).collect::<Array>()),
        None => toml_edit::value(value.as_str().unwrap_or_default()),
    }
}
