//! JSON and JSON Lines: a list of objects or of lists, an object of columns or of rows, or a list under a key.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::column::Column;
use super::infer::Origin;
use super::kind::is_value;
use super::lenient_json::to_strict;
use super::names::INDEX;
use super::size::{check_rows, check_size};
use crate::limits;

/// A CSV header may begin with a bracket too, as in `[id],[name]`.
pub(super) fn is_json(text: &str) -> bool {
    if text.trim_start().starts_with("//") {
        starts_like_json(&to_strict(&text[..text.floor_char_boundary(4_096)]))
    } else {
        starts_like_json(text)
    }
}

fn starts_like_json(text: &str) -> bool {
    let Some(inside) = text.trim_start().strip_prefix(['[', '{']).map(str::trim_start) else { return false };
    inside.starts_with(|first: char| first.is_ascii_digit() || "\"'{}[]-/".contains(first))
        || inside.starts_with("null")
}

pub(super) fn read(text: &str, notes: &mut Vec<String>) -> Result<(Vec<Column>, Origin), String> {
    let strict;
    let values = match top_level_values(text) {
        Ok(values) => values,
        Err(_) => {
            strict = to_strict(text);
            top_level_values(&strict).map_err(|error| format!("is not valid JSON or JSON Lines: {error}"))?
        }
    };
    let mut builder = ColumnBuilder::default();
    match values[..] {
        [only] if is_list(only) => builder.add_rows(&items(only)?, None)?,
        [only] if is_object(only) => builder.add_whole_object(only, notes)?,
        _ => builder.add_rows(&values, None)?,
    }
    Ok((builder.columns, if builder.is_from_pandas { Origin::Pandas } else { Origin::Json }))
}

/// It stops at a header and one row too many, which is enough to refuse the file.
fn top_level_values(text: &str) -> Result<Vec<&RawValue>, serde_json::Error> {
    serde_json::Deserializer::from_str(text).into_iter().take(limits::DATA_ROWS + 2).collect()
}

#[derive(Default)]
struct ColumnBuilder {
    columns: Vec<Column>,
    index_by_name: HashMap<String, usize>,
    /// How many rows are complete.
    rows: usize,
    is_from_pandas: bool,
}

/// A list under one key of the object that is the whole file.
struct NamedList<'text> {
    key: &'text str,
    items: Vec<&'text RawValue>,
}

impl NamedList<'_> {
    fn holds_rows(&self) -> bool {
        self.items.first().is_some_and(|first| is_object(first) || is_list(first))
    }
}

impl ColumnBuilder {
    /// `names` are for rows that are lists. With none, a first row of words gives them.
    fn add_rows(&mut self, mut rows: &[&RawValue], mut names: Option<Vec<String>>) -> Result<(), String> {
        check_rows(rows.len().saturating_sub(1))?;
        if names.is_none()
            && let [first, rest @ ..] = rows
            && let Ok(words) = parse::<Vec<String>>(first)
            && !words.iter().any(|word| is_value(word))
        {
            names = Some(words);
            rows = rest;
        }
        for row in rows {
            self.add_row(row, names.as_deref().unwrap_or_default())?;
        }
        Ok(())
    }

    fn add_row(&mut self, row: &RawValue, names: &[String]) -> Result<(), String> {
        if is_object(row) {
            for (index, entry) in entries(row)?.iter().enumerate() {
                self.add_cell(&entry.key, index, entry.value)?;
            }
        } else if is_list(row) {
            for (index, item) in items(row)?.into_iter().enumerate() {
                match names.get(index) {
                    Some(name) => self.add_cell(name, index, item)?,
                    None => self.add_cell(&format!("column {}", index + 1), index, item)?,
                }
            }
        } else {
            self.add_cell("value", 0, row)?;
        }
        self.end_row()
    }

    /// Adds the one object that is the whole file.
    fn add_whole_object(&mut self, whole: &RawValue, notes: &mut Vec<String>) -> Result<(), String> {
        let entries = entries(whole)?;
        let mut lists = Vec::new();
        for entry in entries.iter().filter(|entry| is_list(entry.value)) {
            lists.push(NamedList { key: &entry.key, items: items(entry.value)? });
        }
        let lists_of_rows: Vec<&NamedList<'_>> = lists.iter().filter(|list| list.holds_rows()).collect();
        match lists_of_rows[..] {
            [rows] => {
                let names =
                    entries.iter().find(|entry| entry.key == "columns").and_then(|entry| parse(entry.value).ok());
                self.is_from_pandas = names.is_some() && entries.iter().any(|entry| entry.key == INDEX);
                let entries_used = if names.is_some() { 2 } else { 1 };
                if entries.len() > entries_used {
                    notes.push(format!("its rows are those under {:?}, and the rest was skipped", rows.key));
                }
                self.add_rows(&rows.items, names)
            }
            [first, second, ..] => Err(format!(
                "holds several lists of rows, such as {0:?} and {1:?}; take one out, as with `jq .{0}`",
                first.key, second.key
            )),
            [] if lists.len() == entries.len() => self.add_columns(&lists),
            [] if entries.iter().all(|entry| is_object(entry.value)) => self.add_objects(&entries, whole),
            [] => self.add_row(whole, &[]),
        }
    }

