//! JSON and JSON Lines: a list of objects or of lists, an object of columns, or one of those under a key.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::kind::is_value;
use super::{Column, Frame, check_size};

/// An object's entries, in order and unparsed.
struct Entries<'text>(Vec<(Text<'text>, &'text RawValue)>);

#[derive(serde::Deserialize)]
struct Text<'text>(#[serde(borrow)] Cow<'text, str>);

impl<'text> Deserialize<'text> for Entries<'text> {
    fn deserialize<D: Deserializer<'text>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'text> Visitor<'text> for Entries<'text> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'text>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// A CSV header may begin with a bracket too, as in `[id],[name]`.
pub(super) fn is_json(text: &str) -> bool {
    if text.trim_start().starts_with("//") {
        return is_json(&strict(&text[..text.floor_char_boundary(4_096)]));
    }
    let inside = text.trim_start().strip_prefix(['[', '{']).map(str::trim_start);
    inside.is_some_and(|inside| {
        inside.starts_with(|first: char| first.is_ascii_digit() || "\"'{}[]-/".contains(first))
            || inside.starts_with("null")
    })
}

fn parse<'text, T: Deserialize<'text>>(raw: &'text RawValue) -> Result<T, String> {
    serde_json::from_str(raw.get()).map_err(|error| error.to_string())
}

fn is_list(raw: &RawValue) -> bool {
    raw.get().starts_with('[')
}

fn is_object(raw: &RawValue) -> bool {
    raw.get().starts_with('{')
}

/// A number keeps its own spelling, and a list stays JSON.
fn cell(raw: &RawValue) -> Result<Cow<'_, str>, String> {
    match raw.get() {
        "null" => Ok("".into()),
        text if text.starts_with('"') => parse(raw).map(|Text(text)| text),
        text => Ok(text.into()),
    }
}

struct Table<'frame> {
    columns: &'frame mut Vec<Column>,
    places: HashMap<String, usize>,
    rows: usize,
}

impl Table<'_> {
    /// `guess` is where the column is if the rows are alike.
    fn put(&mut self, name: &str, guess: usize, raw: &RawValue) -> Result<(), String> {
        // One level of nesting becomes columns such as `user.name`.
        if is_object(raw) && !name.contains('.') {
            return parse::<Entries<'_>>(raw)?
                .0
                .iter()
                .try_for_each(|(key, raw)| self.put(&format!("{name}.{}", key.0), 0, raw));
        }
        let known = self
            .columns
            .get(guess)
            .filter(|column| column.name == name)
            .map(|_| guess)
            .or_else(|| self.places.get(name).copied());
        if known.is_none() {
            check_size(self.rows, self.columns.len() + 1)?;
            self.places.insert(name.to_owned(), self.columns.len());
            self.columns.push(Column { ends: vec![0; self.rows], ..Column::named(name) });
        }
        let last = self.columns.len() - 1;
        let column = &mut self.columns[known.unwrap_or(last)];
        if column.ends.len() > self.rows {
            return Err(format!("row {} has the key {name:?} twice", self.rows + 1));
        }
        column.push(&cell(raw)?);
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), String> {
        self.rows += 1;
        self.columns.iter_mut().filter(|column| column.ends.len() < self.rows).for_each(|column| column.push(""));
        check_size(self.rows, self.columns.len())
    }

    fn add_rows(&mut self, rows: &[&RawValue], names: Option<Vec<String>>) -> Result<(), String> {
        check_size(rows.len().saturating_sub(1), 0)?;
        let heading = rows.first().filter(|_| names.is_none()).and_then(|first| parse::<Vec<String>>(first).ok());
        let heading = heading.filter(|names| !names.iter().any(|name| is_value(name)));
        let (skipped, names) = (usize::from(heading.is_some()), names.or(heading).unwrap_or_default());
        for row in &rows[skipped..] {
            if is_object(row) {
                parse::<Entries<'_>>(row)?
                    .0
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, (key, raw))| self.put(&key.0, at, raw))?;
            } else if is_list(row) {
                let name = |at: usize| names.get(at).cloned().unwrap_or_else(|| format!("column {}", at + 1));
                parse::<Vec<&RawValue>>(row)?
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, raw)| self.put(&name(at), at, raw))?;
            } else {
                self.put("value", 0, row)?;
            }
            self.end_row()?;
        }
        Ok(())
    }

    /// One object that is the whole file.
    fn add_object(&mut self, whole: &RawValue, notes: &mut Vec<String>) -> Result<(), String> {
        let Entries(entries) = parse(whole)?;
        let lists = entries
            .iter()
            .filter(|(_, raw)| is_list(raw))
            .map(|(key, raw)| Ok((&*key.0, parse::<Vec<&RawValue>>(raw)?)));
        let lists = lists.collect::<Result<Vec<_>, String>>()?;
        let of_rows: Vec<_> = lists
            .iter()
            .filter(|(_, items)| items.first().is_some_and(|first| is_object(first) || is_list(first)))
            .collect();
        match of_rows[..] {
            [(key, rows)] => {
                let names = entries.iter().find(|(key, _)| key.0 == "columns").and_then(|(_, raw)| parse(raw).ok());
                notes.extend(
                    (entries.len() > 1 + usize::from(names.is_some()))
                        .then(|| format!("its rows are those under {key:?}, and the rest was skipped")),
                );
                self.add_rows(rows, names)
            }
            [(first, _), (second, _), ..] => Err(format!(
                "holds several lists of rows, such as {first:?} and {second:?}; take one out, as with `jq .{first}`"
            )),
            [] if lists.len() < entries.len() => self.add_rows(&[whole], None),
            [] => (0..lists.iter().map(|(_, items)| items.len()).max().unwrap_or(0)).try_for_each(|row| {
                let cells =
                    lists.iter().enumerate().filter_map(|(at, (name, items))| Some((name, at, items.get(row)?)));
                cells.into_iter().try_for_each(|(name, at, raw)| self.put(name, at, raw)).and_then(|()| self.end_row())
            }),
        }
    }
}

/// Without the comments and trailing commas that people write, and with a gap for Python's NaN and Infinity.
fn strict(text: &str) -> String {
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        let mut escaped = false;
        let closes = |letter: char| {
            !std::mem::replace(&mut escaped, false) && {
                escaped = letter == '\\';
                letter == '"'
            }
        };
        let word = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| rest.starts_with(word));
        let (length, replacement) = match first {
            '"' => (rest[1..].find(closes).map_or(rest.len(), |end| end + 2), None),
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), Some("")),
            ',' if rest[1..].trim_start().starts_with([']', '}']) => (1, Some("")),
            _ => word.map_or((first.len_utf8(), None), |word| (word.len(), Some("null"))),
        };
        mended += replacement.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    mended
}

fn values(text: &str) -> Result<Vec<&RawValue>, serde_json::Error> {
    serde_json::Deserializer::from_str(text).into_iter().take(crate::limits::DATA_ROWS + 2).collect()
}

pub(super) fn read(text: &str, frame: &mut Frame) -> Result<(), String> {
    let mended = std::cell::LazyCell::new(|| strict(text));
    let values = values(text)
        .or_else(|_| values(&mended))
        .map_err(|error| format!("is not valid JSON or JSON Lines: {error}"))?;
    let mut table = Table { columns: &mut frame.columns, places: HashMap::new(), rows: 0 };
    match values[..] {
        [only] if is_list(only) => table.add_rows(&parse::<Vec<&RawValue>>(only)?, None),
        [only] if is_object(only) => table.add_object(only, &mut frame.notes),
        _ => table.add_rows(&values, None),
    }
}