    /// pandas writes an object for each column, with a key for each row. Others write an object for each row.
    fn add_objects(&mut self, outer: &[Entry<'_>], whole: &RawValue) -> Result<(), String> {
        check_rows(outer.len())?;
        let inner: Vec<Vec<Entry<'_>>> = outer.iter().map(|entry| entries(entry.value)).collect::<Result<_, _>>()?;
        let has_first_keys =
            |others: &Vec<Entry<'_>>| others.iter().map(|entry| &entry.key).eq(inner[0].iter().map(|entry| &entry.key));
        let are_numbered = |entries: &[Entry<'_>]| entries.iter().all(|entry| entry.key.parse::<i64>().is_ok());
        let is_of_one_type = |entries: &Vec<Entry<'_>>| {
            let mut are_text = entries
                .iter()
                .filter(|entry| entry.value.get() != "null")
                .map(|entry| entry.value.get().starts_with('"'));
            are_text.next().is_none_or(|first| are_text.all(|other| other == first))
        };
        if !inner.iter().all(has_first_keys) {
            return self.add_row(whole, &[]);
        }
        let are_columns = are_numbered(&inner[0]) || (!are_numbered(outer) && inner.iter().all(is_of_one_type));
        self.is_from_pandas = are_columns || are_numbered(outer);
        let (rows, names) = if are_columns { (&inner[0][..], outer) } else { (outer, &inner[0][..]) };
        let has_index = rows.iter().enumerate().any(|(row, entry)| entry.key.parse() != Ok(row));
        for (row, key) in rows.iter().map(|entry| &entry.key).enumerate() {
            if has_index {
                let index =
                    self.find_or_add_column(if names.iter().any(|name| name.key == INDEX) { "" } else { INDEX })?;
                self.columns[index].push(key);
            }
            for (column, name) in names.iter().enumerate() {
                let cell = if are_columns { &inner[column][row] } else { &inner[row][column] };
                self.add_cell(&name.key, column + usize::from(has_index), cell.value)?;
            }
            self.end_row()?;
        }
        Ok(())
    }

    fn add_columns(&mut self, columns: &[NamedList<'_>]) -> Result<(), String> {
        let rows = columns.iter().map(|column| column.items.len()).max().unwrap_or(0);
        for row in 0..rows {
            for (index, column) in columns.iter().enumerate() {
                if let Some(item) = column.items.get(row) {
                    self.add_cell(column.key, index, item)?;
                }
            }
            self.end_row()?;
        }
        Ok(())
    }

    /// `likely_index` is where the column is if the rows are alike, which saves looking it up.
    fn add_cell(&mut self, name: &str, likely_index: usize, value: &RawValue) -> Result<(), String> {
        // One level of nesting becomes columns such as `user.name`.
        if is_object(value) && !name.contains('.') {
            for entry in entries(value)? {
                self.add_cell(&format!("{name}.{}", entry.key), 0, entry.value)?;
            }
            return Ok(());
        }
        let index = match self.columns.get(likely_index) {
            Some(column) if column.name == name => likely_index,
            _ => self.find_or_add_column(name)?,
        };
        let column = &mut self.columns[index];
        if column.rows() > self.rows {
            return Err(format!("row {} has the key {name:?} twice", self.rows + 1));
        }
        column.push(&cell_text(value)?);
        Ok(())
    }

    fn find_or_add_column(&mut self, name: &str) -> Result<usize, String> {
        if let Some(index) = self.index_by_name.get(name) {
            return Ok(*index);
        }
        let index = self.columns.len();
        check_size(self.rows, index + 1)?;
        self.index_by_name.insert(name.to_owned(), index);
        self.columns.push(Column::with_empty_cells(name, self.rows));
        Ok(index)
    }

    fn end_row(&mut self) -> Result<(), String> {
        self.rows += 1;
        for column in &mut self.columns {
            if column.rows() < self.rows {
                column.push("");
            }
        }
        check_size(self.rows, self.columns.len())
    }
}

/// A number keeps its own spelling, and a list stays JSON.
fn cell_text(value: &RawValue) -> Result<Cow<'_, str>, String> {
    match value.get() {
        "null" => Ok("".into()),
        text if text.starts_with('"') => parse(value).map(|Text(text)| text),
        text => Ok(text.into()),
    }
}

fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

fn parse<'text, T: Deserialize<'text>>(value: &'text RawValue) -> Result<T, String> {
    serde_json::from_str(value.get()).map_err(|error| error.to_string())
}

fn items(list: &RawValue) -> Result<Vec<&RawValue>, String> {
    parse(list)
}

/// An object's entries, in order, with repeated keys, and with their values unparsed. No map of serde's gives that.
fn entries(object: &RawValue) -> Result<Vec<Entry<'_>>, String> {
    serde_json::Deserializer::from_str(object.get()).deserialize_map(EntryVisitor).map_err(|error| error.to_string())
}

struct Entry<'text> {
    key: Cow<'text, str>,
    value: &'text RawValue,
}

/// A string that is borrowed unless it has escapes. Serde always copies a bare `Cow`.
#[derive(serde::Deserialize)]
struct Text<'text>(#[serde(borrow)] Cow<'text, str>);

struct EntryVisitor;

impl<'text> Visitor<'text> for EntryVisitor {
    type Value = Vec<Entry<'text>>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'text>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((Text(key), value)) = map.next_entry()? {
            entries.push(Entry { key, value });
        }
        Ok(entries)
    }
}
